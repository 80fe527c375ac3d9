// The graphs that predict, which give each head's probabilities.
import { Graph, type Tensors, type Value } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { mul, reshape, softmax } from '../graph/ops';
import { quantize } from '../graph/quantize';
import type { ModelConfig } from './config';
import { encode, encodeShared, unmarked, type Scope } from './encoder';
import { relatingHeads, taggingHeads } from './heads';
import { requireWeight, type Model } from './model';
import { SKETCH, sketchOf } from './sketch';

export const PRECISIONS = ['int8', 'fp16', 'fp32'] as const;
export type Precision = (typeof PRECISIONS)[number];

export type ForwardPass = 'shared' | 'tagging' | 'relating';

export function inferenceScope(weights: Tensors): Scope {
  const graph = new Graph();
  return { graph, weight: (name, dims) => graph.constant(name, requireWeight(weights, name, dims)), dropout: (x) => x };
}

export function configOfPass(config: ModelConfig, pass: ForwardPass): ModelConfig {
  return pass === 'relating' ? config : unmarked(config);
}

/** The pass `shared` gives `vectors` [B, T, H], which the other two take in place of words. */
function outputsOf(scope: Scope, config: ModelConfig, pass: ForwardPass): Record<string, Value> {
  const {
    encoder: { hidden_size: H },
    architecture,
    temperatures,
  } = config;
  if (pass === 'shared') return { vectors: reshape(encodeShared(scope, config), ['B', 'T', H]) };
  const shared =
    architecture.sharedLayers > 0 ? reshape(scope.graph.input('vectors', ['B', 'T', H]), ['N', H]) : undefined;
  const tokens = encode(scope, configOfPass(config, pass), shared);
  const logits = (pass === 'tagging' ? taggingHeads : relatingHeads)(scope, config, tokens);
  const probabilities = Object.entries(logits).map(
    ([head, x]) => [head, softmax(mul(x, 1 / (temperatures[head] ?? 1)))] as const,
  );
  return {
    ...Object.fromEntries(probabilities),
    [SKETCH]: sketchOf(scope, tokens, pass === 'tagging' ? 'tokens' : 'entities'),
  };
}

/** Returns a maker of each pass's ONNX model. */
export function inferenceGraphs({ config, weights }: Model, precision: Precision): (pass: ForwardPass) => Uint8Array {
  // Passes with the same inputs share a graph, so that each weight is quantized once.
  const common = config.architecture.sharedLayers === 0 ? inferenceScope(weights) : undefined;
  return (pass) => {
    const scope = common ?? inferenceScope(weights);
    const outputs = outputsOf(scope, config, pass);
    if (precision === 'int8') quantize(scope.graph, (weight) => weight.startsWith('encoder.'));
    return toOnnx(scope.graph, outputs, precision === 'fp16');
  };
}
