// Turns windows into the graph's inputs. Shapes are named as in encoder.ts and heads.ts.
import { zeros, type Tensor, type Tensors } from '../graph/graph';
import type { ModelConfig } from './config';
import { SIDES } from './encoder';
import { PAIR_FEATURES, pairFeatures } from './pairFeatures';
import { SHAPES } from './shapes';
import type { Tokenizer } from './tokenizer';
import { pairsOf, tokenCount, type PlacedEntity, type Window } from './windows';

export interface Batch {
  /** [B, T] token ids, with −1 for padding. */
  readonly ids: Int32Array;
  /** Every input but `words`. */
  readonly inputs: Tensors;
  readonly sizes: { readonly B: number; readonly T: number; readonly E: number; readonly P: number };
}

/** The token at which each word starts, followed by the position of [SEP]. */
export function wordStarts({ words }: Window): number[] {
  const starts = [1];
  for (const { pieces } of words) starts.push(starts[starts.length - 1] + pieces.length);
  return starts;
}

/** 0 inside the entity, 1 to k on its left, k+1 to 2k on its right. */
function bucket(word: number, { first, last }: PlacedEntity, k: number): number {
  if (word < first) return Math.min(first - word, k);
  return word > last ? k + Math.min(word - last, k) : 0;
}

/** Fills one window's [T, T, R] one-hot distances. [SEP] counts as the word after the last. */
function markDistances(into: Float32Array, window: Window, T: number, k: number): void {
  const wordOf = [-1, ...window.words.flatMap(({ pieces }, word) => pieces.map(() => word)), window.words.length];
  const entityOf = wordOf.map((word) => window.entities.find(({ first, last }) => first <= word && word <= last));
  for (let i = 1; i < wordOf.length; i++) {
    for (let j = 1; j < wordOf.length; j++) {
      const entity = entityOf[i] ?? entityOf[j];
      if (entity) into[(i * T + j) * (2 * k + 1) + bucket(wordOf[entityOf[i] ? j : i], entity, k)] = 1;
    }
  }
}

export function makeBatch(
  windows: readonly Window[],
  tokenizer: Tokenizer,
  { encoder, architecture, labels }: ModelConfig,
): Batch {
  const most = (count: (window: Window) => number): number => Math.max(1, ...windows.map(count));
  const [B, T, E] = [windows.length, most(tokenCount), most(({ entities }) => entities.length)];
  const P = Math.max(1, (E * (E - 1)) / 2);
  const [k, types] = [architecture.maxDistance, labels.entityTypes.length];
  const ids = new Int32Array(B * T).fill(-1);
  const inputs = {
    padding: zeros(B, 1, 1, T),
    positions: zeros(T, encoder.max_position_embeddings),
    segment: zeros(1, encoder.type_vocab_size),
    shapes: zeros(B, T, SHAPES),
    entityTypes: zeros(B, T, types),
    dateSides: zeros(B, T, SIDES),
    distances: zeros(B, T, T, 2 * k + 1),
    poolWindow: zeros(B, 1, T),
    poolEntity: zeros(B, E, T),
    poolFirst: zeros(B, P, T),
    poolSecond: zeros(B, P, T),
    poolBetween: zeros(B, P, T),
    pairFeatures: zeros(B, P, PAIR_FEATURES),
  };
  inputs.segment.data[0] = 1;
  for (let t = 0; t < T; t++) inputs.positions.data[t * encoder.max_position_embeddings + t] = 1;
  const mean = (pool: Tensor, row: number, [from, to]: readonly number[]): void => {
    if (from < to) pool.data.fill(1 / (to - from), row * T + from, row * T + to);
  };

  const mark = ({ dims, data }: Tensor, b: number, [from, to]: readonly number[], column: number): void => {
    for (let t = from; column >= 0 && t < to; t++) data[(b * T + t) * dims[2] + column] = 1;
  };

  windows.forEach((window, b) => {
    const tokens = [tokenizer.cls, ...window.words.flatMap(({ pieces }) => pieces), tokenizer.sep];
    ids.set(tokens, b * T);
    inputs.padding.data.fill(-1e4, b * T + tokens.length, (b + 1) * T);
    mean(inputs.poolWindow, b, [0, architecture.context === 'cls' ? 1 : tokens.length]);
    const starts = wordStarts(window);
    window.words.forEach(({ shape }, word) => mark(inputs.shapes, b, [starts[word], starts[word + 1]], shape));
    if (window.entities.length === 0) return;

    const ranges = window.entities.map(({ first, last }) => [starts[first], starts[last + 1]]);
    window.entities.forEach(({ type, side }, e) => {
      mean(inputs.poolEntity, b * E + e, ranges[e]);
      mark(inputs.entityTypes, b, ranges[e], labels.entityTypes.indexOf(type));
      if (side !== undefined) mark(inputs.dateSides, b, ranges[e], side + 1);
    });
    pairsOf(window).forEach(([i, j], p) => {
      const row = b * P + p;
      mean(inputs.poolFirst, row, ranges[i]);
      mean(inputs.poolSecond, row, ranges[j]);
      mean(inputs.poolBetween, row, [ranges[i][1], ranges[j][0]]);
      for (const column of pairFeatures(window, i, j)) inputs.pairFeatures.data[row * PAIR_FEATURES + column] = 1;
    });
    if (k > 0) markDistances(inputs.distances.data.subarray(b * T * T * (2 * k + 1)), window, T, k);
  });
  return { ids, inputs, sizes: { B, T, E, P } };
}

/** Rows of an embedding table, as a tensor of `dims` plus the table's width. Id −1 gives zeros. */
export function lookUpRows(table: Tensor, ids: ArrayLike<number>, dims: readonly number[]): Tensor {
  const width = table.dims[1];
  const rows = zeros(...dims, width);
  for (let i = 0; i < ids.length; i++) {
    if (ids[i] >= 0) rows.data.set(table.data.subarray(ids[i] * width, (ids[i] + 1) * width), i * width);
  }
  return rows;
}

/** Groups items of like length, so that little of a batch is padding. */
export function groupByLength<T>(items: readonly T[], lengthOf: (item: T) => number, maxTokens: number): T[][] {
  const groups: T[][] = [];
  for (const { item, length } of items
    .map((each) => ({ item: each, length: lengthOf(each) }))
    .sort((a, b) => a.length - b.length)) {
    const last = groups.at(-1);
    if (last && (last.length + 1) * length <= maxTokens) last.push(item);
    else groups.push([item]);
  }
  return groups;
}
