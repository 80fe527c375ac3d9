// The entity-aware self-attention of Wang et al. 2019.
// Shapes: B windows, T tokens, H hidden, A heads, D = H/A, R = 2k+1 distances.
import type { Value } from '../graph/graph';
import { add, flip, matmul, mul, reshape, softmax, swap, transpose } from '../graph/ops';
import type { ModelConfig } from './config';
import type { Scope } from './scope';

export const DISTANCE_TABLES = ['entity.distance_keys', 'entity.distance_values'];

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

export function distancesOf(scope: Scope, { encoder, architecture }: ModelConfig): Distances | undefined {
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
