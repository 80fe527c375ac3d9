// Scores one timeline's triples against another's, by the rules of the ChemoTimelines shared task's scorer.
import { uniqueBy } from '../base/collections';
import { periodOf } from '../time/value';

export interface StatedTriple {
  readonly concept: string;
  readonly relation: string;
  /** In TimeML. */
  readonly date: string;
  readonly evidence: string;
}

/** By patient. */
export type Timelines = ReadonlyMap<string, readonly StatedTriple[]>;

export interface TripleScore {
  readonly reference: number;
  readonly predicted: number;
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  /** The mean of two means of the patients' F1: over all, and over those with a true triple. */
  readonly patientF1: number;
}

export interface Disagreement extends StatedTriple {
  readonly patient: string;
  readonly onlyIn: 'reference' | 'predicted';
  /** Whether it still counts as wrong when scored by month. */
  readonly byMonth: boolean;
}

interface Outcome {
  readonly right: number;
  readonly wrong: readonly StatedTriple[];
  readonly missed: readonly StatedTriple[];
}

const keyOf = ({ concept, relation, date }: StatedTriple): string => [concept, relation, date].join('\n');
const dayOf = ({ date }: StatedTriple): number => Number(periodOf(date)?.start);

function monthOf(triple: StatedTriple): StatedTriple {
  const isYear = /^\d{4}$/.test(triple.date);
  return { ...triple, date: isYear ? triple.date : (periodOf(triple.date)?.start.toFormat('yyyy-MM') ?? triple.date) };
}

/** Whether `others` has it in another relation, where one of the two is `contains-1`, or has a course around its month. */
function isNearlyIn(triple: StatedTriple, others: readonly StatedTriple[]): boolean {
  const own = others.filter(({ concept }) => concept === triple.concept);
  const isLoose = (other: StatedTriple): boolean =>
    monthOf(other).date === triple.date && [other, triple].some(({ relation }) => relation === 'contains-1');
  const daysOf = (wanted: string): number[] => own.filter(({ relation }) => relation === wanted).map(dayOf);
  const [first, last, day] = [Math.min(...daysOf('begins-on')), Math.max(...daysOf('ends-on')), dayOf(triple)];
  const isOnEdge =
    (triple.relation === 'ends-on' && day === first) || (triple.relation === 'begins-on' && day === last);
  return own.some(isLoose) || (first <= day && day <= last && !isOnEdge);
}

function compare(reference: readonly StatedTriple[], predicted: readonly StatedTriple[], byMonth: boolean): Outcome {
  const [wanted, found] = [reference, predicted].map((triples) =>
    uniqueBy(byMonth ? triples.map(monthOf) : triples, keyOf),
  );
  const lacking = (
    triples: readonly StatedTriple[],
    exact: readonly StatedTriple[],
    whole: readonly StatedTriple[],
  ): StatedTriple[] => {
    const keys = new Set(exact.map(keyOf));
    return triples.filter((triple) => !keys.has(keyOf(triple)) && !(byMonth && isNearlyIn(triple, whole)));
  };
  const wrong = lacking(found, wanted, reference);
  return { right: found.length - wrong.length, wrong, missed: lacking(wanted, found, predicted) };
}

/** A triple that has only the wrong relation is one mistake, so it counts as missed and not as wrong too. */
function scoreOf(outcomes: readonly Outcome[]): Pick<TripleScore, 'precision' | 'recall' | 'f1'> {
  const sum = (count: (outcome: Outcome) => number): number => outcomes.reduce((total, each) => total + count(each), 0);
  const [right, missed] = [sum((each) => each.right), sum((each) => each.missed.length)];
  const wrong = sum(
    (each) =>
      each.wrong.filter(
        ({ concept, date }) => !each.missed.some((other) => other.concept === concept && other.date === date),
      ).length,
  );
  if (right + wrong + missed === 0) return { precision: 1, recall: 1, f1: 1 };
  return {
    precision: right / (right + wrong) || 0,
    recall: right / (right + missed) || 0,
    f1: (2 * right) / (2 * right + wrong + missed),
  };
}

export function compareTimelines(
  reference: Timelines,
  predicted: Timelines,
): { strict: TripleScore; byMonth: TripleScore; disagreements: Disagreement[] } {
  const patients = [...new Set([...reference.keys(), ...predicted.keys()])];
  const [strict, relaxed] = [false, true].map((byMonth) =>
    patients.map((patient) => compare(reference.get(patient) ?? [], predicted.get(patient) ?? [], byMonth)),
  );
  const count = (timelines: Timelines): number =>
    [...timelines.values()].reduce((sum, triples) => sum + uniqueBy(triples, keyOf).length, 0);
  const scored = (outcomes: readonly Outcome[]): TripleScore => {
    const mean = (some: readonly Outcome[]): number =>
      some.reduce((sum, each) => sum + scoreOf([each]).f1, 0) / some.length;
    const withTruth = outcomes.filter((_, i) => reference.get(patients[i])?.length);
    const patientF1 = (mean(outcomes) + mean(withTruth.length > 0 ? withTruth : outcomes)) / 2;
    return { reference: count(reference), predicted: count(predicted), ...scoreOf(outcomes), patientF1 };
  };
  const disagreements = patients.flatMap((patient, i) =>
    (['missed', 'wrong'] as const).flatMap((side) =>
      strict[i][side].map((triple): Disagreement => {
        const byMonth = relaxed[i][side].some((other) => keyOf(other) === keyOf(monthOf(triple)));
        return { patient, onlyIn: side === 'missed' ? 'reference' : 'predicted', ...triple, byMonth };
      }),
    ),
  );
  return { strict: scored(strict), byMonth: scored(relaxed), disagreements };
}
