// How far apart two entities are, as one-hot groups for the deeper pair head.
import { LINE_END } from '../../core/text/words';
import type { EncodedWord, Window } from './windows';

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

type Counted = Record<'stops' | 'lineEnds' | 'commas', number[]>;

/** By a window's words, since a long window has thousands of pairs. */
const counted = new WeakMap<readonly EncodedWord[], Counted>();

/** How many of each lie before each word. */
function countsBefore(words: readonly EncodedWord[]): Counted {
  const running = (counts: (word: EncodedWord, next?: EncodedWord) => boolean): number[] => {
    const sums = [0];
    words.forEach((word, i) => sums.push(sums[i] + Number(counts(word, words[i + 1]))));
    return sums;
  };
  const counts = counted.get(words) ?? {
    // A decimal point touches the digits after it.
    stops: running(({ text, end }, next) => text === '.' && !(next?.start === end && /^\d/.test(next.text))),
    lineEnds: running(({ text }) => text === LINE_END),
    commas: running(({ text }) => text === ',' || text === ';'),
  };
  counted.set(words, counts);
  return counts;
}

const EDGES = Object.values(BUCKETS);

/** The columns that are 1 for entities i < j. */
export function pairFeatures({ words, entities }: Pick<Window, 'words' | 'entities'>, i: number, j: number): number[] {
  const to = entities[j].first;
  const from = Math.min(entities[i].last + 1, to);
  const { stops, lineEnds, commas } = countsBefore(words);
  let times = 0;
  for (let e = i + 1; e < j; e++) times += Number(entities[e].type !== 'EVENT');
  const counts = [to - from, j - i - 1, times, ...[stops, lineEnds, commas].map((sums) => sums[to] - sums[from])];
  let base = 0;
  return EDGES.map((edges, group) => {
    const next = edges.findIndex((edge) => counts[group] < edge);
    const column = base + (next < 0 ? edges.length : next);
    base += edges.length + 1;
    return column;
  });
}
