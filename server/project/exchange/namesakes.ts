// Notes of one name in several folders go by their relative paths.
import { basename, dirname, join, relative, resolve } from 'node:path';
import { fold } from '../../core/anafora/names';
import { addTo } from '../../core/base/collections';
import type { Task } from '../files/tasks';

/** For each task whose name another has too, the folders between `root` and it. */
export function foldersOfNamesakes(tasks: readonly Task[], root: string): Map<Task, string> {
  const byName = new Map<string, Task[]>();
  for (const task of tasks) addTo(byName, fold(task.name), task);
  const hasOwnFolder = ({ folder, name }: Task): boolean => basename(folder) === name && folder !== resolve(root);
  const above = (task: Task): string => relative(root, hasOwnFolder(task) ? dirname(task.folder) : task.folder);
  const folders = new Map<Task, string>();
  for (const namesakes of [...byName.values()].filter(({ length }) => length > 1)) {
    for (const task of namesakes) {
      // `a/note.txt` may lie beside `a/note/note`, and then goes into `a/note_txt`.
      const isBeside = namesakes.some(
        (other) => other !== task && other.name === task.name && above(other) === above(task),
      );
      folders.set(task, isBeside && !hasOwnFolder(task) ? join(above(task), `${task.name}_txt`) : above(task));
    }
  }
  return folders;
}
