// Turns windows into the graph's inputs. Shapes are named as in encoder.ts and heads.ts.
import { zeros, type Feeds, type Tensor } from '../graph/graph';
import type { ModelConfig } from './config';
import { INDEX_INPUTS, makeIndices, nones, SIDES, type Sizes } from './indices';
import { PAIR_FEATURES, pairFeatures } from './pairFeatures';
import { SHAPES } from './shapes';
import type { Tokenizer } from './tokenizer';
import { distanceBucket, entityOfTokens, pairsOf, tokenCount, wordOfTokens, wordStarts, type Window } from './windows';

export interface Batch {
  /** [B, T] token ids, with −1 for padding. */
  readonly ids: Int32Array;
  /** Every input but `words`, both in full and as indices. A form is made only if it is read. */
  readonly inputs: Feeds;
  readonly sizes: Sizes;
}

/** Fills one window's [T, T, R] one-hot distances. */
function markDistances(into: Float32Array, window: Window, T: number, k: number): void {
  const wordOf = wordOfTokens(window);
  const entityOf = entityOfTokens(window).map((e) => (e < 0 ? undefined : window.entities[e]));
  for (let i = 1; i < wordOf.length; i++) {
    for (let j = 1; j < wordOf.length; j++) {
      const entity = entityOf[i] ?? entityOf[j];
      if (entity) into[(i * T + j) * (2 * k + 1) + distanceBucket(wordOf[entityOf[i] ? j : i], entity, k)] = 1;
    }
  }
}

const FULL_INPUTS = [
  'padding',
  'positions',
  'segment',
  'shapes',
  'entityTypes',
  'dateSides',
  'distances',
  'poolWindow',
  'poolEntity',
  'poolFirst',
  'poolSecond',
  'poolBetween',
  'pairFeatures',
] as const;

function makeFullInputs(
  windows: readonly Window[],
  { encoder, architecture, labels }: ModelConfig,
  { B, T, E, P }: Sizes,
): Record<(typeof FULL_INPUTS)[number], Tensor> {
  const [k, types] = [architecture.maxDistance, labels.entityTypes.length];
  const [positions, segments] =
    encoder.model_type === 'bert' ? [encoder.max_position_embeddings, encoder.type_vocab_size] : [T, 1];
  const inputs = {
    padding: zeros(B, 1, 1, T),
    positions: zeros(T, positions),
    segment: zeros(1, segments),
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
  for (let t = 0; t < T; t++) inputs.positions.data[t * positions + t] = 1;
  const mean = (pool: Tensor, row: number, [from, to]: readonly number[]): void => {
    if (from < to) pool.data.fill(1 / (to - from), row * T + from, row * T + to);
  };

  const mark = ({ dims, data }: Tensor, b: number, [from, to]: readonly number[], column: number): void => {
    for (let t = from; column >= 0 && t < to; t++) data[(b * T + t) * dims[2] + column] = 1;
  };

  windows.forEach((window, b) => {
    const tokens = tokenCount(window);
    inputs.padding.data.fill(-1e4, b * T + tokens, (b + 1) * T);
    mean(inputs.poolWindow, b, [0, architecture.context === 'cls' ? 1 : tokens]);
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
  return inputs;
}

/** A class, since getters in an object literal make predicting on the CPU several percent slower. */
class LazyInput {
  constructor(
    private readonly name: string,
    private readonly all: () => Feeds,
  ) {}

  get dims(): readonly number[] {
    return this.all()[this.name].dims;
  }

  get data(): Float32Array | Int32Array {
    return this.all()[this.name].data;
  }
}

function whenRead(names: readonly string[], make: () => Feeds): Feeds {
  let made: Feeds | undefined;
  return Object.fromEntries(names.map((name) => [name, new LazyInput(name, () => (made ??= make()))]));
}

export function makeBatch(windows: readonly Window[], { cls, sep }: Tokenizer, config: ModelConfig): Batch {
  const most = (count: (window: Window) => number): number => Math.max(1, ...windows.map(count));
  const [B, T, E] = [windows.length, most(tokenCount), most(({ entities }) => entities.length)];
  const sizes = { B, T, E, P: Math.max(1, (E * (E - 1)) / 2) };
  const ids = nones(B, T).data;
  windows.forEach(({ words }, b) => {
    let t = b * T;
    ids[t++] = cls;
    for (const { pieces } of words) for (const piece of pieces) ids[t++] = piece;
    ids[t] = sep;
  });
  const inputs = {
    ...whenRead(FULL_INPUTS, () => makeFullInputs(windows, config, sizes)),
    ...whenRead(INDEX_INPUTS, () => makeIndices(windows, config, sizes)),
  };
  return { ids, inputs, sizes };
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
