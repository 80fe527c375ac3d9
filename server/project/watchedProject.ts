// A project that is kept up to date by looking again, since a network drive sends no word of a colleague's files.
// It compares names, as some drives keep no times for folders, and every save changes the time but no name.
import { readdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parseFileName, type FileName } from '../core/anafora/names';
import { GOLD, MACHINE } from '../core/annotation/annotations';
import { isAdjudication } from '../core/annotation/scheme';
import { stampOf } from '../storage/files';
import { ifPossible } from '../storage/retry';
import { rulesStamp, type Note } from './files/note';
import { NOTES_TABLE } from './files/notesTable';
import { RULES_FILE } from './files/projectRules';
import { schemesStamp, SETTINGS_FILE } from './files/projectScheme';
import { Project, type ProjectOptions } from './project';

/** The annotator's keys are served between one batch of folders and the next. */
const FOLDERS_AT_ONCE = 32;
const MARKS = ['.noassign', '.nolimit'];
const IGNORED = /^\.|\.(decisions|answers)\.jsonl|\.lock$|\.bak\d*$/;

const GOLD_DECISIONS = `.${GOLD}.decisions.jsonl`;

/** Once a note has gold or an adjudication, a change within its files matters too. These are the files that tell. */
function filesToStamp(names: readonly string[]): string[] {
  const files = names.map(parseFileName);
  const isResult = ({ annotator, schema }: FileName): boolean => annotator === GOLD || isAdjudication(schema);
  const settled = new Set(files.flatMap((file) => (file && isResult(file) ? [file.task] : [])));
  return names.filter((name, i) => {
    const file = files[i];
    if (!file) return name.endsWith(GOLD_DECISIONS);
    return settled.has(file.task) && file.annotator !== MACHINE && (!isResult(file) || file.progress === 'inprogress');
  });
}

/** A stamp follows its file's name after a slash, which no name holds. */
function relevant(folder: string, names: readonly string[]): Set<string> {
  return new Set([
    ...names.filter((name) => MARKS.includes(name) || !IGNORED.test(name)),
    ...filesToStamp(names).map((name) => `${name}/${stampOf(join(folder, name))}`),
  ]);
}

function difference(a: ReadonlySet<string>, b: ReadonlySet<string>): string[] {
  return [...[...a].filter((name) => !b.has(name)), ...[...b].filter((name) => !a.has(name))];
}

function isWorkOn(notes: readonly Note[], fileName: string): boolean {
  const file = parseFileName(fileName);
  if (!file) return MARKS.includes(fileName) || fileName.includes('/');
  return notes.find(({ name }) => name === file.task)?.scheme.passNamed(file.schema) !== undefined;
}

export class WatchedProject {
  private project?: Project;
  /** What each folder held when it was last looked at. */
  private names = new Map<string, ReadonlySet<string>>();
  private stamps = new Map<string, string>();

  constructor(
    private readonly roots: readonly string[],
    private readonly options: ProjectOptions,
  ) {}

  /** Looks again at these folders, or else at all. While nothing has changed, it gives the same object. */
  async look(folders?: readonly string[]): Promise<Project> {
    const suspects = folders ?? (await this.changedFolders());
    const hasOldRules = [...this.stamps].some(([folder, stamp]) => this.stampOf(folder) !== stamp);
    if (hasOldRules || !suspects.every((folder) => this.takeIn(folder))) this.project = undefined;
    return (this.project ??= this.list());
  }

  private stampOf(folder: string): string {
    return rulesStamp(folder) + schemesStamp(folder);
  }

  private list(): Project {
    this.names = new Map();
    this.stamps = new Map(this.roots.map((root) => [root, this.stampOf(root)]));
    return Project.open(this.roots, this.options, (folder, names) => {
      this.names.set(folder, relevant(folder, names));
      if (names.some((name) => [RULES_FILE, NOTES_TABLE, SETTINGS_FILE].includes(name)))
        this.stamps.set(folder, this.stampOf(folder));
    });
  }

  private async changedFolders(): Promise<string[]> {
    const [all, changed] = [[...this.names], [] as string[]];
    for (let i = 0; i < all.length; i += FOLDERS_AT_ONCE) {
      const looks = all.slice(i, i + FOLDERS_AT_ONCE).map(async ([folder, before]) => {
        const names = await readdir(folder).catch(() => []);
        if (difference(before, relevant(folder, names)).length > 0) changed.push(folder);
      });
      await Promise.all(looks);
    }
    return changed;
  }

  /** False if more has changed than the work on its notes, which needs a new listing. */
  private takeIn(folder: string): boolean {
    const before = this.names.get(folder);
    if (!before || !this.project) return true;
    const names = ifPossible(() => readdirSync(folder)) ?? [];
    const now = relevant(folder, names);
    const changed = difference(before, now);
    if (changed.length === 0) return true;
    const here = this.project.notes.filter((note) => note.folder === folder);
    if (here.length === 0 || !changed.every((name) => isWorkOn(here, name))) return false;
    this.project = this.project.withFiles(folder, names);
    this.names.set(folder, now);
    return true;
  }
}
