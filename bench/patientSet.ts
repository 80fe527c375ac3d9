// The synthetic patients of models/patients, as a project.
import Papa from 'papaparse';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ReadNote } from '../server/core/history/history';
import type { LabelledNote } from '../server/model/network/targets';
import { INSTALL_ROOT } from '../server/model/runtime/install';
import type { Predictor } from '../server/model/runtime/predictor';
import { readMarkedNotes } from '../server/model/training/starterCorpus';
import { termsOf } from '../server/project/files/termsFile';
import { readPatient } from '../server/project/patient/readPatient';
import { Project } from '../server/project/project';
import { addGoldNote, addNote, scratchFolder, suggesterOf } from './workspace';

export class PatientSet {
  readonly notes: readonly LabelledNote[];
  private readonly folder: string;

  constructor(isDev: boolean) {
    this.notes = readMarkedNotes(isDev ? 'patients/dev' : 'patients');
    this.folder = join(INSTALL_ROOT, 'models', 'patients', isDev ? 'dev' : '');
  }

  table(name: 'notes' | 'terms' | 'courses' | 'triples'): Record<string, string>[] {
    const text = readFileSync(join(this.folder, `${name}.csv`), 'utf8');
    return Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;
  }

  /** With the notes' own labels as gold, or else raw. */
  project(withGold: boolean, notes: readonly LabelledNote[] = this.notes): Project {
    const folder = scratchFolder();
    for (const note of notes) (withGold ? addGoldNote : addNote)(folder, note);
    for (const name of ['notes.csv', 'terms.csv']) cpSync(join(this.folder, name), join(folder, name));
    return Project.open([folder]);
  }

  /** By patient. With no predictor, from the notes' own labels. */
  async read(
    notes: readonly LabelledNote[],
    predictor: Predictor | undefined,
    withTerms: boolean,
  ): Promise<Map<string, ReadNote[]>> {
    const project = this.project(!predictor, notes);
    const terms = withTerms ? termsOf(project.paths[0]) : undefined;
    const request = { annotators: [], terms, suggester: predictor && suggesterOf({ predictor }) };
    const read = new Map<string, ReadNote[]>();
    for (const patient of project.patients)
      read.set(patient.label, (await readPatient(project, patient, request)).notes);
    return read;
  }
}
