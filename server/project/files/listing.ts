// Every task in some folders, and every other file in them with the reason why it is none. Only names are read.
import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { parseFileName } from '../../core/anafora/names';
import { naturally } from '../../core/base/naturalOrder';
import { Refusal } from '../../core/base/refusal';
import { causeOf, fileError } from '../../storage/files';
import { ifPossible } from '../../storage/retry';
import { adviceOnFormat, extensionOf } from './otherFormats';
import type { PassedOver } from './passedOver';
import { Schemes } from './projectScheme';
import { FolderIndex, hasDecided, hasNote, homeOf, taskOfFile, taskOfNote, type Task } from './tasks';

/** An empty file in each folder that an export wrote its tasks to. */
export const EXPORT_MARKER = '.chronolens-export-v1';

/** The files that we and a project keep beside notes. */
const OURS =
  /\.(decisions|answers)\.jsonl(\.lock)?$|\.(xml|jsonl|lock|ann|conf|csv)\.bak\d*$|^chronolens\.json$|^(notes|terms)\.csv$/i;
const ABOUT_THE_FOLDER = /^(readme|licen[cs]e|copying|notice|changelog|makefile|dockerfile)$/i;

export interface Listing {
  readonly tasks: Task[];
  readonly passedOver: PassedOver[];
}

/** Is told what each folder held when it was listed. */
export type FolderListener = (folder: string, names: readonly string[]) => void;

function whyNoNote(name: string, index: FolderIndex, texts: ReadonlySet<string>): string | undefined {
  const extension = extensionOf(name);
  if (index.isTaskText(name) || extension === 'txt') return undefined;
  if (extension) return adviceOnFormat(name) ?? 'In a folder, a note ends in .txt or has no extension.';
  if (ABOUT_THE_FOLDER.test(name)) return 'By its name, that is not a note.';
  return texts.has(`${name}.txt`) ? 'A .txt note has the same name.' : undefined;
}

class Walk implements Listing {
  readonly tasks: Task[] = [];
  readonly passedOver: PassedOver[] = [];
  /** The folders that hold an export, and whether each was itself asked for. */
  readonly exports = new Map<string, boolean>();
  private readonly visited = new Set<string>();

  constructor(
    private readonly schemes: Schemes,
    private readonly onFolder?: FolderListener,
  ) {}

  /** Symbolic links to folders are followed, each folder once. Finding `real`, the path without them, is slow. */
  visit(folder: string, root: string, real?: string): void {
    const pass = (name: string, reason: string): void =>
      void this.passedOver.push({ name: relative(root, join(folder, name)), reason });
    let entries: Dirent[];
    try {
      real ??= realpathSync(folder);
      if (this.visited.has(real)) return;
      this.visited.add(real);
      entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => naturally(a.name, b.name));
    } catch (error) {
      if (folder === root) throw fileError('read a folder', folder, error);
      return pass('', `The folder cannot be read: ${causeOf(error)}.`);
    }
    this.onFolder?.(
      folder,
      entries.map(({ name }) => name),
    );
    if (entries.some(({ name }) => name === EXPORT_MARKER)) this.exports.set(folder, folder === root);

    const files: string[] = [];
    const folders: Dirent[] = [];
    for (const entry of entries.filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')) {
      const kind = (entry.isSymbolicLink() && ifPossible(() => statSync(join(folder, entry.name)))) || entry;
      if (kind.isDirectory()) folders.push(entry);
      else if (kind.isFile()) files.push(entry.name);
      else pass(entry.name, 'That is a broken link, or no ordinary file.');
    }
    this.sortFiles(new FolderIndex(folder, files, this.schemes.of(folder)), files, pass);
    for (const entry of folders)
      this.visit(join(folder, entry.name), root, entry.isSymbolicLink() ? undefined : join(real, entry.name));
  }

  private sortFiles(index: FolderIndex, files: readonly string[], pass: (name: string, reason: string) => void): void {
    const names = new Set(files);
    const notes: Task[] = [];
    const unread = new Map<string, string>();
    const isOldText = (file: string): boolean => index.isTaskText(/^(.*)\.bak\d*$/.exec(file)?.[1] ?? '');
    for (const name of files.filter((file) => !OURS.test(file) && !index.isAnaforaFile(file) && !isOldText(file))) {
      const reason = whyNoNote(name, index, names);
      if (reason) unread.set(name, reason);
      else notes.push(index.noteTask(name));
    }
    const withText = new Set(notes.map(({ name }) => name));
    const withoutText = index.annotated.filter((name) => !withText.has(name)).map((name) => index.task(name));
    for (const task of [...notes, ...withoutText]) {
      if (hasNote(task) || task.files.length > 0) this.tasks.push(task);
      for (const { name, reason } of task.unread) unread.set(name, reason);
    }
    for (const [name, reason] of unread) pass(name, reason);
  }
}

/** Of the tasks with one name, an export gives way to its original. Work that was done in an export makes it one. */
function withoutCopies({ tasks, passedOver, exports }: Walk): Listing {
  const distance = (task: Task): number => {
    const askedFor = exports.get(homeOf(task));
    if (askedFor === undefined || task.files.some(({ annotator }) => hasDecided(task, annotator))) return 0;
    return askedFor ? 1 : 2;
  };
  const nearest = new Map<string, number>();
  for (const task of tasks) nearest.set(task.name, Math.min(distance(task), nearest.get(task.name) ?? Infinity));
  const copies = new Set(tasks.filter((task) => distance(task) !== nearest.get(task.name)));
  const reasons = [...copies].map(({ name, folder }) => ({
    name,
    reason: `${homeOf({ name, folder })} holds exported copies, and the originals were read instead.`,
  }));
  return { tasks: tasks.filter((task) => !copies.has(task)), passedOver: [...passedOver, ...reasons] };
}

/** Each path is a note, an Anafora file, or a folder with tasks at any depth. `pass` chooses among a project's schemas. */
export function listTasks(paths: readonly string[], pass?: string, onFolder?: FolderListener): Listing {
  const schemes = new Schemes(pass);
  const walk = new Walk(schemes, onFolder);
  for (const path of paths) {
    if (!existsSync(path)) throw new Refusal(`There is no file or folder ${path}.`);
    if (statSync(path).isDirectory()) {
      walk.visit(resolve(path), resolve(path));
      continue;
    }
    const file = parseFileName(basename(path));
    const task = file ? taskOfFile(path, file) : taskOfNote(path, schemes);
    walk.tasks.push(task);
    walk.passedOver.push(...task.unread);
  }
  return withoutCopies(walk);
}
