// Krippendorff's alpha for nominal values, as in his "Computing Krippendorff's Alpha-Reliability" (2011).
import { estimate, type Bootstrap, type Interval, type Tally } from './bootstrap';

/** The values that any number of annotators chose for one entity. */
export type Unit = readonly string[];

export interface Alpha {
  /** The entities for which two or more chose a value, and those for which they all chose the same. */
  readonly compared: number;
  readonly agreed: number;
  /** Null if nothing was compared, or if only one value was ever chosen. */
  readonly alpha: number | null;
  readonly interval: Interval | null;
}

/** The columns are the sum of the coincidence matrix's diagonal, and then for each value how often it was chosen. */
const [DIAGONAL, MARGINS] = [0, 1];

function alphaOfSums(sums: Float64Array): number | null {
  let [n, squares] = [0, 0];
  for (let i = MARGINS; i < sums.length; i++) [n, squares] = [n + sums[i], squares + sums[i] ** 2];
  return squares === n * n ? null : 1 - ((n - 1) * (n - sums[DIAGONAL])) / (n * n - squares);
}

export function alphaOf(byPatient: readonly (readonly Unit[])[], bootstrap: Bootstrap): Alpha {
  const pairable = byPatient.map((units) => units.filter(({ length }) => length > 1));
  const all = pairable.flat();
  const margins = new Map([...new Set(all.flat())].map((value, i) => [value, MARGINS + i]));
  const tallies = pairable.map((units): Tally => {
    const tally = new Map<number, number>();
    const add = (column: number, count: number): void => void tally.set(column, (tally.get(column) ?? 0) + count);
    for (const unit of units) {
      for (const value of unit) {
        add(margins.get(value) as number, 1);
        add(DIAGONAL, (unit.filter((other) => other === value).length - 1) / (unit.length - 1));
      }
    }
    return [...tally];
  });
  const columns = MARGINS + margins.size;
  return {
    compared: all.length,
    agreed: all.filter((unit) => new Set(unit).size === 1).length,
    alpha: estimate(tallies, columns, alphaOfSums),
    interval: bootstrap.interval(tallies, columns, alphaOfSums),
  };
}
