// Which notes a model may learn from.
import { isTestPatient } from '../model/training/split';
import { listNotes, type Listing } from './files/listing';
import { NoteFacts } from './noteFacts';
import { RULES_FILE } from './files/projectRules';
import type { NoteTask } from './files/tasks';

export type PatientTask = NoteTask & { readonly patient: string };

/** The notes that a model may learn from or be tuned on. `all` has the project's test patients too. */
export function listLearnable(
  folders: readonly string[],
  pass?: string,
): Listing<PatientTask> & { all: PatientTask[] } {
  const { tasks, passedOver } = listNotes(folders, pass);
  const facts = new NoteFacts(folders);
  const listing = { all: [] as PatientTask[], tasks: [] as PatientTask[], passedOver };
  for (const task of tasks) {
    const { testShare } = facts.rulesOf(task);
    const patient = facts.patientOf(task);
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
