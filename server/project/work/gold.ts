// Makes a completed file the gold of its pass, and hands it to the passes that follow, as Anafora does.
import { existsSync } from 'node:fs';
import { under } from '../../core/adjudication/ownership';
import { writeAnafora } from '../../core/anafora/write';
import { GOLD, MACHINE, ownerOf } from '../../core/annotation/annotations';
import type { Pass } from '../../core/annotation/scheme';
import { NO_DECISIONS, type Work } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import { LIMITS, readXml } from '../../storage/files';
import { copyAside, removeFile, saveFiles } from '../../storage/save';
import { whileLocked } from '../../storage/saveLock';
import type { Note } from '../files/note';
import { decisionsPath, listedAgain, pathOf, type Task, type TaskFile } from '../files/tasks';
import { fileOf } from '../files/whichFile';
import { doesNotFit, readFinished } from './annotated';
import { comparedRecords, namesIn, readToCompare, withoutAnswers, withRecords, type Compared } from './compared';
import { formatDecisions, isOfText, readDecisions } from './decisionsFile';
import { isInDoubt, moveWork, saveMovedWork } from './movedWork';
import { headerOf, type NoteText } from './noteText';
import { standingOf } from './standing';
import { toRecords } from './storedWork';
import { comparedSoFar } from './uncompared';

export interface Gold extends Work {
  readonly xml: string;
  /** The annotators' files that it was made from. */
  readonly compared: readonly Compared[];
}

export function completedPath(task: Task, pass: Pass, annotator: string): string {
  const file = fileOf(task, pass, annotator);
  return file?.progress === 'completed'
    ? file.path
    : pathOf(task, { schema: pass.name, annotator, progress: 'completed' });
}

/** Whoever begins an adjudication or writes gold holds this, so that two cannot both find the note free. */
export function whileSettling<T>(task: Task, pass: Pass, settle: () => T): T {
  return whileLocked([decisionsPath(task, GOLD), completedPath(task, pass, GOLD)], settle);
}

/** `compared` is given for an adjudication. An annotator's file is made from itself. */
export function goldOf(task: Task, file: TaskFile, text: string, compared?: readonly Compared[]): Gold {
  const {
    document,
    annotations: theirs,
    decisions,
    record,
  } = readToCompare(file, () => readFinished(task, file, text));
  const kept = theirs.entities.filter(({ id }) => ownerOf(id) === GOLD);
  const annotations = under({ task: task.name, annotator: GOLD }, theirs, kept);
  const xml = writeAnafora(document, annotations, { schema: file.pass.schema, progress: 'completed' });
  return { annotations, decisions, xml, compared: compared ?? [record] };
}

/** The gold of all passes shares one decisions file, so none may be left on an earlier text when that is saved. */
function moveGold(task: Task, note: NoteText): void {
  const recorded = readDecisions(decisionsPath(task, GOLD));
  if (!recorded || isOfText(recorded, note.text)) return;
  const moved = moveWork(task, GOLD, note.text);
  if (isInDoubt(moved)) throw doesNotFit({ ...moved.files[0].file, annotator: GOLD });
  saveMovedWork(task, moved, note);
}

/** A file that is replaced is kept beside it. A first gold comes last, so that a run which was cut short is done again. */
export function saveGold(task: Task, pass: Pass, note: NoteText, gold: Gold): void {
  moveGold(task, note);
  const { skipped, anchors, dated } = gold.decisions;
  const path = decisionsPath(task, GOLD);
  const records = [
    ...(readDecisions(path)?.records.filter((record) => record.pass !== pass.name) ?? []),
    ...toRecords({ ...gold, decisions: { ...NO_DECISIONS, skipped, anchors, dated } }, pass.name, note.text),
    ...comparedRecords(withoutAnswers(gold.compared), pass.name),
  ];
  const copies = [
    ...task.scheme.passesAfter(pass).map((next) => completedPath(task, next, MACHINE)),
    completedPath(task, pass, GOLD),
  ];
  for (const copy of copies) if (existsSync(copy) && readXml(copy) !== gold.xml) copyAside(copy);
  const madeFrom = task.notePath;
  const decisions = { path, content: formatDecisions({ ...headerOf(note), records }), madeFrom };
  const files = copies.map((copy) => ({ path: copy, content: gold.xml, madeFrom, limit: LIMITS.xmlBytes }));
  // Gold that is being replaced must not be left with the record of who is in the new one.
  saveFiles(existsSync(completedPath(task, pass, GOLD)) ? [...files, decisions] : [decisions, ...files]);
}

/** Records that the gold stays as it is, whatever these files hold. */
export function keepGold(task: Note, pass: Pass, note: NoteText, files: readonly Compared[]): void {
  whileSettling(task, pass, () => {
    const now = listedAgain(task);
    const standing = standingOf(now, pass);
    if (standing.stage !== 'gold') throw new Refusal('This note has no gold any more.');
    const before = comparedSoFar(now, pass, standing);
    const kept = files.map((file) => ({ ...file, declined: !namesIn(before).includes(file.annotator) }));
    const path = decisionsPath(task, GOLD);
    const recorded = readDecisions(path) ?? { ...headerOf(note), records: [] };
    const records = [
      ...recorded.records.filter((record) => record.decision !== 'compared' || record.pass !== pass.name),
      ...comparedRecords(withoutAnswers(withRecords(before, kept)), pass.name),
    ];
    saveFiles([{ path, content: formatDecisions({ ...recorded, records }), madeFrom: task.notePath }]);
  });
}

/** For a file that is about to be reopened. Gold that is anything but its copy stays. */
export function withdrawGold(task: Task, file: TaskFile, text: string): void {
  const path = completedPath(task, file.pass, GOLD);
  if (existsSync(path) && readXml(path) === goldOf(task, file, text).xml) removeFile(path);
}
