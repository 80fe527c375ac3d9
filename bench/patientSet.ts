// The synthetic patients of models/patients, as a project.
import Papa from 'papaparse';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { historyOf, type ReadNote } from '../server/core/history/history';
import type { LabelledNote } from '../server/model/network/targets';
import { INSTALL_ROOT } from '../server/model/runtime/install';
import type { Predictor } from '../server/model/runtime/predictor';
import { readMarkedNotes } from '../server/model/training/starterCorpus';
import { termsOf } from '../server/project/files/termsFile';
import { readPatient } from '../server/project/patient/readPatient';
import { Project } from '../server/project/project';
import { courseScores, matched } from './courseScores';
import { addGoldNote, addNote, scratchFolder, suggesterOf } from './workspace';

const CANCER_TERMS = join(INSTALL_ROOT, 'media', 'cancer-terms.csv');

export class PatientSet {
  readonly notes: readonly LabelledNote[];
  private readonly folder: string;

  constructor(private readonly name: 'test' | 'dev' | 'tuning' | 'held-out') {
    const folder = name === 'test' ? 'patients' : (`patients/${name}` as const);
    this.notes = readMarkedNotes(folder);
    this.folder = join(INSTALL_ROOT, 'models', folder);
  }

  table(name: 'notes' | 'terms' | 'courses' | 'triples'): Record<string, string>[] {
    const text = readFileSync(join(this.folder, `${name}.csv`), 'utf8');
    return Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;
  }

  /** With the notes' own labels as gold, or else raw. */
  project(withGold: boolean, notes: readonly LabelledNote[] = this.notes): Project {
    const folder = scratchFolder();
    for (const note of notes) (withGold ? addGoldNote : addNote)(folder, note);
    const isLabelled = this.name === 'test' || this.name === 'dev';
    cpSync(isLabelled ? join(this.folder, 'terms.csv') : CANCER_TERMS, join(folder, 'terms.csv'));
    cpSync(join(this.folder, 'notes.csv'), join(folder, 'notes.csv'));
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

  /** Of their courses, against the true ones. */
  async scores(notes: readonly LabelledNote[], predictor?: Predictor): Promise<ReturnType<typeof courseScores>> {
    const truth = this.table('courses');
    const patients = [...(await this.read(notes, predictor, true))];
    return courseScores(
      patients.map(([label, read]) =>
        matched(
          truth.filter(({ patient }) => patient === label),
          historyOf(read).courses,
        ),
      ),
    );
  }
}
