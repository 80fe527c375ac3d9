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

/** For each count, the column of each of its values, up to the first of the last bucket. */
const [WORDS, ENTITIES, TIMES, STOPS, LINE_ENDS, COMMAS] = Object.values(BUCKETS).map((edges, group, all) => {
  const base = all.slice(0, group).reduce((total, { length }) => total + length + 1, 0);
  return Array.from(
    { length: Math.max(...edges) + 1 },
    (_, count) => base + edges.filter((edge) => edge <= count).length,
  );
});

function columnOf(columns: readonly number[], count: number): number {
  return columns[Math.min(count, columns.length - 1)];
}

/** The columns that are 1 for entities i < j. */
export function pairFeatures({ words, entities }: Pick<Window, 'words' | 'entities'>, i: number, j: number): number[] {
  const to = entities[j].first;
  const from = Math.min(entities[i].last + 1, to);
  const { stops, lineEnds, commas } = countsBefore(words);
  let times = 0;
  for (let e = i + 1; e < j && times < TIMES.length; e++) times += Number(entities[e].type !== 'EVENT');
  return [
    columnOf(WORDS, to - from),
    columnOf(ENTITIES, j - i - 1),
    columnOf(TIMES, times),
    columnOf(STOPS, stops[to] - stops[from]),
    columnOf(LINE_ENDS, lineEnds[to] - lineEnds[from]),
    columnOf(COMMAS, commas[to] - commas[from]),
  ];
}
