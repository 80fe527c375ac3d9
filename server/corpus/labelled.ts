// The notes of a folder as training data. Only what people decided counts.
import { existsSync } from 'node:fs';
import { isEntityPass, RELATION_PASS } from '../anafora/names';
import {
  entityKey,
  GOLD,
  isMachineMade,
  MACHINE,
  parseEntityKey,
  resolveLinks,
  type Annotations,
  type Entity,
} from '../annotation/annotations';
import { misalignment } from '../annotation/checks';
import { messageOf } from '../messages/errors';
import { compareSpans, extent, holds, type Range } from '../text/span';
import { countWords } from '../text/words';
import type { Coverage, LabelledNote } from '../model/targets';
import type { UnlabelledNote } from '../training/silver';
import { decisionsPath, fromRecords, readDecisions } from '../project/decisionsFile';
import { digest, readAnaforaFile, readNote } from '../storage/files';
import { startingPoint } from '../project/startingPoint';
import { findTasks, hasNote, type NoteTask, type Task, type TaskFile } from '../project/tasks';

export interface Gathered {
  readonly finished: LabelledNote[];
  readonly partial: LabelledNote[];
  /** Notes that nobody has annotated. They are not read until they are needed. */
  readonly untouched: NoteTask[];
  /** One line for each note that could not be used. */
  readonly skipped: string[];
}

/** Relations before entities alone, finished before unfinished, and then gold, this annotator, anyone else. */
function bestFile({ files }: Task, annotator?: string): TaskFile | undefined {
  const people = files.filter((file) => file.annotator !== MACHINE);
  const equals = people.filter(
    (file) => file.progress === people[0].progress && isEntityPass(file) === isEntityPass(people[0]),
  );
  return (
    equals.find((file) => file.annotator === GOLD) ??
    equals.find((file) => file.annotator === annotator) ??
    equals.at(0)
  );
}

/** Anafora copies a pre-annotation into the annotator's file. Until they finish, its items count only where reviewed. */
function vouchedFor(stored: Annotations, reviewed: readonly Range[]): Annotations {
  const isReviewed = ({ span }: Entity): boolean => reviewed.some((range) => holds(range, extent(span).start));
  const links = resolveLinks(stored).filter(
    ({ link, source, target }) =>
      !isMachineMade(link) || isReviewed(compareSpans(source.span, target.span) > 0 ? source : target),
  );
  const linked = new Set(links.flatMap(({ source, target }) => [source, target]));
  return {
    entities: stored.entities.filter((entity) => !isMachineMade(entity) || isReviewed(entity) || linked.has(entity)),
    links: links.map(({ link }) => link),
  };
}

function readLabelled(task: NoteTask, file: TaskFile, encoding: string): LabelledNote {
  const text = readNote(task.notePath, encoding);
  const stored = readAnaforaFile(file.path).annotations;
  const recorded = readDecisions(decisionsPath(task, file.annotator));
  const problem = recorded
    ? recorded.note !== digest(text) && 'The note has changed since it was annotated.'
    : misalignment(stored, text);
  if (problem) throw new Error(`${file.path} does not fit its note. ${problem}`);

  const finished = file.progress === 'completed';
  const { unconfirmed, reviewed, rejectedLinks, rejectedEntities } = fromRecords(recorded, file, stored);
  const { entities, links } = finished ? stored : vouchedFor(stored, reviewed);
  const masked = entities.map((entity) => ({
    ...entity,
    properties: Object.fromEntries(
      Object.entries(entity.properties).filter(([name]) => !unconfirmed[entityKey(entity)]?.includes(name)),
    ),
  }));
  const whole = (linkTypes?: string[]): Coverage[] => [{ start: 0, end: text.length, linkTypes }];
  const start = finished || isEntityPass(file) ? undefined : startingPoint(task, RELATION_PASS, file.annotator);
  const rejected = new Set(rejectedEntities.map(({ entity }) => entity));
  const hasAllEntities =
    start?.entitiesSettled && start.suggested.entities.every((entity) => rejected.has(entityKey(entity)));
  return {
    name: task.name,
    text,
    annotations: { entities: masked, links: isEntityPass(file) ? [] : links },
    covered: finished
      ? whole(isEntityPass(file) ? [] : undefined)
      : [...reviewed, ...(hasAllEntities ? whole([]) : [])],
    rejectedLinks,
    rejectedEntities: [...rejected].map(parseEntityKey),
  };
}

export function gatherLabels(folders: readonly string[], encoding: string, annotator?: string): Gathered {
  const gathered: Gathered = { finished: [], partial: [], untouched: [], skipped: [] };
  // An export may lie in the workspace. Of a note's copies, the one with its decisions beside it is read first.
  const hasDecisions = (task: Task): boolean =>
    task.files.some((file) => existsSync(decisionsPath(task, file.annotator)));
  const tasks = folders.flatMap(findTasks).filter(hasNote);
  const originals = new Set(tasks.filter(hasDecisions));
  const seen = new Set<string>();
  for (const task of new Set([...originals, ...tasks])) {
    const file = bestFile(task, annotator);
    if (!file) gathered.untouched.push(task);
    try {
      const note = file && readLabelled(task, file, encoding);
      if (!note || seen.has(note.name + digest(note.text))) continue;
      seen.add(note.name + digest(note.text));
      gathered[file.progress === 'completed' ? 'finished' : 'partial'].push(note);
    } catch (error) {
      gathered.skipped.push(`Skipped ${task.name}. ${messageOf(error)}`);
    }
  }
  return gathered;
}

/** Reads notes in order until it has `mostWords`. One that cannot be read is named in `skipped`. */
export function readUnlabelled(
  tasks: readonly NoteTask[],
  encoding: string,
  skipped: string[],
  annotator?: string,
  mostWords: number = Infinity,
): UnlabelledNote[] {
  const notes: UnlabelledNote[] = [];
  let words = 0;
  for (const task of tasks) {
    if (words >= mostWords) break;
    try {
      const text = readNote(task.notePath, encoding);
      const annotators = new Set([...task.files.map((file) => file.annotator), ...(annotator ? [annotator] : [])]);
      const records = [...annotators].flatMap((name) => readDecisions(decisionsPath(task, name))?.records ?? []);
      const rejectedEntities = records.flatMap((record) => (record.decision === 'rejectEntity' ? [record.entity] : []));
      notes.push({
        name: task.name,
        text,
        rejectedLinks: records.filter((record) => record.decision === 'rejectLink'),
        rejectedEntities,
      });
      words += countWords(text);
    } catch (error) {
      skipped.push(`Skipped ${task.name}. ${messageOf(error)}`);
    }
  }
  return notes;
}
