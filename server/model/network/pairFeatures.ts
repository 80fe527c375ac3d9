// How far apart two entities are, as one-hot groups for the deeper pair head.
import { LINE_END } from '../../core/text/words';
import type { Window } from './windows';

/** For each count, the least value of each bucket after the first. */
const BUCKETS = {
  words: [1, 2, 3, 4, 6, 9, 13, 19, 28, 40],
  entities: [1, 2, 3, 5, 8],
  times: [1, 2],
  stops: [1, 2, 3],
  lineEnds: [1, 2],
  commas: [1, 2],
};

/** How many of the columns are 1. */
export const FEATURES_OF_PAIR: number = Object.keys(BUCKETS).length;
export const PAIR_FEATURES: number = Object.values(BUCKETS).reduce((total, edges) => total + edges.length + 1, 0);

/** The columns that are 1 for entities i < j. */
export function pairFeatures({ words, entities }: Pick<Window, 'words' | 'entities'>, i: number, j: number): number[] {
  const between = words.slice(entities[i].last + 1, entities[j].first);
  const counts: Record<keyof typeof BUCKETS, number> = {
    words: between.length,
    entities: j - i - 1,
    times: entities.slice(i + 1, j).filter(({ type }) => type !== 'EVENT').length,
    // A decimal point touches the digits after it.
    stops: between.filter(
      (word, n) => word.text === '.' && !/^\d/.test(between[n + 1]?.start === word.end ? between[n + 1].text : ''),
    ).length,
    lineEnds: between.filter(({ text }) => text === LINE_END).length,
    commas: between.filter(({ text }) => text === ',' || text === ';').length,
  };
  let base = 0;
  return Object.entries(BUCKETS).map(([name, edges]) => {
    const column = base + edges.filter((edge) => counts[name as keyof typeof BUCKETS] >= edge).length;
    base += edges.length + 1;
    return column;
  });
}
