// One figure for each measure over all annotators, where each note may have other ones.
import { addTo } from '../base/collections';
import { matchedOf, rowsOf, type AttributeRow, type LinkRow, type NoteTally } from './agreement';
import { alphaOf, type Alpha, type Unit } from './alpha';
import type { Bootstrap, Interval } from './bootstrap';
import type { Counts } from './scoring';

/** A note has one for every two of its annotators. */
export interface PairTally {
  readonly annotators: readonly [string, string];
  readonly tally: NoteTally;
}

export interface Pooled {
  /** An item counts once for each colleague who did the same note. */
  readonly compared: number;
  readonly matched: number;
  readonly f1: number;
  readonly interval: Interval | null;
}

export interface OverallMeasures {
  readonly spans: readonly { readonly type: string; readonly exact: Pooled; readonly overlapping: Pooled }[];
  readonly attributes: readonly (Omit<AttributeRow, 'isChoice'> & Alpha)[];
  readonly links: readonly (LinkRow & Pooled)[];
}

/** Each of the two is the reference in turn, so that it does not matter whose name comes first. */
function bothWays({ reference, predicted, precisionCorrect, recallCorrect }: Counts): Counts {
  const [items, matched] = [reference + predicted, precisionCorrect + recallCorrect];
  return { reference: items, predicted: items, precisionCorrect: matched, recallCorrect: matched };
}

function unitsOf(note: readonly PairTally[], row: string): Unit[] {
  const byEntity = new Map<string, [annotator: string, value: string][]>();
  for (const { annotators, tally } of note) {
    for (const { key, rating } of tally.ratings.get(row) ?? [])
      for (const side of [0, 1]) addTo(byEntity, key, [annotators[side], rating[side]]);
  }
  return [...byEntity.values()].map((values) => [...new Map(values).values()].filter(Boolean));
}

/** `patients` has each one's notes. */
export function overallOf(
  patients: readonly (readonly (readonly PairTally[])[])[],
  bootstrap: Bootstrap,
): OverallMeasures {
  const tallies = patients.map((notes) => notes.flat().map(({ tally }) => tally));
  const all = tallies.flat();
  const pooled = (part: 'exact' | 'overlapping' | 'links', row: string): Pooled => {
    const counts = tallies.map((own) => own.flatMap((tally) => tally[part].get(row) ?? []).map(bothWays));
    const { first, firstMatched, f1, interval } = matchedOf(counts, bootstrap);
    return { compared: first, matched: firstMatched, f1, interval };
  };
  return {
    spans: rowsOf(all, 'exact').map((type) => ({
      type,
      exact: pooled('exact', type),
      overlapping: pooled('overlapping', type),
    })),
    attributes: rowsOf(all, 'ratings').map((row) => {
      const { type, property } = JSON.parse(row) as AttributeRow;
      const units = patients.map((notes) => notes.flatMap((note) => unitsOf(note, row)));
      return { type, property, ...alphaOf(units, bootstrap) };
    }),
    links: rowsOf(all, 'links')
      .map((row) => ({ ...(JSON.parse(row) as LinkRow), ...pooled('links', row) }))
      .filter(({ compared }) => compared > 0)
      .sort((a, b) => b.compared - a.compared),
  };
}
