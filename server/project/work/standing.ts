// How far a note has come in one pass, and who may take it next, by Anafora's rules. Only names are read.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { isAdjudication, type Pass } from '../../core/annotation/scheme';
import type { ProjectTask } from '../files/note';
import type { Task, TaskFile } from '../files/tasks';
import { annotatorsOf, fileFor, fileOf, isOwnWork } from '../files/whichFile';

export type Stage =
  /** Nobody new may take it: it has `.noassign`, or lacks the pre-annotation that its pass needs. */
  | 'held'
  /** It needs another annotator. */
  | 'open'
  /** It has all its annotators, and not enough of them have completed it. */
  | 'annotating'
  /** Enough of them have, and it waits to be made gold. */
  | 'ready'
  | 'adjudicating'
  | 'gold';

export interface Standing {
  readonly stage: Stage;
  /** How many annotators it needs. */
  readonly needed: 1 | 2;
  /** Each annotator's own file, in the order of their names. */
  readonly files: readonly TaskFile[];
  readonly adjudication?: TaskFile;
  /** Whether someone who has no file yet may begin it. */
  readonly hasRoom: boolean;
}

export function completedFiles({ files }: Pick<Standing, 'files'>): TaskFile[] {
  return files.filter(({ progress }) => progress === 'completed');
}

export function adjudicationsOf({ files }: Task, pass: Pass): TaskFile[] {
  return files
    .filter((file) => file.pass.name === pass.name && isAdjudication(file.schema) && file.annotator !== GOLD)
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A completed one wins, as in Anafora. */
export function adjudicationBy(task: Task, pass: Pass, adjudicator: string): TaskFile | undefined {
  const files = adjudicationsOf(task, pass).filter(
    ({ annotator }) => annotator.normalize() === adjudicator.normalize(),
  );
  return completedFiles({ files }).at(0) ?? files.at(0);
}

export function standingOf(task: ProjectTask, pass: Pass): Standing {
  const needed = !pass.isSingle && task.isDouble ? 2 : 1;
  const files = annotatorsOf(task, pass)
    .filter((name) => name !== GOLD)
    .sort()
    .flatMap((name) => fileOf(task, pass, name) ?? []);
  const adjudication = adjudicationsOf(task, pass).at(0);
  const at = (stage: Stage, hasRoom = false): Standing => ({ stage, needed, files, adjudication, hasRoom });
  if (fileOf(task, pass, GOLD)?.progress === 'completed') return at('gold');
  if (adjudication) return at('adjudicating');

  const isMarked = (name: string): boolean => existsSync(join(task.folder, name));
  const waits =
    pass.needsPreannotation &&
    !fileOf(task, pass, MACHINE) &&
    !fileFor(task, { for: 'earlier pass', pass, annotator: GOLD });
  const isHeld = waits || isMarked('.noassign');
  if (files.length < needed) return isHeld ? at('held') : at('open', true);
  // Where two have begun a note that needs one, neither is passed over.
  const isReady = completedFiles({ files }).length >= Math.min(2, files.length);
  return at(isReady ? 'ready' : 'annotating', !isHeld && isMarked('.nolimit'));
}

/** As it would stand without this annotator's file, which says whether it has room for them. */
export function standingWithout(task: ProjectTask, pass: Pass, annotator: string): Standing {
  const isOwn = (file: TaskFile): boolean => file.pass.name === pass.name && isOwnWork(file, annotator);
  return standingOf({ ...task, files: task.files.filter((file) => !isOwn(file)) }, pass);
}

/** Why nobody may begin to adjudicate it, if nobody may. Gold that came from no adjudication is corrected by one. */
export function whyNotAdjudicated({ stage, files, adjudication }: Standing): string | undefined {
  const completed = completedFiles({ files }).map(({ annotator }) => annotator);
  if (adjudication)
    return `${adjudication.annotator} ${adjudication.progress === 'completed' ? 'has adjudicated' : 'is adjudicating'} this note.`;
  if (stage === 'gold' || completed.length >= 2) return undefined;
  const who = completed.length === 0 ? 'Nobody has' : `Only ${completed[0]} has`;
  return `${who} completed this pass of the note, and adjudication needs two.`;
}
