// Runs windows through the model.
import * as z from 'zod';
import { Recent } from '../base/recent';
import { sizeOf, zeros, type Tensor, type Tensors } from '../graph/graph';
import { groupByLength, lookUpRows, makeBatch } from '../model/batch';
import type { WindowScores } from '../model/decode';
import { configOfPass, inferenceGraphs, PRECISIONS, type ForwardPass, type Precision } from '../model/inference';
import { wordEmbeddings, type Model } from '../model/model';
import { tokenCount, type Window } from '../model/windows';
import { download, openSession, type Device, type Session } from './session';

export interface ScorerOptions {
  /** By default int8 on the CPU, and on the GPU fp16 if the adapter has it. */
  readonly precision?: Precision;
  /** A batch always holds at least one window. */
  readonly batchTokens?: number;
  /** How many recent windows' shared vectors to keep for the other pass. */
  readonly sharedWindows?: number;
}

/**
 * On the CPU one window is nearly as fast as a batch, and gets int8 scales of its own, so its scores are the same whatever
 * else is being scored: shards agree, and an edit leaves other suggestions as they were.
 */
const BATCH_TOKENS: Record<Device, number> = { cpu: 1, gpu: 8192 };

const precisionVariable = z.enum(PRECISIONS, `CHRONOLENS_PRECISION must be one of ${PRECISIONS.join(', ')}.`);

export function namedPrecision(): Precision | undefined {
  const named = precisionVariable.optional().safeParse(process.env.CHRONOLENS_PRECISION || undefined);
  if (named.error) throw new Error(named.error.issues[0].message);
  return named.data;
}

/** Rows that are shorter than `dims` are filled with zeros. */
function stack(rows: readonly Float32Array[], dims: readonly number[]): Tensor {
  const stacked = zeros(rows.length, ...dims);
  rows.forEach((row, b) => stacked.data.set(row, b * sizeOf(dims)));
  return stacked;
}

export class Scorer {
  /** False once the GPU's fp16 has failed `auto`'s comparison. That holds for every model that the process runs. */
  static trustsHalves = true;

  private readonly sessions: Partial<Record<ForwardPass, Promise<Session>>> = {};
  private readonly graphOf: (pass: ForwardPass) => Uint8Array;

  private constructor(
    private readonly model: Model,
    private readonly device: Device,
    readonly precision: Precision,
    private readonly batchTokens: number,
    private readonly vectors: Recent<Float32Array>,
  ) {
    this.graphOf = inferenceGraphs(model, precision);
  }

  static async open(model: Model, device: Device, options: ScorerOptions = {}): Promise<Scorer> {
    const named = namedPrecision();
    const scorer = (precision: Precision): Scorer =>
      new Scorer(
        model,
        device,
        precision,
        options.batchTokens ?? BATCH_TOKENS[device],
        new Recent(options.sharedWindows ?? 0),
      );
    const precision = options.precision ?? named ?? (device === 'cpu' ? 'int8' : undefined);
    if (precision) return scorer(precision);
    if (!Scorer.trustsHalves) return scorer('fp32');
    const half = scorer('fp16');
    if (await half.works()) return half;
    await half.close();
    return scorer('fp32');
  }

  async close(): Promise<void> {
    for (const opened of await Promise.allSettled(Object.values(this.sessions)))
      if (opened.status === 'fulfilled') await opened.value.close();
  }

  /** Groups of like length. */
  batches(windows: readonly Window[]): Window[][] {
    return groupByLength(windows, tokenCount, this.batchTokens);
  }

  /** The windows of a batch must be of one kind: all with entities, or all without. */
  async score(windows: readonly Window[]): Promise<WindowScores[]> {
    const pass = windows[0].entities.length === 0 ? 'tagging' : 'relating';
    return this.run(
      pass,
      windows,
      this.model.config.architecture.sharedLayers > 0 ? await this.shared(windows) : undefined,
    );
  }

  /** For each window, the shared layers' vectors of its tokens. */
  private async shared(windows: readonly Window[]): Promise<Float32Array[]> {
    const keys = windows.map(({ words }) => words.map(({ pieces, shape }) => `${pieces.join()}:${shape}`).join(' '));
    const found = keys.map((key) => this.vectors.get(key));
    const missing = [...windows.keys()].filter((i) => !found[i]);
    const bare = missing.map((i) => ({ ...windows[i], entities: [] }));
    for (const [n, { vectors }] of (bare.length > 0 ? await this.run('shared', bare) : []).entries()) {
      const own = vectors.subarray(0, tokenCount(bare[n]) * this.model.config.encoder.hidden_size);
      found[missing[n]] = own;
      this.vectors.set(keys[missing[n]], own);
    }
    return found as Float32Array[];
  }

  private async run(
    pass: ForwardPass,
    windows: readonly Window[],
    shared?: readonly Float32Array[],
  ): Promise<WindowScores[]> {
    const { config, tokenizer } = this.model;
    const session = await (this.sessions[pass] ??= openSession(this.graphOf(pass), this.device));
    const { ids, inputs, sizes } = makeBatch(windows, tokenizer, configOfPass(config, pass));
    const tokens: Tensors = shared
      ? { vectors: stack(shared, [sizes.T, config.encoder.hidden_size]) }
      : { words: lookUpRows(wordEmbeddings(this.model), ids, [sizes.B, sizes.T]) };
    const outputs = await session.run({ ...inputs, ...tokens });
    const scores = windows.map((): Record<string, Float32Array> => ({}));
    for (const [head, output] of Object.entries(outputs)) {
      const { data } = await download(output);
      const size = data.length / sizes.B;
      scores.forEach((heads, b) => (heads[head] = data.slice(b * size, (b + 1) * size)));
    }
    return scores;
  }

  /** ONNX Runtime does not say whether an adapter has fp16, but fails on the first run if it has not. */
  private works(): Promise<boolean> {
    const words = [{ start: 0, end: 1, text: 'a', pieces: this.model.tokenizer.encodeWord('a'), shape: 0 }];
    return this.score([{ words, entities: [], offset: 0 }]).then(
      ([{ tags }]) => tags.every(Number.isFinite),
      () => false,
    );
  }
}
