// Cohen's kappa of one attribute, over the entities that both annotators marked.
import { estimate, type Bootstrap, type Interval, type Tally } from './bootstrap';

/** What each annotator chose for one entity. An empty value is undecided. */
export type Rating = readonly [first: string, second: string];

export interface Kappa {
  /** The entities for which both chose a value, and those for which it is the same. */
  readonly compared: number;
  readonly agreed: number;
  /** Those for which either chose none. They count neither for nor against. */
  readonly undecided: number;
  /** Null if nothing was compared, or if both only ever chose one and the same value. */
  readonly kappa: number | null;
  readonly interval: Interval | null;
}

export interface Confusion {
  readonly values: readonly string[];
  /** A row for each value of the first annotator, and a column for each of the second's. */
  readonly counts: readonly (readonly number[])[];
}

const isDecided = ([first, second]: Rating): boolean => first !== '' && second !== '';
const valuesOf = (ratings: readonly Rating[]): string[] => [...new Set(ratings.flat())].sort();

/** The columns are `COMPARED`, `AGREED`, and then for each value how often the first and the second chose it. */
const [COMPARED, AGREED, MARGINS] = [0, 1, 2];

function kappaOfSums(sums: Float64Array): number | null {
  const n = sums[COMPARED];
  let chance = 0;
  for (let i = MARGINS; i < sums.length; i += 2) chance += sums[i] * sums[i + 1];
  return chance === n * n ? null : (n * sums[AGREED] - chance) / (n * n - chance);
}

export function kappaOf(byPatient: readonly (readonly Rating[])[], bootstrap: Bootstrap): Kappa {
  const all = byPatient.flat();
  const decided = all.filter(isDecided);
  const margins = new Map(valuesOf(decided).map((value, i) => [value, MARGINS + 2 * i]));
  const tallies = byPatient.map((ratings): Tally => {
    const tally = new Map<number, number>();
    const count = (column: number): void => void tally.set(column, (tally.get(column) ?? 0) + 1);
    for (const [first, second] of ratings.filter(isDecided)) {
      count(COMPARED);
      if (first === second) count(AGREED);
      count(margins.get(first) as number);
      count((margins.get(second) as number) + 1);
    }
    return [...tally];
  });
  const columns = MARGINS + 2 * margins.size;
  return {
    compared: decided.length,
    agreed: decided.filter(([first, second]) => first === second).length,
    undecided: all.length - decided.length,
    kappa: estimate(tallies, columns, kappaOfSums),
    interval: bootstrap.interval(tallies, columns, kappaOfSums),
  };
}

export function confusionOf(ratings: readonly Rating[]): Confusion {
  const decided = ratings.filter(isDecided);
  const values = valuesOf(decided);
  const counts = values.map(() => values.map(() => 0));
  for (const [first, second] of decided) counts[values.indexOf(first)][values.indexOf(second)]++;
  return { values, counts };
}
