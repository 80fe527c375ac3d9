// A batch as indices, from which a graph builds the inputs of batch.ts itself. Those are mostly zeros, and large.
import { Graph, sizeOf, zeros, type Dim, type Feeds, type Tensor, type Value } from '../graph/graph';
import { elementwise, gather, reshape, transpose } from '../graph/ops';
import type { ModelConfig } from './config';
import { FEATURES_OF_PAIR, pairFeatures } from './pairFeatures';
import {
  distanceBucket,
  entityOfTokens,
  MOST_TOKENS,
  pairsOf,
  tokenCount,
  wordOfTokens,
  wordStarts,
  type Window,
} from './windows';

export interface Sizes {
  readonly B: number;
  readonly T: number;
  readonly E: number;
  readonly P: number;
}

/** Before, on and after the note's date. */
export const SIDES = 3;

const ONE_HOTS = ['positions', 'segment', 'shapes'];
const POOLS = ['poolWindow', 'poolEntity', 'poolFirst', 'poolSecond', 'poolBetween'];

/** The name of the indices that stand for an input. In all of them −1 means none, and picks a table's last row. */
export function indexOf(input: string): string {
  return `${input} index`;
}

/** By the pool of a pair's end, the indices of that entity among the batch's B · E. */
export const PAIR_ENDS: Readonly<Partial<Record<string, string>>> = { poolFirst: 'firsts', poolSecond: 'seconds' };

export const INDEX_INPUTS: readonly string[] = [
  ...[...ONE_HOTS, ...POOLS, 'padding', 'pairFeatures', 'distances'].map(indexOf),
  ...['lengths', 'firsts', 'seconds', 'marks', 'buckets', 'range starts', 'range ends', 'range lengths'],
];

export function nones(...dims: number[]): Tensor<Int32Array> {
  return { dims, data: new Int32Array(sizeOf(dims)).fill(-1) };
}

function column(values: readonly number[]): Tensor<Int32Array> {
  return { dims: [values.length, 1], data: Int32Array.from(values) };
}

export function makeIndices(
  windows: readonly Window[],
  { architecture, labels }: ModelConfig,
  { B, T, E, P }: Sizes,
): Feeds {
  const indices = {
    padding: nones(B, 1, 1, T),
    positions: { dims: [T], data: Int32Array.from({ length: T }, (_, t) => t) },
    segment: { dims: [1], data: Int32Array.of(0) },
    shapes: nones(B, T),
    // For each token, its entity's row of `buckets`.
    distances: nones(B, T),
    // For each row of a pool, one of the `ranges`.
    poolWindow: nones(B, 1),
    poolEntity: nones(B, E),
    poolFirst: nones(B, P),
    poolSecond: nones(B, P),
    poolBetween: nones(B, P),
    pairFeatures: nones(B, P, FEATURES_OF_PAIR),
  };
  // Entities can overlap, so a token has a flag for each side and each type.
  const flags = SIDES + labels.entityTypes.length;
  const marks = { dims: [B, T, flags], data: new Int32Array(B * T * flags) };
  const [firsts, seconds] = [nones(B, P), nones(B, P)];
  const buckets = nones(B * E + 1, T);
  const [ranges, rows] = [[] as (readonly number[])[], new Map<number, number>()];
  const rowOf = (from: number, to: number): number => {
    if (from >= to) return -1;
    if (!rows.has(from * T + to)) rows.set(from * T + to, ranges.push([from, to]) - 1);
    return rows.get(from * T + to) as number;
  };

  windows.forEach((window, b) => {
    const mark = ({ data }: Tensor<Int32Array>, from: number, to: number, index: number): void => {
      for (let t = from; t < to; t++) data[b * T + t] = index;
    };
    const starts = wordStarts(window);
    mark(indices.padding, 0, tokenCount(window), 0);
    indices.poolWindow.data[b] = rowOf(0, architecture.context === 'cls' ? 1 : tokenCount(window));
    window.words.forEach(({ shape }, word) => mark(indices.shapes, starts[word], starts[word + 1], shape));

    const wordOf = wordOfTokens(window);
    const spans = window.entities.map(({ first, last }) => [starts[first], starts[last + 1]]);
    entityOfTokens(window).forEach((e, t) => (indices.distances.data[b * T + t] = e < 0 ? -1 : b * E + e));
    window.entities.forEach((entity, e) => {
      indices.poolEntity.data[b * E + e] = rowOf(spans[e][0], spans[e][1]);
      const type = labels.entityTypes.indexOf(entity.type);
      for (let t = b * T + spans[e][0]; t < b * T + spans[e][1]; t++) {
        if (entity.side !== undefined) marks.data[t * flags + entity.side + 1] = 1;
        if (type >= 0) marks.data[t * flags + SIDES + type] = 1;
      }
      for (let t = 1; t < wordOf.length; t++)
        buckets.data[(b * E + e) * T + t] = distanceBucket(wordOf[t], entity, architecture.maxDistance);
    });
    // A window with spare pairs has a spare entity, whose mean is zero.
    for (const { data } of [firsts, seconds]) data.fill((b + 1) * E - 1, b * P, (b + 1) * P);
    pairsOf(window).forEach((pair, p) => {
      const row = b * P + p;
      firsts.data[row] = b * E + pair[0];
      seconds.data[row] = b * E + pair[1];
      indices.poolFirst.data[row] = indices.poolEntity.data[firsts.data[row]];
      indices.poolSecond.data[row] = indices.poolEntity.data[seconds.data[row]];
      indices.poolBetween.data[row] = rowOf(spans[pair[0]][1], spans[pair[1]][0]);
      pairFeatures(window, pair[0], pair[1]).forEach(
        (feature, f) => (indices.pairFeatures.data[row * FEATURES_OF_PAIR + f] = feature),
      );
    });
  });
  ranges.push([0, 0]);
  return {
    ...Object.fromEntries(Object.entries(indices).map(([name, tensor]) => [indexOf(name), tensor])),
    lengths: { dims: [B], data: Int32Array.from(windows, tokenCount) },
    firsts,
    seconds,
    marks,
    buckets,
    'range starts': column(ranges.map(([from]) => from)),
    'range ends': column(ranges.map(([, to]) => to)),
    'range lengths': column(ranges.map(([from, to]) => to - from)),
  };
}

export function oneHot(indices: Value, width: number): Value {
  const identity = zeros(width + 1, width);
  for (let i = 0; i < width; i++) identity.data[i * width + i] = 1;
  return gather(indices.graph.constant(`identity ${width}`, identity), indices);
}

/** [B, T, ·]: `dateSides`, and after it `entityTypes`. */
export function marksOf(graph: Graph): Value {
  return gather(
    graph.constant('flag', { dims: [2], data: Float32Array.of(0, 1) }),
    graph.indices('marks', ['B', 'T', 'F']),
  );
}

function someMarks(graph: Graph, from: number, shape: readonly Dim[]): Value {
  const bounds = [from, from + Number(shape[2]), 2].map((bound) => graph.integers([bound]));
  return graph.op('Slice', [marksOf(graph), ...bounds], shape);
}

/** [S, T]: for each range of tokens, the weights of its mean. */
function means(graph: Graph): Value {
  const shape = ['S', 'T'];
  const before = (name: string): Value =>
    graph.op('Less', [graph.indices(indexOf('positions'), ['T']), graph.indices(name, ['S', 1])], shape);
  const shares = Float32Array.from({ length: MOST_TOKENS + 1 }, (_, length) => 1 / Math.max(1, length));
  const share = gather(
    graph.constant('shares', { dims: [shares.length], data: shares }),
    graph.indices('range lengths', ['S', 1]),
  );
  const upToEnd = graph.op('Where', [before('range ends'), share, graph.scalar(0)], shape);
  return graph.op('Where', [before('range starts'), graph.scalar(0), upToEnd], shape);
}

/**
 * r(i, j) is j's bucket against i's entity, or else i's against j's. A table with a row for each two buckets makes that
 * choice, since ONNX Runtime would take a `Where` between transposes to the CPU and back.
 */
function distances(graph: Graph, R: number): Value {
  const table = zeros((R + 1) ** 2, R);
  for (let own = -1; own < R; own++) {
    for (let other = own < 0 ? 0 : -1; other < R; other++) {
      const row = (own * (R + 1) + other + table.dims[0]) % table.dims[0];
      table.data[row * R + (own < 0 ? other : own)] = 1;
    }
  }
  const own = gather(graph.indices('buckets', ['K', 'T']), graph.indices(indexOf('distances'), ['B', 'T']));
  // Flat, so that ONNX Runtime does not make two transposes of the one.
  const [ij, ji] = [own, transpose(own, [0, 2, 1])].map((buckets) => reshape(buckets, ['BTT']));
  const stride = graph.constant('bucket stride', { dims: [], data: Int32Array.of(R + 1) });
  const rows = elementwise('Add', elementwise('Mul', ij, stride), ji);
  return reshape(gather(graph.constant('two buckets', table), rows), ['B', 'T', 'T', R]);
}

/** A graph that builds each input of `makeBatch` from those of `makeIndices`. */
export function graphOnIndices(): Graph {
  const graph = new Graph();
  const indicesOf = (name: string, shape: readonly Dim[]): Value => graph.indices(indexOf(name), shape);
  const widthOf = (shape: readonly Dim[]): number => Number(shape.at(-1));
  let meansOfRanges: Value | undefined;
  for (const name of ONE_HOTS)
    graph.builders.set(name, (shape) => oneHot(indicesOf(name, shape.slice(0, -1)), widthOf(shape)));
  for (const name of POOLS)
    graph.builders.set(name, (shape) => gather((meansOfRanges ??= means(graph)), indicesOf(name, shape.slice(0, -1))));
  graph.builders
    .set('dateSides', (shape) => someMarks(graph, 0, shape))
    .set('entityTypes', (shape) => someMarks(graph, SIDES, shape))
    .set('distances', (shape) => distances(graph, widthOf(shape)))
    .set('padding', (shape) =>
      gather(graph.constant('masks', { dims: [2], data: Float32Array.of(0, -1e4) }), indicesOf('padding', shape)),
    )
    .set('pairFeatures', (shape) => {
      const each = oneHot(indicesOf('pairFeatures', ['B', 'P', FEATURES_OF_PAIR]), widthOf(shape));
      return graph.op('ReduceSum', [each, graph.integers([2])], shape, { keepdims: 0 });
    });
  return graph;
}
