// BERT (Devlin et al. 2019). Shapes are named as in encoder.ts.
import type { Value } from '../graph/graph';
import { add, gelu, linear, reshape, swap } from '../graph/ops';
import { attention, DISTANCE_TABLES } from './attention';
import type { BertConfig } from './config';
import type { Encoder, Marks } from './encoder';
import { normOfSum, placesOf } from './fused';
import { entityAttention, int8Attention, plainAttention } from './fusedAttention';
import { dense, denseWeights, lookUp, normalise, normWeights, type Scope, type Table } from './scope';

function embed(
  scope: Scope,
  encoder: BertConfig,
  [words, ...shapes]: readonly Value[],
  terms: readonly Value[],
): Value {
  const H = encoder.hidden_size;
  const positions: Table = ['embeddings.position_embeddings.weight', [encoder.max_position_embeddings, H]];
  const segments: Table = ['embeddings.token_type_embeddings.weight', [encoder.type_vocab_size, H]];
  const places = scope.fusedFor
    ? placesOf(scope.weight(...positions), scope.weight(...segments))
    : add(lookUp(scope, 'positions', ['T'], ...positions), lookUp(scope, 'segment', [1], ...segments));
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
  encoder: BertConfig,
  input: Value,
  [from, to]: readonly number[],
  { distances }: Marks,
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

export function bert(scope: Scope, encoder: BertConfig): Encoder {
  return (input, range, marks) => {
    const x =
      'embeddings' in input
        ? embed(scope, encoder, input.embeddings, marks.terms)
        : [input.vectors, ...marks.terms.map((term) => reshape(term, input.vectors.shape))].reduce(add);
    return layers(scope, encoder, x, range, marks);
  };
}
