// One optimiser step as one run of one graph: forward, backward, clipping and AdamW.
import { setImmediate } from 'node:timers/promises';
import { adamW, BETA1, BETA2, clipFactor, EPSILON, stepCorrection } from '../graph/adamw';
import { gradients } from '../graph/gradients';
import { Graph, sizeOf, zeros, type Tensor, type Tensors, type Value } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { mul } from '../graph/ops';
import { lookUpRows } from '../model/batch';
import type { Scope } from '../model/encoder';
import { isPretrained, WORD_EMBEDDINGS } from '../model/model';
import { Random } from '../model/random';
import { download, openSession, release, type Device, type Output, type Session } from '../runtime/session';
import type { TrainingSettings } from './settings';

export interface Objective {
  readonly loss: (scope: Scope) => Value;
  /** The graph's inputs that are rows of the word embeddings. */
  readonly lookups: readonly string[];
}

export interface Step {
  readonly inputs: Tensors;
  /** For each of the objective's lookups, token ids (−1 for padding) and their shape. */
  readonly lookups: Readonly<Record<string, { ids: Int32Array; dims: number[] }>>;
  /** The run-time sizes that dropout masks have. */
  readonly sizes: Readonly<Record<string, number>>;
}

export interface TrainingState {
  /** Weights by name, and their moments as `m:name` and `v:name`. */
  readonly tensors: Tensors;
  readonly steps: number;
}

export function weightsOf({ tensors }: TrainingState): Tensors {
  return Object.fromEntries(Object.entries(tensors).filter(([name]) => !/^[mv]:/.test(name)));
}

const MASK_OFFSETS = 1 << 20;
const scalar = (value: number): Tensor => ({ dims: [], data: Float32Array.of(value) });

/** The entity tables act in every layer, so learning them would cost the whole backward pass. */
function isFrozen(name: string, layers: number): boolean {
  return (
    layers > 0 && (/^(embeddings|entity)\./.test(name) || Number(/^encoder\.layer\.(\d+)/.exec(name)?.[1]) < layers)
  );
}

function trainingGraph(
  objective: Objective,
  settings: TrainingSettings,
): { onnx: Uint8Array; names: string[]; masks: Value[] } {
  const graph = new Graph();
  const weights = new Map<string, Value>();
  const masks: Value[] = [];
  const loss = objective.loss({
    graph,
    weight: (name, dims) => weights.set(name, graph.input(name, dims)).get(name) as Value,
    dropout: (x) =>
      settings.dropout === 0 ? x : mul(x, masks[masks.push(graph.input(`dropout ${masks.length}`, x.shape)) - 1]),
  });
  const lookups = settings.frozenLayers > 0 ? [] : objective.lookups.map((name) => graph.inputs.get(name) as Value);
  const found = gradients(loss, [
    ...[...weights.values()].filter(({ name }) => !isFrozen(name, settings.frozenLayers)),
    ...lookups,
  ]);
  const clip = clipFactor([...found.values()], settings.clipNorm);

  const outputs: Record<string, Value> = { loss };
  for (const [name, raw] of found) {
    const [weight, gradient] = [weights.get(name), mul(raw, clip)];
    if (!weight) {
      outputs[`gradient:${name}`] = gradient;
      continue;
    }
    const group = isPretrained(name) ? 'encoder' : 'head';
    const state = { weight, m: graph.input(`m:${name}`, weight.shape), v: graph.input(`v:${name}`, weight.shape) };
    const next = adamW(
      state,
      gradient,
      graph.input(`${group} step`, []),
      weight.shape.length > 1 ? graph.input(`${group} shrink`, []) : undefined,
    );
    Object.assign(outputs, { [`next:${name}`]: next.weight, [`next:m:${name}`]: next.m, [`next:v:${name}`]: next.v });
  }
  return { onnx: toOnnx(graph, outputs), names: [...weights.keys()].filter((name) => found.has(name)), masks };
}

export class Stepper {
  private noise = new Float32Array(0);

  private constructor(
    private readonly session: Session,
    private readonly masks: readonly Value[],
    private readonly settings: TrainingSettings,
    private readonly tensors: Record<string, Tensor | Output>,
    private steps: number,
  ) {}

  static async open(
    objective: Objective,
    { tensors, steps }: TrainingState,
    settings: TrainingSettings,
    device: Device,
  ): Promise<Stepper> {
    const { onnx, names, masks } = trainingGraph(objective, settings);
    // The word embeddings are updated in place, so they are copied first.
    const state: Tensors = { ...tensors, [WORD_EMBEDDINGS]: structuredClone(tensors[WORD_EMBEDDINGS]) };
    for (const name of [...names, WORD_EMBEDDINGS]) {
      for (const moment of ['m', 'v']) state[`${moment}:${name}`] ??= zeros(...tensors[name].dims);
    }
    const resident = names.flatMap((name) => [`next:${name}`, `next:m:${name}`, `next:v:${name}`]);
    return new Stepper(await openSession(onnx, device, resident), masks, settings, state, steps);
  }

  /** `rate` scales both learning rates. Returns the loss. */
  async step({ inputs, lookups, sizes }: Step, rate: number, random: Random): Promise<number> {
    // A run never yields to the event loop, which has messages to pass on and tensors to free.
    await setImmediate();
    const { learningRate, headLearningRate, weightDecay } = this.settings;
    const correction = stepCorrection(++this.steps);
    const table = this.tensors[WORD_EMBEDDINGS] as Tensor;
    const outputs = await this.session.run({
      ...this.tensors,
      ...inputs,
      ...Object.fromEntries(
        Object.entries(lookups).map(([name, { ids, dims }]) => [name, lookUpRows(table, ids, dims)]),
      ),
      ...Object.fromEntries(
        this.masks.map(({ name, shape }) => [
          name,
          this.mask(
            shape.map((dim) => (typeof dim === 'number' ? dim : sizes[dim])),
            random,
          ),
        ]),
      ),
      'encoder step': scalar(rate * learningRate * correction),
      'encoder shrink': scalar(1 - rate * learningRate * weightDecay),
      'head step': scalar(rate * headLearningRate * correction),
      'head shrink': scalar(1 - rate * headLearningRate * weightDecay),
    });
    for (const [name, output] of Object.entries(outputs)) {
      if (!name.startsWith('next:')) continue;
      release(this.tensors[name.slice(5)]);
      this.tensors[name.slice(5)] = output;
    }

    const rows = new Map<number, Float32Array>();
    const width = table.dims[1];
    for (const [name, { ids }] of Object.entries(lookups)) {
      if (!(`gradient:${name}` in outputs)) continue;
      const { data } = await download(outputs[`gradient:${name}`]);
      ids.forEach((id, i) => {
        if (id < 0) return;
        const sum = rows.get(id) ?? new Float32Array(width);
        rows.set(id, sum);
        for (let h = 0; h < width; h++) sum[h] += data[i * width + h];
      });
    }
    this.updateRows(rows, rate * learningRate * correction);

    const loss = (await download(outputs.loss)).data[0];
    if (!Number.isFinite(loss))
      throw new Error('Training diverged: the loss is not a number. Lower the learning rate.');
    return loss;
  }

  /** The word embeddings in it go on changing with later steps. */
  async state(): Promise<TrainingState> {
    const tensors: Tensors = {};
    for (const [name, tensor] of Object.entries(this.tensors))
      tensors[name] = this.tensors[name] = await download(tensor);
    return { tensors, steps: this.steps };
  }

  async close(): Promise<void> {
    Object.values(this.tensors).forEach(release);
    await this.session.close();
  }

  /** Lazy Adam: only the rows of the words in the batch move. */
  private updateRows(rows: ReadonlyMap<number, Float32Array>, stepSize: number): void {
    const [weight, m, v] = ['', 'm:', 'v:'].map((prefix) => (this.tensors[prefix + WORD_EMBEDDINGS] as Tensor).data);
    for (const [id, gradient] of rows) {
      for (let h = 0, i = id * gradient.length; h < gradient.length; h++, i++) {
        m[i] = BETA1 * m[i] + gradient[h];
        v[i] = BETA2 * v[i] + gradient[h] * gradient[h];
        weight[i] -= (stepSize * m[i]) / (Math.sqrt(v[i]) + EPSILON);
      }
    }
  }

  /** A mask is a view, at a random offset, of one long fixed mask. Drawing each afresh would cost as much as a layer. */
  private mask(dims: number[], random: Random): Tensor {
    const size = sizeOf(dims);
    if (this.noise.length < size + MASK_OFFSETS) {
      const [fixed, { dropout }] = [new Random(0), this.settings];
      this.noise = new Float32Array(2 * size + MASK_OFFSETS).map(() =>
        fixed.next() < dropout ? 0 : 1 / (1 - dropout),
      );
    }
    const offset = random.below(MASK_OFFSETS);
    return { dims, data: this.noise.subarray(offset, offset + size) };
  }
}

/** Linear warm-up, then linear decay to zero. `done` runs from 0 to 1. */
export function learningRateAt(done: number, warmUp: number): number {
  return done < warmUp ? done / warmUp : (1 - done) / (1 - warmUp);
}
