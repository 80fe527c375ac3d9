// What notes are called in a list.
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { fold } from '../../core/anafora/names';
import type { NoteTask } from './tasks';

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** A note goes by its name, or where two have the same, by its path from the folder that holds all those that were listed. */
export function labelsOf(tasks: readonly NoteTask[], listed: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const { name } of tasks) counts.set(fold(name), (counts.get(fold(name)) ?? 0) + 1);
  let root = resolve(listed.at(0) ?? '');
  while (dirname(root) !== root && !listed.every((folder) => holds(root, folder))) root = dirname(root);
  return tasks.map(({ name, notePath }) =>
    counts.get(fold(name)) === 1 ? name : relative(root, notePath).replaceAll(sep, '/'),
  );
}
