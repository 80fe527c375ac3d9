import { Graph, sizeOf, zeros, type Tensor, type Tensors } from '../graph/graph';
import type { ModelConfig } from './config';
import type { Random } from './random';
import type { Scope } from './scope';
import type { Tokenizer, TokenizerFiles } from './tokenizer';

export const WORD_EMBEDDINGS = 'embeddings.word_embeddings.weight';

export interface Model {
  readonly config: ModelConfig;
  readonly weights: Tensors;
  readonly tokenizer: Tokenizer;
  readonly tokenizerFiles: TokenizerFiles;
}

/** True of the weights that a pretrained BERT brings. */
export function isPretrained(name: string): boolean {
  return name.startsWith('embeddings.') || name.startsWith('encoder.');
}

export function requireWeight(weights: Tensors, name: string, dims: readonly number[]): Tensor {
  const tensor: Tensor | undefined = weights[name];
  if (!tensor) throw new Error(`the weight ${name} is missing`);
  if (tensor.dims.join() !== dims.join())
    throw new Error(`the weight ${name} is ${tensor.dims.join('×')}, but the config needs ${dims.join('×')}`);
  return tensor;
}

export function wordEmbeddings({ config: { encoder }, weights }: Pick<Model, 'config' | 'weights'>): Tensor {
  return requireWeight(weights, WORD_EMBEDDINGS, [encoder.vocab_size, encoder.hidden_size]);
}

/**
 * Every weight that `build` asks for: the parent's where it has one, else a new one. A head that has gained labels
 * keeps its old rows. A missing pretrained weight is an error.
 */
export function initialWeights(build: (scope: Scope) => unknown, parent: Tensors, random: Random): Tensors {
  const weights: Tensors = { [WORD_EMBEDDINGS]: parent[WORD_EMBEDDINGS] };
  const graph = new Graph();
  const create = (name: string, dims: readonly number[], initial?: 'zeros' | 'ones'): Tensor => {
    if (isPretrained(name)) return requireWeight(parent, name, dims);
    const tensor = zeros(...dims);
    if (initial !== 'zeros')
      for (let i = 0; i < tensor.data.length; i++) tensor.data[i] = initial === 'ones' ? 1 : 0.02 * random.normal();
    const old: Tensor | undefined = parent[name];
    if (old && old.dims.slice(1).join() === dims.slice(1).join() && old.data.length <= sizeOf(dims))
      tensor.data.set(old.data);
    return tensor;
  };
  build({
    graph,
    weight: (name, dims, initial) => graph.constant(name, (weights[name] ??= create(name, dims, initial))),
    dropout: (x) => x,
  });
  return weights;
}
