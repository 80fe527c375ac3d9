// The graphs that predict, which give each head's probabilities.
import { Graph, type Tensors, type Value } from '../graph/graph';
import { int8Linear } from '../graph/int8Linear';
import { toOnnx } from '../graph/onnx';
import { gather, mul, reshape, softmax } from '../graph/ops';
import { quantize } from '../graph/quantize';
import type { ModelConfig } from './config';
import { encode, encodeShared, unmarked } from './encoder';
import { times } from './fused';
import { relatingHeads, taggingHeads } from './heads';
import { graphOnIndices } from './indices';
import { requireWeight, WORD_EMBEDDINGS, wordEmbeddings, type Model } from './model';
import type { Scope } from './scope';
import { SKETCH, sketchOf } from './sketch';

export const PRECISIONS = ['int8', 'fp16', 'fp32'] as const;
export type Precision = (typeof PRECISIONS)[number];

export type ForwardPass = 'shared' | 'tagging' | 'relating';

/** Up to MiniLM's width, one int8 scale will do for a window. In bert-base, outlier tokens would make that scale too coarse. */
export function isNarrow({ encoder }: ModelConfig): boolean {
  return encoder.hidden_size <= 384;
}

export function inferenceScope(weights: Tensors): Scope {
  const graph = new Graph();
  return { graph, weight: (name, dims) => graph.constant(name, requireWeight(weights, name, dims)), dropout: (x) => x };
}

/** The GPU's takes the indices `ids` in place of words, and `rows` of the shared layers' `vectors`. */
function fusedScope(model: Model, fusedFor: 'cpu' | 'gpu'): Scope {
  const { temperatures } = model.config;
  const graph = graphOnIndices();
  const table = graph.constant(WORD_EMBEDDINGS, wordEmbeddings(model));
  if (fusedFor === 'gpu') graph.builders.set('words', () => gather(table, graph.indices('ids', ['B', 'T'])));
  const weight = (name: string, dims: readonly number[]): Value => {
    // A head's logits are linear in the weights that bear its name, so those take its temperature.
    const head = /^head\.(.+?)(\.(entity|context|first|second))?\.(weight|bias)$/.exec(name)?.[1] ?? '';
    const tensor = requireWeight(model.weights, name, dims);
    return graph.constant(name, Object.hasOwn(temperatures, head) ? times(tensor, 1 / temperatures[head]) : tensor);
  };
  const isWide = fusedFor === 'cpu' && !isNarrow(model.config);
  return { graph, weight, dropout: (x) => x, fusedFor, linear: isWide ? int8Linear : undefined };
}

function sharedVectors({ graph, fusedFor }: Scope, H: number): Value {
  const vectors =
    fusedFor === 'gpu'
      ? gather(graph.input('vectors', ['V', H]), graph.indices('rows', ['B', 'T']))
      : graph.input('vectors', ['B', 'T', H]);
  return reshape(vectors, ['N', H]);
}

export function configOfPass(config: ModelConfig, pass: ForwardPass): ModelConfig {
  return pass === 'relating' ? config : unmarked(config);
}

/** The pass `shared` gives `vectors` [N, H], which the other two take in place of words. */
function outputsOf(scope: Scope, config: ModelConfig, pass: ForwardPass): Record<string, Value> {
  const {
    encoder: { hidden_size: H },
    architecture,
    temperatures,
  } = config;
  if (pass === 'shared') return { vectors: encodeShared(scope, config) };
  const shared = architecture.sharedLayers > 0 ? sharedVectors(scope, H) : undefined;
  const tokens = encode(scope, configOfPass(config, pass), shared);
  const logits = (pass === 'tagging' ? taggingHeads : relatingHeads)(scope, config, tokens);
  const probabilities = Object.entries(logits).map(
    ([head, x]) => [head, softmax(scope.fusedFor ? x : mul(x, 1 / (temperatures[head] ?? 1)))] as const,
  );
  return {
    ...Object.fromEntries(probabilities),
    [SKETCH]: sketchOf(scope, tokens, pass === 'tagging' ? 'tokens' : 'entities'),
  };
}

/** A pass's ONNX model. The CPU's in floats is left plain, as the reference for the others. */
export function inferenceGraph(
  model: Model,
  pass: ForwardPass,
  device: 'cpu' | 'gpu',
  precision: Precision,
): Uint8Array {
  const isPlain = device === 'cpu' && precision !== 'int8';
  const scope = isPlain ? inferenceScope(model.weights) : fusedScope(model, device);
  const outputs = outputsOf(scope, model.config, pass);
  if (precision === 'int8') quantize(scope.graph, (weight) => weight.startsWith('encoder.'));
  return toOnnx(scope.graph, outputs, precision === 'fp16' && (isPlain || 'throughout'));
}
