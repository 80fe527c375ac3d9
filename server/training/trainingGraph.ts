// The graph of one optimiser step.
import { adamW, clipFactor } from '../graph/adamw';
import { gradients } from '../graph/gradients';
import { Graph, type Value } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { mul } from '../graph/ops';
import type { Scope } from '../model/encoder';
import { isPretrained } from '../model/model';
import type { Device } from '../runtime/session';
import type { TrainingSettings } from './settings';

export interface Objective {
  readonly loss: (scope: Scope) => Value;
  /** The graph's inputs that are rows of the word embeddings. */
  readonly lookups: readonly string[];
  readonly sharedLayers?: number;
}

export interface TrainingGraph {
  readonly onnx: Uint8Array;
  /** The weights that it trains. */
  readonly names: readonly string[];
  /** Its inputs that are dropout masks. */
  readonly masks: readonly Value[];
}

/** The entity tables enter above the shared layers. Learning them through frozen layers would cost their backward pass. */
function isFrozen(name: string, layers: number, sharedLayers: number): boolean {
  if (name.startsWith('entity.')) return layers > sharedLayers;
  return layers > 0 && (/^(embeddings|word)\./.test(name) || Number(/^encoder\.layer\.(\d+)/.exec(name)?.[1]) < layers);
}

/** The names of the scalars that a weight is updated with. Biases and norms do not decay. */
export function ratesOf(name: string, rank: number): { step: string; shrink?: string } {
  const group = isPretrained(name) ? 'encoder' : 'head';
  return { step: `${group} step`, shrink: rank > 1 ? `${group} shrink` : undefined };
}

/**
 * Its outputs are `loss`, `clip` and each `gradient:name`. On the GPU it runs AdamW too, and gives each weight's
 * `next:name`, `next:m:name` and `next:v:name` in place of its gradient, so that they never leave the device.
 */
export function trainingGraph(objective: Objective, settings: TrainingSettings, device: Device): TrainingGraph {
  const graph = new Graph();
  const weights = new Map<string, Value>();
  const masks: Value[] = [];
  const loss = objective.loss({
    graph,
    weight(name, dims) {
      const weight = graph.input(name, dims);
      weights.set(name, weight);
      return weight;
    },
    dropout(x) {
      if (settings.dropout === 0) return x;
      const mask = graph.input(`dropout ${masks.length}`, x.shape);
      masks.push(mask);
      return mul(x, mask);
    },
  });
  const lookups = settings.frozenLayers > 0 ? [] : objective.lookups.map((name) => graph.inputs.get(name) as Value);
  const found = gradients(loss, [
    ...[...weights.values()].filter(({ name }) => !isFrozen(name, settings.frozenLayers, objective.sharedLayers ?? 0)),
    ...lookups,
  ]);
  const clip = clipFactor([...found.values()], settings.clipNorm);

  const outputs: Record<string, Value> = { loss, clip };
  for (const [name, gradient] of found) {
    const weight = weights.get(name);
    if (!weight || device === 'cpu') {
      outputs[`gradient:${name}`] = gradient;
      continue;
    }
    const { step, shrink } = ratesOf(name, weight.shape.length);
    const next = adamW(
      { weight, m: graph.input(`m:${name}`, weight.shape), v: graph.input(`v:${name}`, weight.shape) },
      mul(gradient, clip),
      graph.input(step, []),
      shrink ? graph.input(shrink, []) : undefined,
    );
    Object.assign(outputs, { [`next:${name}`]: next.weight, [`next:m:${name}`]: next.m, [`next:v:${name}`]: next.v });
  }
  return { onnx: toOnnx(graph, outputs), names: [...weights.keys()].filter((name) => found.has(name)), masks };
}
