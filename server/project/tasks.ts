// A note, and the Anafora files that belong to it. Only names are read.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { byAuthority, fold, formatFileName, isTemporal, parseFileName, type FileName } from '../anafora/names';
import { addTo } from '../base/collections';
import { fileError } from '../storage/files';
import { adviceOnFormat } from './otherFormats';
import type { PassedOver } from './passedOver';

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
  /** Its annotations in other schemas and formats. */
  readonly unread: readonly PassedOver[];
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

/** The files of one folder, by their names alone. */
export class FolderIndex {
  /** Anafora files of any schema, by the task that they name. */
  private readonly byTask = new Map<string, TaskFile[]>();
  private readonly names: ReadonlySet<string>;

  constructor(
    private readonly folder: string,
    names: readonly string[],
  ) {
    this.names = new Set(names);
    const stems = new Set(names.flatMap((name) => [name, withoutTxt(name)]));
    const spellings = new Map([...stems].map((stem) => [fold(stem), stem]));
    for (const name of names) {
      const file = parseFileName(name);
      if (!file) continue;
      const task = stems.has(file.task) ? file.task : (spellings.get(fold(file.task)) ?? file.task);
      addTo(this.byTask, task, { ...file, task, path: join(folder, name) });
    }
  }

  static of(folder: string): FolderIndex {
    try {
      return new FolderIndex(folder, readdirSync(folder));
    } catch (error) {
      throw fileError('read', folder, error);
    }
  }

  /** The tasks that Anafora files name. */
  get annotated(): string[] {
    return [...this.byTask.keys()];
  }

  /** Whether Anafora itself would take this file for a task's text. Such a task keeps a `.txt` in its name. */
  isTaskText(fileName: string): boolean {
    return basename(this.folder) === fileName || this.byTask.has(fileName);
  }

  /** As the folder spells it. */
  spelling(fileName: string): string | undefined {
    return this.names.has(fileName) ? fileName : [...this.names].find((name) => fold(name) === fold(fileName));
  }

  task(name: string): Task {
    const files = this.byTask.get(name) ?? [];
    const unread = files
      .filter((file) => !isTemporal(file))
      .map(({ path, schema }) => ({
        name: basename(path),
        reason: `Annotations in the schema ${schema} are not read.`,
      }));
    const brat = `${name}.ann`;
    if (this.names.has(brat)) unread.push({ name: brat, reason: adviceOnFormat(brat) as string });
    return { name, folder: this.folder, files: files.filter(isTemporal).sort(byAuthority), unread };
  }

  noteTask(fileName: string): NoteTask {
    const name = this.isTaskText(fileName) ? fileName : withoutTxt(fileName);
    return { ...this.task(name), notePath: join(this.folder, fileName) };
  }
}

export function taskOfNote(notePath: string): NoteTask {
  const index = FolderIndex.of(dirname(resolve(notePath)));
  return index.noteTask((existsSync(notePath) && index.spelling(basename(notePath))) || basename(notePath));
}

/** A task with this one Anafora file, of whatever schema. */
export function taskOfFile(path: string, file: FileName): Task {
  const folder = dirname(resolve(path));
  const index = FolderIndex.of(folder);
  const note = index.spelling(file.task) ?? index.spelling(`${file.task}.txt`);
  return {
    name: file.task,
    folder,
    notePath: note && join(folder, note),
    files: [{ ...file, path: resolve(path) }],
    unread: [],
  };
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
