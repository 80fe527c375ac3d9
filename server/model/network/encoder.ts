// BERT (Devlin et al. 2019) with the entity-aware self-attention of Wang et al. 2019.
// Shapes: B windows, T tokens, N = B·T, H hidden, A heads, D = H/A, R = 2k+1 distances.
import type { Dim, Graph, Value } from '../graph/graph';
import { add, flip, gelu, layerNorm, linear, matmul, mul, reshape, softmax, swap, transpose } from '../graph/ops';
import type { ModelConfig } from './config';
import { markTerms, normOfSum, placesOf, rowsOf } from './fused';
import { entityAttention, int8Attention, plainAttention } from './fusedAttention';
import { SIDES } from './indices';
import { SHAPES } from './shapes';

const DISTANCE_TABLES = ['entity.distance_keys', 'entity.distance_values'];

/** What differs between the graphs for predicting and for training. */
export interface Scope {
  readonly graph: Graph;
  /** A constant when predicting, an input when training. Encoder weights have Hugging Face's names. */
  weight(name: string, dims: readonly number[], initial?: 'zeros' | 'ones'): Value;
  readonly dropout: (x: Value) => Value;
  /** In place of `linear`. */
  readonly linear?: typeof linear;
  /** Asks for the forms that predict fastest there. The CPU's are in int8. */
  readonly fusedFor?: 'cpu' | 'gpu';
}

function denseWeights(scope: Scope, name: string, x: Value, size: number): [Value, Value] {
  return [scope.weight(`${name}.weight`, [size, Number(x.shape[1])]), scope.weight(`${name}.bias`, [size], 'zeros')];
}

export function dense(scope: Scope, name: string, x: Value, size: number): Value {
  return (scope.linear ?? linear)(x, ...denseWeights(scope, name, x, size));
}

function normWeights(scope: Scope, name: string, x: Value): [Value, Value] {
  const dims = [Number(x.shape[1])];
  return [scope.weight(`${name}.weight`, dims, 'ones'), scope.weight(`${name}.bias`, dims, 'zeros')];
}

export function normalise(scope: Scope, name: string, x: Value, epsilon: number): Value {
  return layerNorm(x, ...normWeights(scope, name, x), epsilon);
}

export interface Distances {
  /** [B, T, T, R]: one-hot r(i, j), or all zero where there is no term. */
  readonly oneHot: Value;
  /** AK and AV, each [A, R, D]. */
  readonly keys: Value;
  readonly values: Value;
}

/**
 * score(i,j) = q_i · (k_j + AK[r]) / √D      out_i = Σ_j softmax(score)(i,j) · (v_j + AV[r])
 *
 * q, k, v and the result are [B, A, T, D]. Both entity terms go through R, so no [T, T, H] tensor is built.
 */
export function attention(
  q: Value,
  k: Value,
  v: Value,
  padding: Value,
  distances: Distances | undefined,
  dropout: Scope['dropout'],
): Value {
  const scaled = mul(q, 1 / Math.sqrt(Number(q.shape[3])));
  let scores = add(matmul(scaled, flip(k)), padding); // [B, A, T, T]
  if (distances) {
    const byDistance = swap(matmul(scaled, flip(distances.keys))); // [B, T, A, R]
    scores = add(scores, swap(matmul(byDistance, flip(distances.oneHot))));
  }
  const weights = dropout(softmax(scores));
  const out = matmul(weights, v);
  if (!distances) return out;
  const weightByDistance = swap(matmul(swap(weights), distances.oneHot)); // [B, A, T, R]
  return add(out, matmul(weightByDistance, distances.values));
}

type Table = [name: string, dims: [number, number]];

function lookUp(scope: Scope, oneHot: string, rows: Dim[], table: string, dims: [number, number]): Value {
  if (scope.fusedFor) return rowsOf(scope.weight(table, dims), oneHot, rows);
  return matmul(scope.graph.input(oneHot, [...rows, dims[0]]), scope.weight(table, dims, 'zeros'));
}

/** What is added to the tokens of entities: terms [B, T, H]. */
function entityTerms(scope: Scope, { encoder: { hidden_size: H }, architecture, labels }: ModelConfig): Value[] {
  const types = architecture.typeEmbeddings ? labels.entityTypes.length : 0;
  const ofTypes: Table | undefined = types > 0 ? ['entity.types', [types, H]] : undefined;
  const ofSides: Table | undefined = architecture.dateSides ? ['entity.sides', [SIDES, H]] : undefined;
  if (scope.fusedFor && (ofTypes || ofSides))
    return [
      markTerms(
        scope.graph,
        labels.entityTypes.length,
        H,
        ...[ofSides, ofTypes].map((table) => table && scope.weight(...table)),
      ),
    ];
  return [
    ...(ofTypes ? [lookUp(scope, 'entityTypes', ['B', 'T'], ...ofTypes)] : []),
    ...(ofSides ? [lookUp(scope, 'dateSides', ['B', 'T'], ...ofSides)] : []),
  ];
}

function distancesOf(scope: Scope, { encoder, architecture }: ModelConfig): Distances | undefined {
  if (architecture.maxDistance === 0) return undefined;
  const [H, A, R] = [encoder.hidden_size, encoder.num_attention_heads, 2 * architecture.maxDistance + 1];
  const table = (name: string): Value =>
    transpose(reshape(scope.weight(name, [R, H], 'zeros'), [R, A, H / A]), [1, 0, 2]);
  return {
    oneHot: scope.graph.input('distances', ['B', 'T', 'T', R]),
    keys: table(DISTANCE_TABLES[0]),
    values: table(DISTANCE_TABLES[1]),
  };
}

/** Word embeddings are not a weight of the graph, since a batch needs few of their rows. */
function embed(scope: Scope, { encoder, architecture }: ModelConfig, terms: readonly Value[]): Value {
  const H = encoder.hidden_size;
  const words = scope.graph.input('words', ['B', 'T', H]);
  const positions: Table = ['embeddings.position_embeddings.weight', [encoder.max_position_embeddings, H]];
  const segments: Table = ['embeddings.token_type_embeddings.weight', [encoder.type_vocab_size, H]];
  const places = scope.fusedFor
    ? placesOf(scope.weight(...positions), scope.weight(...segments))
    : add(lookUp(scope, 'positions', ['T'], ...positions), lookUp(scope, 'segment', [1], ...segments));
  const shapes = architecture.wordShapes ? [lookUp(scope, 'shapes', ['B', 'T'], 'word.shapes', [SHAPES, H])] : [];
  const [name, epsilon] = ['embeddings.LayerNorm', encoder.layer_norm_eps];
  const sumOf = (parts: readonly Value[]): Value => reshape(parts.reduce(add), ['N', H]);
  if (scope.fusedFor === 'gpu' && shapes.length > 0) {
    const rest = sumOf([words, places, ...terms]);
    return normOfSum(rest, sumOf(shapes), ...normWeights(scope, name, rest), epsilon);
  }
  return scope.dropout(normalise(scope, name, sumOf([words, places, ...shapes, ...terms]), epsilon));
}

function layers(
  scope: Scope,
  { encoder }: ModelConfig,
  input: Value,
  [from, to]: readonly number[],
  distances?: Distances,
): Value {
  const [H, A] = [encoder.hidden_size, encoder.num_attention_heads];
  const padding = scope.graph.input('padding', ['B', 1, 1, 'T']);
  const epsilon = encoder.layer_norm_eps;
  const residual = (name: string, x: Value, inner: Value): Value => {
    const change = scope.dropout(dense(scope, `${name}.dense`, inner, H));
    return scope.fusedFor === 'gpu'
      ? normOfSum(x, change, ...normWeights(scope, `${name}.LayerNorm`, x), epsilon)
      : normalise(scope, `${name}.LayerNorm`, add(x, change), epsilon);
  };
  const attend = (name: string, x: Value): Value => {
    const parts = ['query', 'key', 'value'].map((part) => denseWeights(scope, `${name}.${part}`, x, H));
    if (scope.fusedFor === 'cpu' && !distances) return int8Attention(x, parts, A);
    if (scope.fusedFor === 'gpu' && !distances) return plainAttention(x, parts, padding, A);
    if (scope.fusedFor && distances) {
      const tables = DISTANCE_TABLES.map((table) => scope.weight(table, [Number(distances.oneHot.shape[3]), H]));
      return entityAttention(x, parts, padding, A, distances.oneHot, tables);
    }
    const [q, k, v] = parts.map((part) => swap(reshape((scope.linear ?? linear)(x, ...part), ['B', 'T', A, H / A])));
    return reshape(swap(attention(q, k, v, padding, distances, scope.dropout)), ['N', H]);
  };
  let x = input;
  for (let i = from; i < to; i++) {
    const layer = `encoder.layer.${i}`;
    x = residual(`${layer}.attention.output`, x, attend(`${layer}.attention.self`, x));
    x = residual(`${layer}.output`, x, gelu(dense(scope, `${layer}.intermediate.dense`, x, encoder.intermediate_size)));
  }
  return x;
}

/** The vectors [N, H] of the shared layers, which know nothing of entities. */
export function encodeShared(scope: Scope, config: ModelConfig): Value {
  return layers(scope, config, embed(scope, config, []), [0, config.architecture.sharedLayers]);
}

/** Returns [N, H]. `shared` stands for the run of the shared layers. */
export function encode(scope: Scope, config: ModelConfig, shared?: Value): Value {
  const { encoder, architecture } = config;
  const terms = entityTerms(scope, config);
  const marked =
    architecture.sharedLayers === 0
      ? embed(scope, config, terms)
      : [
          shared ?? encodeShared(scope, config),
          ...terms.map((term) => reshape(term, ['N', encoder.hidden_size])),
        ].reduce(add);
  const above = [architecture.sharedLayers, encoder.num_hidden_layers];
  return layers(scope, config, marked, above, distancesOf(scope, config));
}

/** With no entity marked, every entity term is zero, so finding entities leaves them out. */
export function unmarked(config: ModelConfig): ModelConfig {
  return {
    ...config,
    architecture: { ...config.architecture, maxDistance: 0, typeEmbeddings: false, dateSides: false },
  };
}
