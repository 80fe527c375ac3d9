// The notes under some folders, with what the project's files say of each. Every feature asks this, and lists nothing itself.
import { LRUCache } from 'lru-cache';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fold } from '../core/anafora/names';
import { peoplesItems } from '../core/annotation/annotations';
import { THYME } from '../core/annotation/schema';
import { NO_WORK, type Work } from '../core/annotation/work';
import { addTo } from '../core/base/collections';
import { naturally } from '../core/base/naturalOrder';
import { complaintOf, Refusal, unlessRefused } from '../core/base/refusal';
import { contextOf, type NoteContext } from '../core/editing/view';
import { LIMITS, readBytes } from '../storage/files';
import { folderWith } from './files/ancestors';
import { listTasks, type FolderListener, type Listing } from './files/listing';
import { describerOf, withoutPatient, type Note, type ProjectTask } from './files/note';
import { isWithin, labelsOf } from './files/noteLabels';
import type { NoteRow, NotesTable } from './files/notesTable';
import { passOver, type PassedOver } from './files/passedOver';
import { RULES_FILE } from './files/projectRules';
import { Schemes } from './files/projectScheme';
import { FolderIndex, hasNote, taskOfNote, type NoteTask, type Task, type TaskFile } from './files/tasks';
import { reasonToHide, type Viewable, type Viewer } from './visibility';
import { readAnnotated, type Annotated } from './work/annotated';
import { readNote, type NoteText } from './work/noteText';

export interface ProjectOptions {
  /** Chooses among a project's schemas and their passes. */
  readonly pass?: string;
  /** Of the notes whose decisions record none. */
  readonly encoding?: string;
  /** Is told what share of a loop over the notes is done. */
  readonly onProgress?: (done: number) => void;
}

export interface Patient {
  readonly label: string;
  readonly notes: readonly Note[];
}

/** A note with one of its files, or with none. */
export interface NoteWork<File = TaskFile | undefined> {
  readonly note: Note;
  readonly file: File;
  readonly text: string;
  /** All that the file has. */
  readonly stored: Work | Annotated;
  /** Without what an unfinished file has only by a copy from the pre-annotation. */
  readonly confirmed: Work;
  /** That of a pass with links, so that links can be suggested over an entity pass. */
  readonly context: NoteContext;
}

export interface EachOptions {
  readonly signal?: AbortSignal;
  readonly onFailure?: (failure: PassedOver) => void;
}

/** A loop over notes lets the annotator's keys be served this often. */
const TURN_MILLISECONDS = 30;

function byName(tasks: readonly Task[]): Map<string, NoteTask[]> {
  const names = new Map<string, NoteTask[]>();
  for (const task of tasks.filter(hasNote)) addTo(names, fold(task.name), task);
  return names;
}

/** For a project of one note, which the editor opens again at each edit. Listing the folder above it would be too slow. */
const namesUnder = new LRUCache<string, Map<string, NoteTask[]>>({
  max: 8,
  ttl: 30_000,
  memoMethod: (folder) => byName(listTasks([folder]).tasks),
});

function haveSameText(a: NoteTask, b: NoteTask): boolean {
  const [first, second] = [a, b].map(({ notePath }) => unlessRefused(() => readBytes(notePath, LIMITS.noteBytes)));
  return first !== undefined && second?.equals(first) === true;
}

function describe(
  { tasks }: Listing,
  paths: readonly string[],
  matched: Map<NotesTable, Set<NoteRow>> = new Map(),
): ProjectTask[] {
  const listed = byName(tasks);
  const namesakes = (task: Task, folder: string): Task[] => {
    const names = paths.some((path) => resolve(path) === folder) ? listed : namesUnder.memo(folder);
    const isOther = (other: NoteTask): boolean =>
      hasNote(task) && other.notePath !== task.notePath && isWithin(folder, other.folder) && !haveSameText(task, other);
    return names.get(fold(task.name))?.filter(isOther) ?? [];
  };
  const describeTask = describerOf(paths, namesakes, matched);
  const described = labelsOf(tasks, paths).map((label, i) => describeTask(tasks[i], label));
  const patients = new Set(described.map(({ patient }) => patient));
  return described.map((task) =>
    !task.patient && patients.has(task.label) ? { ...task, patientLabel: withoutPatient(task.label) } : task,
  );
}

export class Project {
  /** The tasks that have their text. */
  readonly notes: readonly Note[];
  private byPath?: Map<string, Note>;
  private byPatient?: Map<string, Note[]>;
  /** By the folder of their rules, the whole projects that these notes are only a part of. */
  private readonly wholes = new Map<string, Project>();

  private constructor(
    /** Each is a folder, a note or an Anafora file. */
    readonly paths: readonly string[],
    readonly options: ProjectOptions,
    /** Also annotations that come without their text, as THYME's public ones do. */
    readonly tasks: readonly ProjectTask[],
    /** The files, and rows of notes.csv, that belong to no task, each with the reason. */
    readonly otherFiles: readonly PassedOver[],
    private readonly tableProblems: readonly string[] = [],
  ) {
    this.notes = tasks.filter(hasNote);
  }

  /** Reads file names, chronolens.json and notes.csv, but no annotations. */
  static open(
    paths: readonly string[],
    { pass, encoding, onProgress }: ProjectOptions = {},
    onFolder?: FolderListener,
  ): Project {
    const listing = listTasks(paths, pass, onFolder);
    const matched = new Map<NotesTable, Set<NoteRow>>();
    const tasks = describe(listing, paths, matched);
    // A table above the folders that were asked for has rows for other notes too.
    const tables = [...matched].filter(([table]) => paths.some((path) => isWithin(path, table.path)));
    const passedOver = [...listing.passedOver, ...tables.flatMap(([table, rows]) => table.unmatched(rows))];
    const problems = tables.flatMap(([table]) => table.problems);
    return new Project(paths, { pass, encoding, onProgress }, tasks, passedOver, problems);
  }

  /** Takes this file for a note, whatever its name. It need not exist. */
  static ofNote(path: string, { pass, encoding }: ProjectOptions = {}): Project {
    const listing = { tasks: [taskOfNote(path, new Schemes(pass))], passedOver: [] };
    return new Project([path], { pass, encoding }, describe(listing, [path]), []);
  }

  /** All that is not among `notes`. */
  get passedOver(): PassedOver[] {
    const textless = this.tasks.filter((task) => !hasNote(task));
    return [...this.otherFiles, ...passOver(textless, 'An Anafora file is not a note, and its note is not beside it.')];
  }

  /** Why some of what is said of the notes may be wrong. */
  get problems(): string[] {
    // THYME's passes stand in for settings that cannot be read. A faulty schema alone changes no note's stage.
    const problems = this.notes.flatMap(({ scheme: { pass }, problem, doubt }) => [
      pass.schema === THYME && pass.problem,
      problem && `${problem} Until it is corrected, doubleShare is taken to be 1.`,
      doubt,
    ]);
    return [...new Set([...problems, ...this.tableProblems])].filter((problem) => typeof problem === 'string');
  }

  /** In the order of their labels. A note with no patient stands alone. */
  get patients(): Patient[] {
    return [...this.grouped()].map(([label, notes]) => ({ label, notes })).sort((a, b) => naturally(a.label, b.label));
  }

  noteAt(path: string): Note {
    const note = (this.byPath ??= new Map(this.notes.map((each) => [each.notePath, each]))).get(path);
    if (!note) throw new Refusal('The note is no longer there.', { file: path });
    return note;
  }

  patientOf({ notePath }: NoteTask): Patient {
    const label = this.notes.find((note) => note.notePath === notePath)?.patientLabel ?? '';
    return { label, notes: this.grouped().get(label) ?? [] };
  }

  /** After a change among the annotation files of one folder, which now holds these names. */
  withFiles(folder: string, names: readonly string[]): Project {
    let index: FolderIndex | undefined;
    const renew = (task: ProjectTask): ProjectTask =>
      task.folder === folder
        ? { ...task, ...(index ??= new FolderIndex(folder, names, task.scheme)).task(task.name) }
        : task;
    return new Project(this.paths, this.options, this.tasks.map(renew), this.otherFiles, this.tableProblems);
  }

  /** Refuses a pass that was asked for by name, and that no note has. */
  requirePass(): void {
    const { pass } = this.options;
    const names = [...new Set(this.tasks.flatMap(({ scheme }) => scheme.names))];
    if (pass && names.length > 0 && !names.map(fold).includes(fold(pass)))
      throw new Refusal(`There is no pass ${pass} in ${this.paths.join(', ')}. Its passes are ${names.join(', ')}.`);
  }

  text(note: NoteTask, annotator?: string): NoteText {
    return readNote(note, this.options.encoding ?? 'utf-8', annotator);
  }

  /** `fileFor` says which file counts for a purpose. It refuses one whose offsets were counted in another text. */
  read<File extends TaskFile | undefined>(note: Note, file: File): NoteWork<File> {
    const { text } = this.text(note, file?.annotator);
    const stored = file ? readAnnotated(note, file, text) : NO_WORK;
    const annotations = file?.progress === 'completed' ? stored.annotations : peoplesItems(stored.annotations);
    const context = contextOf(text, file?.pass.withLinks ? file.pass : note.scheme.pass, note.dating);
    return { note, file, text, stored, confirmed: { annotations, decisions: stored.decisions }, context };
  }

  maySee(viewer: Viewer, task: ProjectTask, what: Viewable, file?: TaskFile): boolean {
    return this.whyHidden(viewer, task, what, file) === undefined;
  }

  whyHidden(viewer: Viewer, task: ProjectTask, what: Viewable, file?: TaskFile): string | undefined {
    return reasonToHide(viewer, task, what, file, () =>
      task.patient === undefined ? [] : (this.wholeOf(task).grouped().get(task.patient) ?? []),
    );
  }

  /** A task that fails does not stop the others. Returns those that did, each with its cause. */
  async each<T extends ProjectTask>(
    tasks: readonly T[],
    job: (task: T) => unknown,
    { signal, onFailure }: EachOptions = {},
  ): Promise<PassedOver[]> {
    const failures: PassedOver[] = [];
    let turn = performance.now();
    for (const [i, task] of tasks.entries()) {
      this.options.onProgress?.(i / tasks.length);
      if (signal?.aborted) break;
      try {
        await job(task);
      } catch (error) {
        const failure = { name: task.label, reason: complaintOf(error).message };
        failures.push(failure);
        onFailure?.(failure);
      }
      if (performance.now() - turn > TURN_MILLISECONDS) turn = await setImmediate().then(() => performance.now());
    }
    return failures;
  }

  private grouped(): Map<string, Note[]> {
    if (this.byPatient) return this.byPatient;
    this.byPatient = new Map();
    for (const note of this.notes) addTo(this.byPatient, note.patientLabel, note);
    return this.byPatient;
  }

  private wholeOf({ folder }: Task): Project {
    const root = folderWith(RULES_FILE, folder);
    if (!root || this.paths.some((path) => isWithin(path, root))) return this;
    if (!this.wholes.has(root)) this.wholes.set(root, Project.open([root], this.options));
    return this.wholes.get(root) as Project;
  }
}
