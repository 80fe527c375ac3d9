// ModernBERT (Warner et al. 2024): norms before each block, rotary positions, a gated GELU, and no biases.
// Shapes are named as in encoder.ts.
import { zeros, type Graph, type Tensor, type Tensors, type Value } from '../graph/graph';
import { add, elementwise, gelu, layerNorm, linear, mul, reshape, rotate, swap } from '../graph/ops';
import { attention } from './attention';
import type { ModernBertConfig } from './config';
import type { Encoder } from './encoder';
import { stacked } from './fused';
import type { Scope } from './scope';
import { MOST_TOKENS } from './windows';

/** The cosines and sines [tokens, D/2] of the angle by which each position turns each pair of a head's columns. */
function angles(graph: Graph, theta: number, D: number): [Value, Value] {
  const table = (name: 'cos' | 'sin'): Value => {
    const { dims, data } = zeros(MOST_TOKENS, D / 2);
    const values = data.map((_, i) => Math[name](Math.floor(i / dims[1]) / theta ** ((i % dims[1]) / dims[1])));
    return graph.constant(`${name} ${theta}`, { dims, data: values });
  };
  return [table('cos'), table('sin')];
}

/** [T, T]: what is added to the scores of tokens that are more than `reach` apart. */
function farApart(graph: Graph, reach: number): Value {
  const counting = graph.constant('counting', { dims: [MOST_TOKENS], data: zeros(MOST_TOKENS).data.map((_, i) => i) });
  const places = graph.op('Slice', [counting, graph.integers([0]), graph.shapeValue(['T'])], ['T']);
  const distance = elementwise('Abs', elementwise('Sub', reshape(places, ['T', 1]), places));
  const isFar = elementwise('Min', elementwise('Relu', elementwise('Sub', distance, reach)), 1);
  return mul(isFar, -1e4);
}

export function modernBert(scope: Scope, encoder: ModernBertConfig): Encoder {
  const { graph } = scope;
  const [H, A] = [encoder.hidden_size, encoder.num_attention_heads];
  const weightOf = (name: string, x: Value, size: number): Value =>
    scope.weight(`${name}.weight`, [size, Number(x.shape[1])]);
  const project = (name: string, x: Value, size: number): Value => (scope.linear ?? linear)(x, weightOf(name, x, size));
  // On the GPU each operator is a dispatch, so a product also adds the residual, and makes queries, keys and values at once.
  const isFused = scope.fusedFor === 'gpu';
  const plus = (x: Value, name: string, inner: Value): Value =>
    isFused ? linear(inner, weightOf(name, inner, H), x) : add(x, project(name, inner, H));
  const queriesKeysValues = (layer: string, x: Value): Value[] => {
    const names = STACKED.Wqkv.map((part) => `${layer}.attn.${part}`);
    const byHead = (y: Value): Value => swap(reshape(y, ['B', 'T', (A * Number(y.shape[1])) / H, H / A]));
    if (!isFused) return names.map((name) => byHead(project(name, x, H)));
    return graph.split(byHead(linear(x, stacked(names.map((name) => weightOf(name, x, H))))), 1, 3);
  };
  const normalise = (name: string, x: Value): Value =>
    layerNorm(x, scope.weight(`${name}.weight`, [H]), graph.constant('no bias', zeros(H)), encoder.norm_eps);
  const padding = graph.input('padding', ['B', 1, 1, 'T']);
  const global = { mask: padding, turns: angles(graph, encoder.global_rope_theta, H / A) };
  const local = {
    mask: add(padding, farApart(graph, Math.floor(encoder.local_attention / 2))),
    turns: angles(graph, encoder.local_rope_theta, H / A),
  };

  return (input, [from, to], { terms, distances }) => {
    // The vectors between blocks grow to thousands, and would drown the marks. So each block gets those after its norm.
    const marked = (x: Value): Value => [x, ...terms.map((term) => reshape(term, x.shape))].reduce(add);
    let x =
      'vectors' in input
        ? input.vectors
        : normalise('embeddings.norm', reshape(input.embeddings.reduce(add), ['N', H]));
    for (let i = from; i < to; i++) {
      const layer = `encoder.layer.${i}`;
      const { mask, turns } = i % encoder.global_attn_every_n_layers === 0 ? global : local;
      const asking = marked(i === 0 ? x : normalise(`${layer}.attn_norm`, x));
      const [q, k, v] = queriesKeysValues(layer, asking);
      const attended = attention(rotate(q, ...turns), rotate(k, ...turns), v, mask, distances, (weights) => weights);
      x = plus(x, `${layer}.attn.Wo`, reshape(swap(attended), ['N', H]));

      const inner = marked(normalise(`${layer}.mlp_norm`, x));
      const [opening, gate] = ['input', 'gate'].map((part) =>
        project(`${layer}.mlp.${part}`, inner, encoder.intermediate_size),
      );
      x = plus(x, `${layer}.mlp.Wo`, mul(gelu(opening), gate));
    }
    return to === encoder.num_hidden_layers ? normalise('encoder.final_norm', x) : x;
  };
}

/** The weights that a checkpoint keeps stacked in one. */
const STACKED: Readonly<Record<string, readonly string[]>> = { Wqkv: ['query', 'key', 'value'], Wi: ['input', 'gate'] };

/** A checkpoint's weights under the names that are used here. */
export function modernBertWeights(checkpoint: Tensors): Tensors {
  const renamed = (name: string): string =>
    name
      .replace(/^model\./, '')
      .replace('tok_embeddings', 'word_embeddings')
      .replace(/^layers/, 'encoder.layer')
      .replace(/^final_norm/, 'encoder.final_norm');
  return Object.fromEntries(
    Object.entries(checkpoint).flatMap(([name, { dims, data }]): [string, Tensor][] => {
      const whole = Object.keys(STACKED).find((each) => name.endsWith(`.${each}.weight`));
      if (!whole) return [[renamed(name), { dims, data }]];
      return STACKED[whole].map((part, i, { length }) => [
        renamed(name).replace(whole, part),
        {
          dims: [dims[0] / length, dims[1]],
          data: data.subarray((i * data.length) / length, ((i + 1) * data.length) / length),
        },
      ]);
    }),
  );
}
