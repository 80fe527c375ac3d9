// Where one annotator's files for one pass of a note are.
import { fold, type Progress } from '../anafora/names';
import type { Pass } from '../annotation/scheme';
import { Refusal } from '../base/refusal';
import { decisionsPath } from '../project/decisionsFile';
import { pathOf, type NoteTask } from '../project/tasks';
import { fileOf } from '../project/whichFile';
import { stampOf } from '../storage/files';

export interface OwnFiles extends Readonly<Record<Progress, string>> {
  readonly note: string;
  readonly decisions: string;
}

/** A file that exists keeps its name, whatever its letter case. */
export function ownFiles(task: NoteTask, pass: Pass, annotator: string): OwnFiles {
  const xmlPath = (progress: Progress): string => {
    const files = task.files.filter((file) => file.progress === progress);
    return (
      fileOf({ ...task, files }, pass, annotator)?.path ?? pathOf(task, { schema: pass.name, annotator, progress })
    );
  };
  return {
    note: task.notePath,
    decisions: decisionsPath(task, annotator),
    inprogress: xmlPath('inprogress'),
    completed: xmlPath('completed'),
  };
}

/** Changes whenever one of the files does. It is empty while none can be reached. */
export function diskSignature({ note, decisions, inprogress, completed }: OwnFiles): string {
  const stamps = [note, decisions, inprogress, completed].map(stampOf);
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
