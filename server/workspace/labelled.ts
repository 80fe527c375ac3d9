// Finished notes as training data.
import { isEntityPass } from '../anafora/names';
import { MACHINE } from '../annotation/annotations';
import { misalignment } from '../annotation/checks';
import { fullyLabelled, type LabelledNote } from '../model/targets';
import { readAnaforaFile, readNote } from './files';
import type { NoteTask, Task, TaskFile } from './tasks';

/** Gold before other people's work. Machine output never counts. */
export function finishedFile(task: Task): TaskFile | undefined {
  return task.files.find(({ annotator, progress }) => annotator !== MACHINE && progress === 'completed');
}

export function readFinished(task: NoteTask, file: TaskFile, encoding?: string): LabelledNote {
  const text = readNote(task.notePath, encoding);
  const { annotations } = readAnaforaFile(file.path);
  const problem = misalignment(annotations, text);
  if (problem) throw new Error(`${file.path} does not fit its note. ${problem}`);
  return fullyLabelled(task.name, text, annotations, isEntityPass(file) ? [] : undefined);
}
