// What notes are called in a list.
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fold } from '../../core/anafora/names';
import { addTo } from '../../core/base/collections';
import { hasNote, type Task } from './tasks';

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/**
 * A task goes by its name, or where two have the same, by its path from the folder that holds all that were listed.
 * Annotations without their text, such as the output of `predict`, change no note's label.
 */
export function labelsOf(tasks: readonly Task[], listed: readonly string[]): string[] {
  const byName = new Map<string, Task[]>();
  for (const task of tasks) addTo(byName, fold(task.name), task);
  let root = resolve(listed.at(0) ?? '');
  while (dirname(root) !== root && !listed.every((folder) => isWithin(root, folder))) root = dirname(root);
  return tasks.map((task) => {
    const { name, folder, notePath = join(folder, name) } = task;
    const hasNamesake = byName.get(fold(name))?.some((other) => other !== task && (hasNote(other) || !hasNote(task)));
    return hasNamesake ? relative(root, notePath).replaceAll(sep, '/') : name;
  });
}
