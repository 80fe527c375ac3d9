// Whose work a note's gold or adjudication does not hold. Of most notes, only times and one small file are read.
import { statSync } from 'node:fs';
import { ownersOf } from '../../core/adjudication/ownership';
import { readMarks } from '../../core/anafora/adjudicationFile';
import { GOLD } from '../../core/annotation/annotations';
import { adjudicationName, type Pass } from '../../core/annotation/scheme';
import { memoize } from '../../core/base/memoize';
import { unlessRefused } from '../../core/base/refusal';
import { readAnaforaFile, stampOf } from '../../storage/files';
import { decisionsPath, type Task, type TaskFile } from '../files/tasks';
import { fileOf } from '../files/whichFile';
import {
  comparedIn,
  digestOfContent,
  hasChanged,
  recordFor,
  recordOf,
  withoutAnswers,
  type Compared,
} from './compared';
import { readDecisions } from './decisionsFile';
import { completedFiles, type Standing } from './standing';

export interface Uncompared {
  readonly file: TaskFile;
  /** `new` work was never compared. `reopened` work has changed too, and is not completed again yet. */
  readonly why: 'new' | 'changed' | 'reopened';
}

const WORDS = {
  new: 'has not been compared',
  changed: 'has changed since it was compared',
  reopened: 'has changed since it was compared, and is not completed again yet',
};

/** A sentence for each. */
export function describeUncompared(uncompared: readonly Uncompared[]): string {
  return uncompared.map(({ file, why }) => `${file.annotator}'s work ${WORDS[why]}.`).join(' ');
}

/** The files that a further round can take in. */
export function filesToCome(uncompared: readonly Uncompared[]): TaskFile[] {
  return completedFiles({ files: uncompared.map(({ file }) => file) });
}

export function uncomparedAmong(files: readonly TaskFile[], compared: readonly Compared[]): Uncompared[] {
  return files.flatMap((file): Uncompared[] => {
    const record = recordFor(compared, file.annotator);
    const isCompleted = file.progress === 'completed';
    if (!record) return isCompleted ? [{ file, why: 'new' }] : [];
    return hasChanged(file, record) ? [{ file, why: isCompleted ? 'changed' : 'reopened' }] : [];
  });
}

/** The stamp is an argument so that a changed file is read again. */
const recordsAt = memoize(
  (path: string, pass: string, stamp: string) => (stamp ? withoutAnswers(comparedIn(readDecisions(path), pass)) : []),
  20_000,
);

/** The gold's records where there is gold, and else the adjudicator's. Anafora and earlier releases kept none. */
function onRecord(task: Task, pass: Pass, { stage, adjudication }: Standing): Compared[] {
  const sources = [[GOLD, pass.name], ...(adjudication ? [[adjudication.annotator, adjudicationName(pass)]] : [])];
  for (const [annotator, name] of stage === 'gold' ? sources : sources.reverse()) {
    const path = decisionsPath(task, annotator);
    const records = recordsAt(path, name, stampOf(path));
    if (records.length > 0) return records;
  }
  return [];
}

function equalsGold(task: Task, file: TaskFile): boolean {
  const gold = fileOf(task, file.pass, GOLD);
  return gold !== undefined && unlessRefused(() => digestOfContent(gold) === digestOfContent(file)) === true;
}

/** Copying a folder gives its files times that lie a little apart, in any order. */
const COPYING_MILLISECONDS = 60_000;

/** Without a record: the two whose items the adjudication holds, or the gold's original, or the first two that were there. */
function presumed(task: Task, pass: Pass, standing: Standing): TaskFile[] {
  const { stage, needed, files, adjudication } = standing;
  const result = (stage === 'gold' ? fileOf(task, pass, GOLD) : adjudication) as TaskFile;
  if (result.progress === 'inprogress' && files.length > 2) {
    const owners = ownersOf(readMarks(readAnaforaFile(result.path), result.pass.schema).all);
    const owning = files.filter(({ annotator }) => owners.includes(annotator));
    return [...new Set([...owning, ...completedFiles(standing)])].slice(0, 2);
  }
  const savedAt = ({ path }: TaskFile): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const there = completedFiles(standing).filter((file) => savedAt(file) < savedAt(result) + COPYING_MILLISECONDS);
  const isCopy = !adjudication && needed === 1 && there.length > 1;
  const originals = isCopy ? there.filter((file) => equalsGold(task, file)) : [];
  return originals.length > 0 ? originals : there.slice(0, 2);
}

/** What the gold was made from, or else the adjudication, of a note that has one of them. */
export function comparedSoFar(task: Task, pass: Pass, standing: Standing): Compared[] {
  const records = onRecord(task, pass, standing);
  return records.length > 0 ? records : presumed(task, pass, standing).map(recordOf);
}

/** Where the record cannot be read, nobody counts as compared. */
export function uncomparedIn(task: Task, pass: Pass, standing: Standing): Uncompared[] {
  const { stage, files, adjudication } = standing;
  if (files.length === 0 || (stage !== 'gold' && !adjudication)) return [];
  const find = (): Uncompared[] => {
    const records = onRecord(task, pass, standing);
    const unknown = records.length > 0 ? [] : presumed(task, pass, standing);
    const others = files.filter((file) => !unknown.includes(file));
    // Gold that is one annotator's file lacks nothing of a later one who has the same.
    return uncomparedAmong(others, records).filter(({ file }) => adjudication || !equalsGold(task, file));
  };
  return unlessRefused(find) ?? uncomparedAmong(files, []);
}
