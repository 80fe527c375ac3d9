// Finding notes, and the Anafora files that belong to them. Only names are read.
import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { byAuthority, formatFileName, isTemporal, parseFileName, type FileName } from '../anafora/names';
import { fileError } from '../storage/files';

export interface TaskFile extends FileName {
  readonly path: string;
}

export interface Task {
  /** The note's file name, without `.txt`. */
  readonly name: string;
  readonly folder: string;
  /** Missing where annotations come without their text, as THYME's public ones do. */
  readonly notePath?: string;
  /** Its Temporal files, most authoritative first. */
  readonly files: readonly TaskFile[];
}

export type NoteTask = Task & { readonly notePath: string };

export function hasNote(task: Task): task is NoteTask {
  return task.notePath !== undefined;
}

export function taskFile(task: Pick<Task, 'name' | 'folder'>, parts: Omit<FileName, 'task'>): TaskFile {
  const name = { ...parts, task: task.name };
  return { ...name, path: join(task.folder, formatFileName(name)) };
}

function withoutTxt(name: string): string {
  return name.replace(/\.txt$/i, '');
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith('.'))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    throw fileError('read', folder, error);
  }
}

/** Anafora files of any schema, by the task that they name. */
function filesByTask(folder: string, names: readonly string[]): Map<string, TaskFile[]> {
  const files = new Map<string, TaskFile[]>();
  for (const name of names) {
    const parsed = parseFileName(name);
    if (parsed) files.set(parsed.task, [...(files.get(parsed.task) ?? []), { ...parsed, path: join(folder, name) }]);
  }
  return files;
}

function makeTask(folder: string, fileName: string, files: ReadonlyMap<string, TaskFile[]>): NoteTask {
  // Anafora itself keeps `.txt` in a task's name when the task's folder has it.
  const name = basename(folder) === fileName || files.has(fileName) ? fileName : withoutTxt(fileName);
  return {
    name,
    folder,
    notePath: join(folder, fileName),
    files: (files.get(name) ?? []).filter(isTemporal).sort(byAuthority),
  };
}

export function taskOfNote(notePath: string): NoteTask {
  const folder = dirname(resolve(notePath));
  return makeTask(
    folder,
    basename(notePath),
    filesByTask(
      folder,
      entriesOf(folder).map(({ name }) => name),
    ),
  );
}

/** Symbolic links to folders are followed, each folder once. */
function* walk(folder: string, visited: Set<string> = new Set()): Generator<Task> {
  const real = realpathSync(folder);
  if (visited.has(real)) return;
  visited.add(real);
  const isFolder = (entry: Dirent): boolean =>
    entry.isDirectory() ||
    (entry.isSymbolicLink() &&
      existsSync(join(folder, entry.name)) &&
      statSync(join(folder, entry.name)).isDirectory());
  const entries = entriesOf(folder);
  const names = entries.filter((entry) => !isFolder(entry)).map(({ name }) => name);
  const files = filesByTask(folder, names);
  const tasks = names
    .filter((name) => name === basename(folder) || files.has(name) || /\.txt$/i.test(name))
    .map((name) => makeTask(folder, name, files));
  yield* tasks;
  const withText = new Set(tasks.map(({ name }) => name));
  for (const name of files.keys()) {
    if (!withText.has(name)) yield { ...makeTask(folder, name, files), notePath: undefined };
  }
  for (const entry of entries) {
    if (isFolder(entry) && entry.name !== 'node_modules') yield* walk(join(folder, entry.name), visited);
  }
}

/** The task of a note or of an Anafora file, or every task in a folder at any depth. */
export function findTasks(path: string): Task[] {
  if (!existsSync(path)) throw new Error(`There is no file or folder ${path}.`);
  if (statSync(path).isDirectory()) return [...walk(resolve(path))];
  const file = parseFileName(basename(path));
  if (!file) return [taskOfNote(path)];
  const folder = dirname(resolve(path));
  const notePath = [file.task, `${file.task}.txt`]
    .map((name) => join(folder, name))
    .find((candidate) => existsSync(candidate));
  return [{ name: file.task, folder, notePath, files: [{ ...file, path: resolve(path) }] }];
}

/** Tasks are paired and written out by name, so two with one name would be mixed up. */
export function refuseSameNames(tasks: readonly Task[]): void {
  const seen = new Map<string, Task>();
  for (const task of tasks) {
    const other = seen.get(task.name);
    if (other)
      throw new Error(
        `Two tasks are named ${task.name}, in ${other.folder} and ${task.folder}. Give their folders one at a time.`,
      );
    seen.set(task.name, task);
  }
}
