// The graph of one optimiser step.
import { adamW, clipFactor } from '../graph/adamw';
import { gradients } from '../graph/gradients';
import type { Graph, Tensors, Value } from '../graph/graph';
import { int8Linear } from '../graph/int8Linear';
import { toOnnx } from '../graph/onnx';
import { mul, reshape } from '../graph/ops';
import { dimsOf, joined, packsOf, readFrom, type Pack } from '../graph/packs';
import { graphOnIndices } from '../network/indices';
import { isFactor, withFactors } from '../network/lowRank';
import { isPretrained } from '../network/model';
import type { Scope } from '../network/scope';
import type { Device } from '../runtime/session';
import type { TrainingSettings } from './settings';

export interface Objective {
  readonly loss: (scope: Scope) => Value;
  /** The graph's inputs that are rows of the word embeddings. */
  readonly lookups: readonly string[];
  readonly sharedLayers?: number;
}

export interface Target {
  readonly device: Device;
  /** The precision of the large matrix products. The GPU has no int8. */
  readonly precision: 'int8' | 'fp32';
  /** The weights at the start. */
  readonly parent: Tensors;
}

export interface TrainingGraph {
  readonly onnx: Uint8Array;
  /** The weights that it trains. */
  readonly names: readonly string[];
  /** The weights that it only reads. */
  readonly frozen: readonly string[];
  /** On the GPU, the inputs that hold the trained weights. */
  readonly packs: readonly Pack[];
  /** Its dropout masks. The CPU takes each as an input; the GPU cuts it from `noise`, from `name start` to `name end`. */
  readonly masks: readonly Pick<Value, 'name' | 'shape'>[];
}

/** The entity tables enter above the shared layers. Learning them through frozen layers would cost their backward pass. */
function isInFrozenLayer(name: string, layers: number, sharedLayers: number): boolean {
  if (name.startsWith('entity.')) return layers > sharedLayers;
  return layers > 0 && (/^(embeddings|word)\./.test(name) || Number(/^encoder\.layer\.(\d+)/.exec(name)?.[1]) < layers);
}

/** The objective, with factors for each linear layer of the encoder that is to change by a low rank. */
export function withRank(objective: Objective, { rank, frozenLayers }: TrainingSettings): Objective {
  const isChosen = (name: string): boolean => isPretrained(name) && !isInFrozenLayer(name, frozenLayers, 0);
  return rank > 0 ? { ...objective, loss: (scope) => objective.loss(withFactors(scope, rank, isChosen)) } : objective;
}

export function trainsEmbeddings({ rank, frozenLayers }: TrainingSettings): boolean {
  return rank === 0 && frozenLayers === 0;
}

/** The names of the scalars that a weight is updated with. Biases and norms do not decay. */
export function ratesOf(name: string, rank: number): { step: string; shrink?: string } {
  const group = isPretrained(name) || isFactor(name) ? 'encoder' : 'head';
  return { step: `${group} step`, shrink: rank > 1 ? `${group} shrink` : undefined };
}

interface Differentiated extends Pick<TrainingGraph, 'masks'> {
  readonly loss: Value;
  readonly weights: ReadonlyMap<string, Value>;
  /** By the name of a weight or a lookup. */
  readonly found: ReadonlyMap<string, Value>;
}

function differentiate(graph: Graph, objective: Objective, settings: TrainingSettings, target: Target): Differentiated {
  const { device, precision, parent } = target;
  const isFixed = (name: string): boolean =>
    (settings.rank > 0 && isPretrained(name)) ||
    isInFrozenLayer(name, settings.frozenLayers, objective.sharedLayers ?? 0);
  const weights = new Map<string, Value>();
  const masks: Pick<Value, 'name' | 'shape'>[] = [];
  const loss = objective.loss({
    graph,
    weight(name, dims) {
      // ONNX Runtime rounds and packs a constant only once.
      if (device === 'cpu' && isFixed(name)) return graph.constant(name, parent[name]);
      const weight = graph.input(name, dims);
      weights.set(name, weight);
      return weight;
    },
    linear: precision === 'int8' ? int8Linear : undefined,
    dropout(x) {
      if (settings.dropout === 0) return x;
      const name = `dropout ${masks.length}`;
      masks.push({ name, shape: x.shape });
      if (device === 'cpu') return mul(x, graph.input(name, x.shape));
      const bounds = ['start', 'end'].map((bound) => graph.indices(`${name} ${bound}`, [1]));
      return mul(x, reshape(graph.op('Slice', [graph.input('noise', ['noise']), ...bounds], [name]), x.shape));
    },
  });
  const lookups = trainsEmbeddings(settings) ? objective.lookups : [];
  const varying = new Map([
    ...[...weights].filter(([name]) => !isFixed(name)),
    ...lookups.map((name) => [name, graph.inputs.get(name) as Value] as const),
  ]);
  const names = new Map([...varying].map(([name, value]) => [value.name, name]));
  const found = [...gradients(loss, [...varying.values()])];
  return { loss, weights, masks, found: new Map(found.map(([name, value]) => [names.get(name) as string, value])) };
}

function gradientOutputs(found: Iterable<readonly [string, Value]>): Record<string, Value> {
  return Object.fromEntries([...found].map(([name, gradient]) => [`gradient:${name}`, gradient]));
}

function withAdamW(
  objective: Objective,
  settings: TrainingSettings,
  target: Target,
  packs: readonly Pack[],
): Uint8Array {
  const graph = graphOnIndices();
  for (const pack of packs) readFrom(graph, pack);
  const { loss, weights, found } = differentiate(graph, objective, settings, target);
  const ofLookups = new Map([...found].filter(([name]) => !weights.has(name)));
  const ofPacks = packs.map((pack) => joined(pack, (name) => found.get(name) as Value));
  const clip = clipFactor([...ofPacks, ...ofLookups.values()], settings.clipNorm);

  const outputs: Record<string, Value> = { loss, clip, ...gradientOutputs(ofLookups) };
  packs.forEach((pack, i) => {
    const { name, members } = pack;
    const [weight, m, v] = ['', 'm:', 'v:'].map((prefix) => graph.input(prefix + name, dimsOf(pack)));
    const { step, shrink } = ratesOf(members[0].name, members[0].dims.length);
    const next = adamW(
      { weight, m, v },
      mul(ofPacks[i], clip),
      graph.input(step, []),
      shrink ? graph.input(shrink, []) : undefined,
    );
    Object.assign(outputs, { [`next:${name}`]: next.weight, [`next:m:${name}`]: next.m, [`next:v:${name}`]: next.v });
  });
  return toOnnx(graph, outputs);
}

/**
 * Its outputs are `loss`, `clip` and each `gradient:name`. On the GPU it runs AdamW too, and gives each pack's
 * `next:name`, `next:m:name` and `next:v:name` in place of its weights' gradients, so that they never leave the device.
 */
export function trainingGraph(objective: Objective, settings: TrainingSettings, target: Target): TrainingGraph {
  const graph = graphOnIndices();
  const { loss, weights, masks, found } = differentiate(graph, objective, settings, target);
  const names = [...weights.keys()].filter((name) => found.has(name));
  const frozen = [...weights.keys()].filter((name) => !found.has(name));
  if (target.device === 'cpu') {
    const clip = clipFactor([...found.values()], settings.clipNorm);
    return { onnx: toOnnx(graph, { loss, clip, ...gradientOutputs(found) }), names, frozen, packs: [], masks };
  }
  // The first graph only showed which weights have a gradient.
  const packs = packsOf(
    names.map((name) => ({ name, dims: (weights.get(name) as Value).shape.map(Number) })),
    ({ name, dims }) => JSON.stringify(ratesOf(name, dims.length)),
  );
  return { onnx: withAdamW(objective, settings, target, packs), names, frozen, packs, masks };
}
