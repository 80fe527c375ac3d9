// Optimiser steps, each one run of the training graph.
import { setImmediate } from 'node:timers/promises';
import { Refusal } from '../../core/base/refusal';
import { adamWInPlace, stepCorrection } from '../graph/adamw';
import { copyOf, sizeOf, zeros, type Feeds, type Tensor, type Tensors } from '../graph/graph';
import { packed, unpacked } from '../graph/packs';
import { lookUpRows } from '../network/batch';
import { WORD_EMBEDDINGS } from '../network/model';
import { Random } from '../network/random';
import { namedPrecision } from '../runtime/scorer';
import {
  discard,
  download,
  openSession,
  release,
  upload,
  type Device,
  type Inputs,
  type Output,
  type Session,
} from '../runtime/session';
import type { TrainingSettings } from './settings';
import { ratesOf, trainingGraph, trainsEmbeddings, type Objective, type TrainingGraph } from './trainingGraph';

export interface Step {
  readonly inputs: Feeds;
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
/** The prefixes of the names of a weight and its two moments. */
const PREFIXES = ['', 'm:', 'v:'];

/** By token id, summed over the places where it was looked up. */
async function rowGradients(
  lookups: Step['lookups'],
  outputs: Record<string, Output>,
): Promise<Map<number, Float32Array>> {
  const rows = new Map<number, Float32Array>();
  for (const [name, { ids }] of Object.entries(lookups)) {
    if (!(`gradient:${name}` in outputs)) continue;
    const { data } = await download(outputs[`gradient:${name}`]);
    const width = data.length / ids.length;
    ids.forEach((id, i) => {
      if (id < 0) return;
      const sum = rows.get(id) ?? new Float32Array(width);
      rows.set(id, sum);
      for (let h = 0; h < width; h++) sum[h] += data[i * width + h];
    });
  }
  return rows;
}

export class Stepper {
  private noise = new Float32Array(0);
  /** What no step changes, and so goes to the GPU only once. */
  private readonly uploaded: Record<string, Output> = {};

  private constructor(
    private readonly session: Session,
    private readonly graph: Omit<TrainingGraph, 'onnx'>,
    private readonly settings: TrainingSettings,
    private readonly tensors: Record<string, Tensor | Output>,
    private steps: number,
    private readonly device: Device,
    /** The weights that no step changes. */
    private readonly frozen: ReadonlySet<string>,
  ) {}

  static async open(
    objective: Objective,
    { tensors, steps }: TrainingState,
    settings: TrainingSettings,
    device: Device,
  ): Promise<Stepper> {
    const precision = device === 'cpu' && (namedPrecision() ?? 'int8') === 'int8' ? 'int8' : 'fp32';
    const { onnx, ...graph } = trainingGraph(objective, settings, { device, precision, parent: tensors });
    const state = { ...tensors };
    const trained = [...graph.names, ...(trainsEmbeddings(settings) ? [WORD_EMBEDDINGS] : [])];
    const frozen = new Set(Object.keys(weightsOf({ tensors, steps })).filter((name) => !trained.includes(name)));
    for (const name of trained) {
      // It may be updated in place.
      state[name] = copyOf(tensors[name]);
      for (const moment of ['m', 'v']) state[`${moment}:${name}`] ??= zeros(...tensors[name].dims);
    }
    for (const pack of graph.packs) {
      for (const prefix of PREFIXES) {
        state[prefix + pack.name] = packed(pack, (name) => state[prefix + name]);
        for (const { name } of pack.members) delete state[prefix + name];
      }
    }
    const resident = graph.packs.flatMap(({ name }) => PREFIXES.map((prefix) => `next:${prefix}${name}`));
    const stepper = new Stepper(
      await openSession(onnx, device, resident),
      graph,
      settings,
      state,
      steps,
      device,
      frozen,
    );
    if (device === 'gpu') for (const name of graph.frozen) stepper.uploaded[name] = await upload(tensors[name]);
    return stepper;
  }

  /** `rate` scales both learning rates. Returns the loss. */
  async step({ inputs, lookups, sizes }: Step, rate: number, random: Random): Promise<number> {
    // A run never yields to the event loop, which has messages to pass on and tensors to free.
    await setImmediate();
    const { learningRate, headLearningRate, weightDecay } = this.settings;
    const correction = stepCorrection(++this.steps);
    const rates: Record<string, number> = {
      'encoder step': rate * learningRate * correction,
      'encoder shrink': 1 - rate * learningRate * weightDecay,
      'head step': rate * headLearningRate * correction,
      'head shrink': 1 - rate * headLearningRate * weightDecay,
    };
    const table = this.tensors[WORD_EMBEDDINGS] as Tensor;
    const masks = await this.masks(sizes, random);
    const outputs = await this.session.run({
      ...this.tensors,
      ...this.uploaded,
      ...inputs,
      ...Object.fromEntries(
        Object.entries(lookups).map(([name, { ids, dims }]) => [name, lookUpRows(table, ids, dims)]),
      ),
      ...masks,
      ...Object.fromEntries(
        Object.entries(rates).map(([name, value]) => [name, { dims: [], data: Float32Array.of(value) }]),
      ),
    });
    for (const [name, output] of Object.entries(outputs)) {
      if (!name.startsWith('next:')) continue;
      release(this.tensors[name.slice(5)]);
      this.tensors[name.slice(5)] = output;
    }

    const [clip] = (await download(outputs.clip)).data;
    for (const name of this.graph.names.filter((each) => `gradient:${each}` in outputs)) {
      const { dims, data } = await download(outputs[`gradient:${name}`]);
      const { step, shrink } = ratesOf(name, dims.length);
      adamWInPlace(this.arraysOf(name), data, clip, rates[step], shrink ? rates[shrink] : 1);
    }
    // Lazy Adam: only the rows of the words in the batch move.
    for (const [id, gradient] of await rowGradients(lookups, outputs)) {
      const row = this.arraysOf(WORD_EMBEDDINGS).map((array) => array.subarray(id * gradient.length));
      adamWInPlace(row, gradient, clip, rates['encoder step'], 1);
    }

    const loss = (await download(outputs.loss)).data[0];
    discard(Object.entries(outputs).flatMap(([name, output]) => (name.startsWith('gradient:') ? output : [])));
    if (!Number.isFinite(loss))
      throw new Refusal('Training diverged: the loss is not a number. Lower the learning rate.');
    return loss;
  }

  /** Without the frozen weights. The tensors in it go on changing with later steps. */
  async state(): Promise<TrainingState> {
    const tensors: Tensors = {};
    for (const [name, tensor] of Object.entries(this.tensors))
      if (!this.frozen.has(name)) tensors[name] = await download(tensor);
    for (const pack of this.graph.packs) {
      for (const prefix of PREFIXES) {
        for (const [name, tensor] of Object.entries(unpacked(pack, tensors[prefix + pack.name])))
          tensors[prefix + name] = tensor;
        delete tensors[prefix + pack.name];
      }
    }
    return { tensors, steps: this.steps };
  }

  async close(): Promise<void> {
    [...Object.values(this.tensors), ...Object.values(this.uploaded)].forEach(release);
    await this.session.close();
  }

  private arraysOf(name: string): Float32Array[] {
    return PREFIXES.map((prefix) => (this.tensors[prefix + name] as Tensor).data);
  }

  /** A mask is a view, at a random offset, of one long fixed mask. Drawing each afresh would cost as much as a layer. */
  private async masks(sizes: Step['sizes'], random: Random): Promise<Inputs> {
    const inputs: Feeds = {};
    for (const { name, shape } of this.graph.masks) {
      const dims = shape.map((dim) => (typeof dim === 'number' ? dim : sizes[dim]));
      const size = sizeOf(dims);
      if (this.noise.length < size + MASK_OFFSETS) await this.makeNoise(2 * size + MASK_OFFSETS);
      const start = random.below(MASK_OFFSETS);
      inputs[name] = { dims, data: this.noise.subarray(start, start + size) };
      inputs[`${name} start`] = { dims: [1], data: Int32Array.of(start) };
      inputs[`${name} end`] = { dims: [1], data: Int32Array.of(start + size) };
    }
    return inputs;
  }

  /** A longer mask starts with the same values as a shorter one. */
  private async makeNoise(length: number): Promise<void> {
    const [fixed, { dropout }] = [new Random(0), this.settings];
    this.noise = new Float32Array(length);
    for (let i = 0; i < length; i++) this.noise[i] = fixed.next() < dropout ? 0 : 1 / (1 - dropout);
    if (this.device === 'cpu') return;
    if (this.uploaded.noise) release(this.uploaded.noise);
    this.uploaded.noise = await upload({ dims: [length], data: this.noise });
  }
}

/** Linear warm-up, then linear decay to zero. `done` runs from 0 to 1. */
export function learningRateAt(done: number, warmUp: number): number {
  return done < warmUp ? done / warmUp : (1 - done) / (1 - warmUp);
}
