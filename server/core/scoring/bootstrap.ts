// Percentile intervals. Patients are resampled whole, since one patient's notes and items are not independent.

export const RESAMPLES = 2000;
export const CONFIDENCE = 0.95;

export type Interval = readonly [low: number, high: number];

/** One patient's counts, as pairs of a column and what it gains. A column may come more than once. */
export type Tally = readonly (readonly [column: number, count: number])[];

/** Null where the sums leave it undefined. */
export type Statistic = (sums: Float64Array) => number | null;

export function estimate(tallies: readonly Tally[], columns: number, statistic: Statistic): number | null {
  const sums = new Float64Array(columns);
  for (const tally of tallies) for (const [column, count] of tally) sums[column] += count;
  return statistic(sums);
}

/** Between the two nearest values, as NumPy's is. */
function quantile(sorted: readonly number[], share: number): number {
  const position = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return below + (above - below) * (position % 1);
}

/** Every measure gets the same resamples. */
export class Bootstrap {
  /** For each resample, how often each patient was drawn. */
  private readonly draws: Uint16Array[];

  /** `below` gives a random whole number under its limit. A single patient gives no interval. */
  constructor(patients: number, below: (limit: number) => number) {
    this.draws = Array.from({ length: patients > 1 ? RESAMPLES : 0 }, () => {
      const times = new Uint16Array(patients);
      for (let i = 0; i < patients; i++) times[below(patients)]++;
      return times;
    });
  }

  /** `tallies` has one for each patient. Resamples in which the statistic is undefined are left out. */
  interval(tallies: readonly Tally[], columns: number, statistic: Statistic): Interval | null {
    const cells = tallies.flatMap((tally, patient) =>
      tally.flatMap(([column, count]) => (count === 0 ? [] : [patient, column, count])),
    );
    const sums = new Float64Array(columns);
    const values = this.draws.flatMap((times) => {
      sums.fill(0);
      for (let i = 0; i < cells.length; i += 3) sums[cells[i + 1]] += times[cells[i]] * cells[i + 2];
      return statistic(sums) ?? [];
    });
    if (values.length === 0) return null;
    values.sort((a, b) => a - b);
    return [quantile(values, (1 - CONFIDENCE) / 2), quantile(values, (1 + CONFIDENCE) / 2)];
  }
}
