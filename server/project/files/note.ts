// A task with what its project's two files say of it: whose it is, who annotates it how, and how its dates are read.
import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import type { Dating } from '../../core/time/reader';
import { isInShare, splitKeyOf, type Share } from '../../model/training/split';
import { stampOf, unreadable } from '../../storage/files';
import { folderWith } from './ancestors';
import { NOTES_TABLE, NotesTable, type NoteRow, type RowMatch } from './notesTable';
import { readRules, RULES_FILE, type ProjectRules } from './projectRules';
import type { NoteTask, Task } from './tasks';

export interface ProjectTask extends Task {
  /** Its name, or its path where another note has that name too. */
  readonly label: string;
  /** Missing unless notes.csv or the pattern says whose it is. */
  readonly patient?: string;
  /** The patient in tables and lists. A note with no patient has a label that no patient and no other note has. */
  readonly patientLabel: string;
  /** What its shares are drawn by. Notes that may be one patient's have the same, so that no split parts them. */
  readonly splitKey: string;
  /** By `doubleShare`, `blindShare` and `testShare`. Each is true while it cannot be known. */
  readonly isDouble: boolean;
  readonly isBlind: boolean;
  readonly isTest: boolean;
  readonly dating: Dating;
  /** A web address, or the path of a file. */
  readonly guideline?: string;
  /** Why the project's files cannot be read. */
  readonly problem?: string;
  /** Why the row of notes.csv that has its name does not count. */
  readonly doubt?: string;
}

export type Note = ProjectTask & NoteTask;

/** THYME's names start with the patient, as in `ID004_clinic_010`. */
const THYME_PATIENT = /^(ID\d+)_[a-z]+_/i;

/** Changes whenever the files that speak of this folder's notes do. */
export function rulesStamp(folder: string): string {
  return [RULES_FILE, NOTES_TABLE].map((name) => stampOf(join(folderWith(name, folder) ?? folder, name))).join();
}

/** For what cannot be done without knowing the note's patient and its shares. */
export function requireRules({ problem }: ProjectTask): void {
  if (problem) throw new Refusal(problem);
}

/** Reads the file of each folder once, and gives a refusal in place of throwing it. */
function readingOnce<T>(read: (folder: string | undefined) => T): (folder: string | undefined) => T | Refusal {
  const results = new Map<string | undefined, T | Refusal>();
  return (folder) => {
    try {
      if (!results.has(folder)) results.set(folder, read(folder));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      results.set(folder, error);
    }
    return results.get(folder) as T | Refusal;
  };
}

/** A table of that name above the folders that were asked for may be about anything, and then does not count. */
function readTable(folder: string | undefined, asked: readonly string[]): NotesTable | undefined {
  if (folder === undefined) return undefined;
  const path = join(folder, NOTES_TABLE);
  const table = NotesTable.read(path);
  const isOurs =
    existsSync(join(folder, RULES_FILE)) || asked.some((root) => (folder + sep).startsWith(resolve(root) + sep));
  if (!table && isOurs) throw unreadable(path, 'its first row must name the columns note, patient and date');
  return table;
}

/** `splitKey` is missing while the table cannot be read. */
function sharesOf(rules: ProjectRules | undefined, splitKey?: string): Pick<Note, 'isDouble' | 'isBlind' | 'isTest'> {
  const isIn = (name: Share): boolean => {
    const share = rules?.[`${name}Share`] ?? 1;
    return share > 0 && (share === 1 || splitKey === undefined || isInShare(name, splitKey, share));
  };
  return { isDouble: isIn('double'), isBlind: isIn('double') && isIn('blind'), isTest: isIn('test') };
}

/**
 * `asked` are the paths that the tasks were listed from. `namesakes` gives the other notes of a task's name under a
 * folder, which a row of notes.csv might mean. `matched` gathers the rows of each table that fit a task.
 */
export function describerOf(
  asked: readonly string[],
  namesakes: (task: Task, folder: string) => Task[],
  matched: Map<NotesTable, Set<NoteRow>>,
): <T extends Task>(task: T, label: string) => T & ProjectTask {
  const roots = new Map<string, string | undefined>();
  const [rulesIn, tableIn] = [readingOnce(readRules), readingOnce((folder) => readTable(folder, asked))];
  return (task, label) => {
    const [root, tableFolder] = [RULES_FILE, NOTES_TABLE].map((name) => folderWith(name, task.folder, roots));
    const [rulesRead, tableRead] = [rulesIn(root), tableIn(tableFolder)];
    const problem = [rulesRead, tableRead].find((each) => each instanceof Refusal)?.message.replace(/\s*\n\s*/g, ' ');
    const rules = rulesRead instanceof Refusal ? undefined : rulesRead;
    const table = tableRead instanceof Refusal ? undefined : tableRead;
    const { row, doubt }: RowMatch =
      table?.match(task, (name) => namesakes({ ...task, name }, tableFolder as string)) ?? {};
    if (table && !matched.has(table)) matched.set(table, new Set());
    if (table && row) matched.get(table)?.add(row);

    const { patientPattern, dateOrder: order, guideline } = rules ?? {};
    const named = new RegExp(patientPattern ?? THYME_PATIENT).exec(task.name)?.[1] || undefined;
    const patient = doubt ? undefined : (row?.patient ?? (problem ? undefined : named));
    const splitKey = row?.patient ?? splitKeyOf(task.name, patientPattern);
    return {
      ...task,
      label,
      patient,
      patientLabel: patient ?? (table?.patients.has(label) ? withoutPatient(label) : label),
      splitKey,
      ...sharesOf(rules, problem ? undefined : splitKey),
      dating:
        problem || doubt
          ? { order, problem: problem ?? doubt }
          : { order, tableDate: row?.date, isTableDoubtful: !order && table?.hasDayFirstDate },
      guideline: guideline ? (/^https?:\/\//i.test(guideline) ? guideline : resolve(root ?? '', guideline)) : undefined,
      problem,
      doubt,
    };
  };
}

/** For a note whose label is also some patient's id. */
export function withoutPatient(label: string): string {
  return `${label} (no patient)`;
}
