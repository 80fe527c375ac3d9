// Where one annotator's files for one pass of a note are.
import { fold, type Progress } from '../../core/anafora/names';
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { adjudicationName, type Pass } from '../../core/annotation/scheme';
import { Refusal } from '../../core/base/refusal';
import { decisionsPath, pathOf, type NoteTask, type TaskFile } from '../../project/files/tasks';
import { annotatorsOf, fileOf } from '../../project/files/whichFile';
import { completedPath } from '../../project/work/gold';
import { adjudicationsOf } from '../../project/work/standing';
import { stampOf } from '../../storage/files';

export interface OwnFiles extends Readonly<Record<Progress, string>> {
  readonly note: string;
  readonly decisions: string;
  /** Other files that the work is based on. */
  readonly sources: readonly string[];
}

/** A file that exists keeps its name, whatever its letter case. */
function filesNamed(
  task: NoteTask,
  schema: string,
  annotator: string,
  existing: (progress: Progress) => TaskFile | undefined,
): Omit<OwnFiles, 'sources'> {
  const xmlPath = (progress: Progress): string =>
    existing(progress)?.path ?? pathOf(task, { schema, annotator, progress });
  return {
    note: task.notePath,
    decisions: decisionsPath(task, annotator),
    inprogress: xmlPath('inprogress'),
    completed: xmlPath('completed'),
  };
}

export function ownFiles(task: NoteTask, pass: Pass, annotator: string): OwnFiles {
  const existing = (progress: Progress): TaskFile | undefined =>
    fileOf({ ...task, files: task.files.filter((file) => file.progress === progress) }, pass, annotator);
  const earlier = pass.follows && task.scheme.passNamed(pass.follows);
  const sources = earlier
    ? [completedPath(task, pass, MACHINE), ...[GOLD, annotator].map((name) => completedPath(task, earlier, name))]
    : [];
  return { ...filesNamed(task, pass.name, annotator, existing), sources };
}

export function adjudicationFiles(task: NoteTask, pass: Pass, adjudicator: string): OwnFiles {
  const existing = (progress: Progress): TaskFile | undefined =>
    adjudicationsOf(task, pass).find((file) => file.annotator === adjudicator && file.progress === progress);
  const sources = annotatorsOf(task, pass).flatMap((name) => (name === GOLD ? [] : completedPath(task, pass, name)));
  return {
    ...filesNamed(task, adjudicationName(pass), adjudicator, existing),
    sources: [...sources, decisionsPath(task, GOLD)],
  };
}

/** Changes whenever one of the files does. It is empty while none can be reached. */
export function diskSignature({ note, decisions, inprogress, completed, sources }: OwnFiles): string {
  const stamps = [note, decisions, inprogress, completed, ...sources].map(stampOf);
  return stamps.some(Boolean) ? stamps.join() : '';
}

/** On Windows and macOS, the first save of "Ann" would replace the work of "ann". */
export function refuseNamesake(task: NoteTask, pass: Pass, annotator: string): void {
  if (fileOf(task, pass, annotator)) return;
  const namesake = task.files.find(
    (file) => fold(file.annotator) === fold(annotator) && file.annotator.normalize() !== annotator.normalize(),
  );
  if (namesake)
    throw new Refusal(`The name ${annotator} differs only in case from that of another file.`, {
      file: namesake.path,
      advice: `If that work is yours, set chronolens.annotator to ${namesake.annotator}. If not, choose another name.`,
      cure: 'chooseName',
    });
}
