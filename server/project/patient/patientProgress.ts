// How far a person has come with a patient's history. It follows from the files, so it needs no model.
import { historyOf } from '../../core/history/history';
import type { Terms } from '../../core/history/terms';
import type { Patient, Project } from '../project';
import { readPatient, type PatientRequest } from './readPatient';

export interface PatientProgress {
  readonly confirmed: number;
  /** The concepts that have no confirmed course, and a mention in a new sentence that nobody has decided. */
  readonly open: number;
}

export async function patientProgress(
  project: Project,
  patient: Patient,
  request: PatientRequest & { readonly terms: Terms },
): Promise<PatientProgress> {
  const { courses, leftOver } = historyOf(
    (await readPatient(project, patient, { ...request, readsUnbegun: true })).notes,
  );
  const confirmed = courses.filter(({ isConfirmed }) => isConfirmed);
  const settled = new Set(confirmed.flatMap(({ concept }) => [concept.name, ...concept.parts]));
  const open = [...leftOver, ...courses].map(({ concept }) => concept.name).filter((name) => !settled.has(name));
  return { confirmed: confirmed.length, open: new Set(open).size };
}
