// Takes measures over blind notes, over assisted ones, and over all, each with intervals by patient.
import { addTo } from '../../core/base/collections';
import { Bootstrap, CONFIDENCE, RESAMPLES } from '../../core/scoring/bootstrap';
import { Random } from '../../model/network/random';
import type { ProjectTask } from '../files/note';
import { CONDITIONS, type Condition } from './condition';

export interface Tallied<T> {
  readonly task: ProjectTask;
  readonly condition: Condition;
  readonly tally: T;
}

export interface Group {
  readonly condition: Condition | 'all';
  readonly notes: number;
  readonly patients: number;
}

export interface Grouped<Measures> {
  /** One for each condition that has notes, and then one of all the notes. */
  readonly groups: readonly (Group & Measures)[];
  readonly bootstrap: { readonly resamples: number; readonly confidence: number; readonly seed: number };
  /** What a reader of the figures must know. */
  readonly remarks: readonly string[];
}

const FEW_PATIENTS = 10;

export function measureGroups<T, Measures>(
  notes: readonly Tallied<T>[],
  measuresOf: (patients: readonly (readonly T[])[], bootstrap: Bootstrap) => Measures,
  seed: number,
): Grouped<Measures> {
  const unknownPatients = notes.find(({ task }) => task.problem)?.task.problem;
  const measure = (condition: Group['condition']): Group & Measures => {
    const byPatient = new Map<string, T[]>();
    for (const note of notes)
      if (condition === 'all' || note.condition === condition) addTo(byPatient, note.task.patientLabel, note.tally);
    // In the order of their ids, so that moving notes between folders changes no interval.
    const patients = [...byPatient].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, own]) => own);
    const random = new Random(seed);
    const bootstrap = new Bootstrap(unknownPatients ? 0 : patients.length, (limit) => random.below(limit));
    return { condition, notes: patients.flat().length, patients: patients.length, ...measuresOf(patients, bootstrap) };
  };
  const parts = CONDITIONS.filter((condition) => notes.some((note) => note.condition === condition)).map(measure);
  const few = `An interval from fewer than ${FEW_PATIENTS} patients is too narrow, and one patient gives none.`;
  const remark = unknownPatients
    ? `There are no intervals, since the patients are not known. ${unknownPatients}`
    : parts.some(({ patients }) => patients < FEW_PATIENTS) && few;
  return {
    groups: [...parts, parts.length === 1 ? { ...parts[0], condition: 'all' } : measure('all')],
    bootstrap: { resamples: RESAMPLES, confidence: CONFIDENCE, seed },
    remarks: remark ? [remark] : [],
  };
}
