// The graphs that predict, which give each head's probabilities.
import { Graph, type Tensors, type Value } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { mul, softmax } from '../graph/ops';
import { quantize } from '../graph/quantize';
import type { ModelConfig } from './config';
import type { Scope } from './encoder';
import { onePass } from './heads';
import { requireWeight, type Model } from './model';

export const PRECISIONS = ['int8', 'fp16', 'fp32'] as const;
export type Precision = (typeof PRECISIONS)[number];

export type ForwardPass = 'tagging' | 'relating';

export function inferenceScope(weights: Tensors): Scope {
  const graph = new Graph();
  return { graph, weight: (name, dims) => graph.constant(name, requireWeight(weights, name, dims)), dropout: (x) => x };
}

/** With no entity marked, every entity term is zero, so tagging leaves them out. */
export function configOfPass(config: ModelConfig, pass: ForwardPass): ModelConfig {
  return pass === 'relating'
    ? config
    : { ...config, architecture: { ...config.architecture, maxDistance: 0, typeEmbeddings: false } };
}

/** Returns a maker of each pass's ONNX model. */
export function inferenceGraphs({ config, weights }: Model, precision: Precision): (pass: ForwardPass) => Uint8Array {
  const scope = inferenceScope(weights);
  return (pass) => {
    const heads = Object.entries(onePass(scope, configOfPass(config, pass)))
      .filter(([head]) => (head === 'tags') === (pass === 'tagging'))
      .map(([head, logits]): [string, Value] => [head, softmax(mul(logits, 1 / (config.temperatures[head] ?? 1)))]);
    if (precision === 'int8') quantize(scope.graph, (weight) => weight.startsWith('encoder.'));
    return toOnnx(scope.graph, Object.fromEntries(heads), precision === 'fp16');
  };
}
