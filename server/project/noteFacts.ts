// What a project's two files say of each note: whose it is, and how its dates are read.
import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { messageOf } from '../core/base/errors';
import { stampOf, unreadable } from '../storage/files';
import type { Dating } from '../core/time/reader';
import { isBlindPatient, isDoublePatient, patientOf } from '../model/training/split';
import { folderWith } from './files/ancestors';
import { NOTES_TABLE, NotesTable } from './files/notesTable';
import { readRules, RULES_FILE, type ProjectRules } from './files/projectRules';
import type { Task } from './files/tasks';

type Named = Pick<Task, 'name' | 'folder'>;

/** A failure is remembered too, so that a damaged table is not read again for each of its notes. */
function cached<T>(read: (folder: string | undefined) => T): (folder: string | undefined) => T {
  const outcomes = new Map<string | undefined, { value: T } | { error: unknown }>();
  const attempt = (folder: string | undefined): { value: T } | { error: unknown } => {
    try {
      return { value: read(folder) };
    } catch (error) {
      return { error };
    }
  };
  return (folder) => {
    const outcome = outcomes.get(folder) ?? attempt(folder);
    outcomes.set(folder, outcome);
    if ('error' in outcome) throw outcome.error;
    return outcome.value;
  };
}

/** Changes whenever the files that speak of this folder's notes do. */
export function projectSignature(folder: string): string {
  return [RULES_FILE, NOTES_TABLE].map((name) => stampOf(join(folderWith(name, folder) ?? folder, name))).join();
}

export class NoteFacts {
  private readonly roots = new Map<string, string | undefined>();
  private readonly rulesIn = cached(readRules);
  private readonly tables = cached((folder) => (folder === undefined ? undefined : this.tableIn(folder)));

  /** `asked` are the folders that the notes were listed from. */
  constructor(private readonly asked: readonly string[] = []) {}

  rulesOf({ folder }: Named): ProjectRules {
    return this.rulesIn(folderWith(RULES_FILE, folder, this.roots));
  }

  patientOf(task: Named): string {
    return this.tableOf(task)?.rowOf(task.name)?.patient ?? patientOf(task.name, this.rulesOf(task).patientPattern);
  }

  /** Whether `doubleShare` gives it two annotators. */
  isDouble(task: Named): boolean {
    const { doubleShare } = this.rulesOf(task);
    return doubleShare === 1 || isDoublePatient(this.patientOf(task), doubleShare);
  }

  /** Whether `blindShare` has it annotated without suggestions. */
  isBlind(task: Named): boolean {
    const { blindShare } = this.rulesOf(task);
    return blindShare > 0 && this.isDouble(task) && isBlindPatient(this.patientOf(task), blindShare);
  }

  /** A web address as it is, and a file by its path from the project's root. */
  guidelineOf(task: Named): string | undefined {
    const { guideline } = this.rulesOf(task);
    const root = folderWith(RULES_FILE, task.folder, this.roots);
    if (!guideline || !root) return undefined;
    return /^https?:\/\//i.test(guideline) ? guideline : resolve(root, guideline);
  }

  /** Never throws, since a note can be annotated without its dates. */
  datingOf(task: Named): Dating {
    let order: Dating['order'];
    try {
      order = this.rulesOf(task).dateOrder;
      const table = this.tableOf(task);
      return { order, tableDate: table?.rowOf(task.name)?.date, isTableDoubtful: !order && table?.hasDayFirstDate };
    } catch (error) {
      return { order, problem: messageOf(error) };
    }
  }

  private tableOf({ folder }: Named): NotesTable | undefined {
    return this.tables(folderWith(NOTES_TABLE, folder, this.roots));
  }

  /** A table of that name above the folders that were asked for may be about anything, and then does not count. */
  private tableIn(folder: string): NotesTable | undefined {
    const path = join(folder, NOTES_TABLE);
    const table = NotesTable.read(path);
    const isOurs =
      existsSync(join(folder, RULES_FILE)) || this.asked.some((root) => (folder + sep).startsWith(resolve(root) + sep));
    if (!table && isOurs) throw unreadable(path, 'its first row must name the columns note, patient and date');
    return table;
  }
}
