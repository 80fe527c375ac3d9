// A listing that is kept up to date by looking again, since a network drive sends no word of a colleague's files.
// It compares names, as some drives keep no times for folders, and every save changes the time but no name.
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { parseFileName } from '../../core/anafora/names';
import { ifPossible } from '../../storage/retry';
import { listNotes } from '../files/listing';
import { projectSignature } from '../noteFacts';
import { labelsOf } from '../files/noteLabels';
import { NOTES_TABLE } from '../files/notesTable';
import { groupByReason, type PassedOverGroup } from '../files/passedOver';
import { RULES_FILE } from '../files/projectRules';
import { FolderIndex, type NoteTask } from '../files/tasks';
import { entryOf, type CorpusEntry } from './corpus';
import { LenientFacts } from '../lenientFacts';
import { begunPasses, noteStatus, problemsOf } from './noteStatus';

/** The annotator's keys are served between one batch of folders and the next. */
const FOLDERS_AT_ONCE = 32;
const MARKS = ['.noassign', '.nolimit'];
const NO_NEWS = /^\.|\.decisions\.jsonl|\.lock$|\.bak\d*$/;

export interface CorpusProgress {
  /** Another whenever anything else here is. */
  readonly edition: string;
  /** Whose `state` the entries give. */
  readonly annotator: string;
  readonly entries: readonly CorpusEntry[];
  readonly problems: readonly string[];
  readonly passedOver: readonly PassedOverGroup[];
}

function telling(names: readonly string[]): Set<string> {
  return new Set(names.filter((name) => MARKS.includes(name) || !NO_NEWS.test(name)));
}

function difference(a: ReadonlySet<string>, b: ReadonlySet<string>): string[] {
  return [...[...a].filter((name) => !b.has(name)), ...[...b].filter((name) => !a.has(name))];
}

/** One listing. It takes in changes to the work on its notes, and after any other change it is stale. */
class Snapshot {
  readonly folders: Map<string, ReadonlySet<string>> = new Map();
  progress: CorpusProgress;
  private readonly tasks: NoteTask[];
  private readonly begun: ReadonlySet<string>;
  private readonly facts: LenientFacts;
  private readonly signatures: ReadonlyMap<string, string>;

  constructor(roots: readonly string[], pass: string, annotator: string) {
    const { tasks, passedOver } = listNotes(roots, pass, (folder, names) => this.folders.set(folder, telling(names)));
    const projects = [...this.folders].filter(([, names]) => names.has(RULES_FILE) || names.has(NOTES_TABLE));
    const watched = [...roots, ...projects.map(([folder]) => folder)];
    this.signatures = new Map(watched.map((folder) => [folder, projectSignature(folder)]));
    [this.tasks, this.begun, this.facts] = [tasks, begunPasses(tasks), new LenientFacts(roots)];
    const entries = labelsOf(tasks, roots).map((label, i) => this.entryOf(tasks[i], label, annotator));
    const problems = problemsOf(tasks, this.facts);
    this.progress = { edition: randomUUID(), annotator, entries, problems, passedOver: groupByReason(passedOver) };
  }

  get hasOldRules(): boolean {
    return [...this.signatures].some(([folder, signature]) => projectSignature(folder) !== signature);
  }

  /** False if the change needs a new listing. */
  takeIn(folder: string): boolean {
    const before = this.folders.get(folder);
    if (!before) return true;
    let names: string[] = [];
    ifPossible(() => (names = readdirSync(folder)));
    const changed = difference(before, telling(names));
    if (changed.length === 0) return true;

    const here = this.tasks.filter((task) => task.folder === folder);
    if (here.length === 0 || !changed.every((name) => this.isWorkOn(here, name))) return false;
    const index = new FolderIndex(folder, names, here[0].scheme);
    const { annotator, entries } = this.progress;
    const renewed = entries.map((entry, i) =>
      this.tasks[i].folder === folder
        ? this.entryOf(index.noteTask(basename(entry.path)), entry.label, annotator)
        : entry,
    );
    this.folders.set(folder, telling(names));
    this.progress = { ...this.progress, edition: randomUUID(), entries: renewed };
    return true;
  }

  private isWorkOn(tasks: readonly NoteTask[], fileName: string): boolean {
    const file = parseFileName(fileName);
    if (!file) return MARKS.includes(fileName);
    const pass = tasks.find(({ name }) => name === file.task)?.scheme.passNamed(file.schema);
    return pass !== undefined && this.begun.has(pass.name);
  }

  private entryOf(task: NoteTask, label: string, annotator: string): CorpusEntry {
    return entryOf(task, noteStatus(task, label, this.begun, this.facts), annotator);
  }
}

async function changedAmong(folders: ReadonlyMap<string, ReadonlySet<string>>): Promise<string[]> {
  const [all, changed] = [[...folders], [] as string[]];
  for (let i = 0; i < all.length; i += FOLDERS_AT_ONCE) {
    const looks = all.slice(i, i + FOLDERS_AT_ONCE).map(async ([folder, before]) => {
      const names = await readdir(folder).catch(() => []);
      if (difference(before, telling(names)).length > 0) changed.push(folder);
    });
    await Promise.all(looks);
  }
  return changed;
}

export class WatchedCorpus {
  private snapshot?: Snapshot;

  constructor(
    private readonly roots: readonly string[],
    private readonly pass: string,
    private readonly annotator: string,
  ) {}

  /** Looks again at these folders, or else at all. */
  async look(folders?: readonly string[]): Promise<CorpusProgress> {
    const suspects = folders ?? (this.snapshot ? await changedAmong(this.snapshot.folders) : []);
    const { snapshot } = this;
    if (snapshot && (snapshot.hasOldRules || !suspects.every((folder) => snapshot.takeIn(folder))))
      this.snapshot = undefined;
    this.snapshot ??= new Snapshot(this.roots, this.pass, this.annotator);
    return this.snapshot.progress;
  }
}
