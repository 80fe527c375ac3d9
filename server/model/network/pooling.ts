// Means of the encoder's vectors, which every head is made of. Shapes: B windows, T tokens, N = B·T, H hidden.
import type { Dim, Value } from '../graph/graph';
import { add, gather, linear, matmul, reshape } from '../graph/ops';
import { PAIR_ENDS } from './indices';
import type { Scope } from './scope';

/** What the heads read: the encoder's vectors [N, H], from the same graph or as an input of their own. */
export interface Features {
  readonly scope: Scope;
  readonly tokens: Value;
  /** False to leave G out of the heads. */
  readonly hasContext: boolean;
}

/**
 * W [G : ei : ej] is the sum of a product for each part, and each part is a mean of tokens. Projecting the tokens first and
 * pooling after gives the same result, at a cost that hardly grows with the number of pairs. Returns [B, rows, size].
 */
export function pooled(
  { scope, tokens }: Features,
  name: string,
  pool: string,
  rows: Dim,
  size: number,
  offset?: Value,
): Value {
  const H = Number(tokens.shape[1]);
  const weight = scope.weight(`${name}.weight`, [size, H]);
  const ends = scope.fusedFor && PAIR_ENDS[pool];
  if (ends) return gather(linear(meansOf(tokens, 'poolEntity', 'E'), weight), scope.graph.indices(ends, ['B', 'P']));
  if (rows === 'P') {
    const projected = (scope.linear ?? linear)(tokens, weight, offset);
    return matmul(scope.graph.input(pool, ['B', rows, 'T']), reshape(projected, ['B', 'T', size]));
  }
  // Entities and windows are few, and ONNX Runtime takes their means once for all heads.
  return reshape(linear(meansOf(tokens, pool, rows), weight, offset), ['B', rows, size]);
}

/** [B · rows, H] */
export function meansOf(tokens: Value, pool: string, rows: Dim): Value {
  const H = Number(tokens.shape[1]);
  return reshape(matmul(tokens.graph.input(pool, ['B', rows, 'T']), reshape(tokens, ['B', 'T', H])), ['rows', H]);
}

export function bias({ scope }: Features, name: string, size: number): Value {
  return scope.weight(`${name}.bias`, [size], 'zeros');
}

/** Adds the term of G, the whole window, and the bias. */
export function withContext(features: Features, name: string, x: Value, size: number): Value {
  if (features.scope.fusedFor && features.hasContext)
    return add(x, pooled(features, `${name}.context`, 'poolWindow', 1, size, bias(features, name, size)));
  const sum = features.hasContext ? add(x, pooled(features, `${name}.context`, 'poolWindow', 1, size)) : x;
  return add(sum, bias(features, name, size));
}

/** Equation 1 of Lin et al. 2020, before its softmax: W [G : ei : ej] + b */
export function pairLayer(features: Features, name: string, size: number): Value {
  const first = pooled(features, `${name}.first`, 'poolFirst', 'P', size);
  const second = pooled(features, `${name}.second`, 'poolSecond', 'P', size);
  return withContext(features, name, add(first, second), size);
}
