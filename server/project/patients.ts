// Whose each note is, and which notes a model may learn from.
import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { unreadable } from '../storage/files';
import { isTestPatient, patientOf } from '../training/split';
import { folderWith } from './ancestors';
import { listNotes, type Listing } from './listing';
import { NOTES_TABLE, NotesTable } from './notesTable';
import { readRules, RULES_FILE } from './projectRules';
import type { NoteTask } from './tasks';

export type PatientTask = NoteTask & { readonly patient: string };

function cached<T>(read: (folder: string | undefined) => T): (folder: string | undefined) => T {
  const values = new Map<string | undefined, T>();
  return (folder) => {
    if (!values.has(folder)) values.set(folder, read(folder));
    return values.get(folder) as T;
  };
}

/** A table of that name above the folders that were asked for may be about anything, and then does not count. */
function tableIn(folder: string, asked: readonly string[]): NotesTable | undefined {
  const path = join(folder, NOTES_TABLE);
  const table = NotesTable.read(path);
  const isOurs =
    existsSync(join(folder, RULES_FILE)) || asked.some((root) => (folder + sep).startsWith(resolve(root) + sep));
  if (!table && isOurs) throw unreadable(path, 'its first row must name the columns note, patient and date');
  return table;
}

/** The notes that a model may learn from or be tuned on. `all` has the project's test patients too. */
export function listLearnable(
  folders: readonly string[],
  pass?: string,
): Listing<PatientTask> & { all: PatientTask[] } {
  const { tasks, passedOver } = listNotes(folders, pass);
  const rulesIn = cached(readRules);
  const tables = cached((folder) => (folder === undefined ? undefined : tableIn(folder, folders)));
  const listing = { all: [] as PatientTask[], tasks: [] as PatientTask[], passedOver };
  for (const task of tasks) {
    const { patientPattern, testShare } = rulesIn(folderWith(RULES_FILE, task.folder));
    const patient =
      tables(folderWith(NOTES_TABLE, task.folder))?.rowOf(task.name)?.patient ?? patientOf(task.name, patientPattern);
    const withPatient = { ...task, patient };
    listing.all.push(withPatient);
    if (isTestPatient(patient, testShare))
      passedOver.push({
        name: task.name,
        reason: `The testShare of ${RULES_FILE} keeps that patient from every model.`,
      });
    else listing.tasks.push(withPatient);
  }
  return listing;
}
