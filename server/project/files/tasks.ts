// A note, and the Anafora files that belong to it. Only names are read.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fold, formatFileName, parseFileName, type FileName } from '../../core/anafora/names';
import { Scheme, type Pass } from '../../core/annotation/scheme';
import { addTo } from '../../core/base/collections';
import { Refusal, unlessRefused } from '../../core/base/refusal';
import { fileError, LIMITS, readBytes } from '../../storage/files';
import { adviceOnFormat } from './otherFormats';
import type { PassedOver } from './passedOver';
import { Schemes } from './projectScheme';

export interface TaskFile extends FileName {
  readonly path: string;
  readonly pass: Pass;
}

export interface Task {
  /** The note's file name, without `.txt`. */
  readonly name: string;
  readonly folder: string;
  /** Missing where annotations come without their text, as THYME's public ones do. */
  readonly notePath?: string;
  readonly scheme: Scheme;
  /** Those in the passes of its scheme. `fileFor` says which of them counts. */
  readonly files: readonly TaskFile[];
  /** Its annotations in other schemas and formats. */
  readonly unread: readonly PassedOver[];
}

export type NoteTask = Task & { readonly notePath: string };

export function hasNote<T extends Task>(task: T): task is T & NoteTask {
  return task.notePath !== undefined;
}

export function pathOf({ name, folder }: Pick<Task, 'name' | 'folder'>, parts: Omit<FileName, 'task'>): string {
  return join(folder, formatFileName({ ...parts, task: name }));
}

export function decisionsPath({ folder, name }: Pick<Task, 'folder' | 'name'>, annotator: string): string {
  return join(folder, `${name}.${annotator}.decisions.jsonl`);
}

export function answersPath({ folder, name }: Task, asker: string): string {
  return join(folder, `${name}.${asker}.answers.jsonl`);
}

/** Whether they have a decisions file with more than its first line, which only says what the text is. */
export function hasDecided(task: Pick<Task, 'folder' | 'name'>, annotator: string): boolean {
  const path = decisionsPath(task, annotator);
  const content = (): string | undefined => unlessRefused(() => readBytes(path, LIMITS.xmlBytes))?.toString();
  return existsSync(path) && content()?.trim().includes('\n') !== false;
}

/** The folder that a task lies in, whether or not it has one of its own there. */
export function homeOf({ name, folder }: Pick<Task, 'name' | 'folder'>): string {
  return basename(folder) === name ? dirname(folder) : folder;
}

function withoutTxt(name: string): string {
  return name.replace(/\.txt$/i, '');
}

/** The files of one folder, by their names alone. */
export class FolderIndex {
  /** Anafora files of any schema, by the task that they name. */
  private readonly byTask = new Map<string, Omit<TaskFile, 'pass'>[]>();
  private readonly anaforaFiles = new Set<string>();
  private readonly names: ReadonlySet<string>;

  constructor(
    private readonly folder: string,
    names: readonly string[],
    private readonly scheme: Scheme,
  ) {
    this.names = new Set(names);
    const stems = new Set(names.flatMap((name) => [name, withoutTxt(name)]));
    let spellings: Map<string, string> | undefined;
    const respell = (task: string): string =>
      (spellings ??= new Map([...stems].map((stem) => [fold(stem), stem]))).get(fold(task)) ?? task;
    for (const name of names) {
      const file = parseFileName(name);
      if (!file) continue;
      const task = stems.has(file.task) ? file.task : respell(file.task);
      const { schema, annotator, progress } = file;
      addTo(this.byTask, task, { task, schema, annotator, progress, path: join(folder, name) });
      this.anaforaFiles.add(name);
    }
  }

  static of(folder: string, scheme: Scheme): FolderIndex {
    try {
      return new FolderIndex(folder, readdirSync(folder), scheme);
    } catch (error) {
      throw fileError('read a folder', folder, error);
    }
  }

  /** The tasks that Anafora files name. */
  get annotated(): string[] {
    return [...this.byTask.keys()];
  }

  isAnaforaFile(fileName: string): boolean {
    return this.anaforaFiles.has(fileName);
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
    const { folder, scheme } = this;
    const files: TaskFile[] = [];
    const unread: PassedOver[] = [];
    for (const file of this.byTask.get(name) ?? []) {
      const pass = scheme.passNamed(file.schema);
      if (pass) files.push({ ...file, pass });
      else unread.push({ name: basename(file.path), reason: `Annotations in the schema ${file.schema} are not read.` });
    }
    const brat = `${name}.ann`;
    if (this.names.has(brat)) unread.push({ name: brat, reason: adviceOnFormat(brat) as string });
    return { name, folder, scheme, files, unread };
  }

  noteTask(fileName: string): NoteTask {
    const name = this.isTaskText(fileName) ? fileName : withoutTxt(fileName);
    return { ...this.task(name), notePath: join(this.folder, fileName) };
  }
}

export function taskOfNote(notePath: string, schemes: Schemes): NoteTask {
  const folder = dirname(resolve(notePath));
  const index = FolderIndex.of(folder, schemes.of(folder));
  return index.noteTask((existsSync(notePath) && index.spelling(basename(notePath))) || basename(notePath));
}

/** With the files that it has by now. */
export function listedAgain<T extends Task>(task: T): T {
  return { ...task, ...FolderIndex.of(task.folder, task.scheme).task(task.name) };
}

/** A task with this one Anafora file. One of another schema is read as if it were in the scheme's own pass. */
export function taskOfFile(path: string, file: FileName): Task {
  const folder = dirname(resolve(path));
  const scheme = new Schemes(file.schema).of(folder);
  const index = FolderIndex.of(folder, scheme);
  const note = index.spelling(file.task) ?? index.spelling(`${file.task}.txt`);
  const files = [{ ...file, path: resolve(path), pass: scheme.passNamed(file.schema) ?? scheme.pass }];
  return { name: file.task, folder, scheme, notePath: note && join(folder, note), files, unread: [] };
}

/** Tasks are paired and written out by name, so two with one name would be mixed up. */
export function refuseSameNames(tasks: readonly Task[]): void {
  const seen = new Map<string, Task>();
  for (const task of tasks) {
    const other = seen.get(task.name);
    if (other)
      throw new Refusal(
        `Two tasks are named ${task.name}, in ${other.folder} and ${task.folder}. Give their folders one at a time.`,
      );
    seen.set(task.name, task);
  }
}
