// Runs windows through the model.
import * as z from 'zod';
import { LRUCache } from 'lru-cache';
import { sizeOf, zeros, type Tensor } from '../graph/graph';
import { ALL_PROPERTIES, byProperty } from '../network/allProperties';
import { groupByLength, lookUpRows, makeBatch } from '../network/batch';
import { configOfPass, inferenceGraph, PRECISIONS, type ForwardPass, type Precision } from '../network/inference';
import { wordEmbeddings, type Model } from '../network/model';
import { tokenCount, type Window, type WindowScores } from '../network/windows';
import { ResidentVectors } from './residentVectors';
import { download, openSession, type Device, type Inputs, type Output, type Session } from './session';

export interface ScorerOptions {
  /** By default int8 on the CPU, and on the GPU fp16 if the adapter has it. */
  readonly precision?: Precision;
  /** A batch always holds at least one window. */
  readonly batchTokens?: number;
  /** How many recent windows' shared vectors to keep for the other pass. */
  readonly sharedWindows?: number;
  readonly threads?: number;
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
  if (rows.length === 1) return { dims: [1, ...dims], data: rows[0] };
  const stacked = zeros(rows.length, ...dims);
  rows.forEach((row, b) => stacked.data.set(row, b * sizeOf(dims)));
  return stacked;
}

function keyOf({ words }: Window): string {
  const numbers: number[] = [];
  for (const { pieces, shape } of words) numbers.push(...pieces, -1 - shape);
  return Buffer.from(Int32Array.from(numbers).buffer).toString('latin1');
}

function withoutEntities(window: Window): Window {
  return { ...window, entities: [] };
}

export class Scorer {
  /** False once the GPU's fp16 has failed `auto`'s comparison. That holds for every model that the process runs. */
  static allowsFp16 = true;

  private readonly sessions: Partial<Record<ForwardPass, Promise<Session>>> = {};
  private readonly vectors?: LRUCache<string, Float32Array>;
  private readonly resident: ResidentVectors;

  private constructor(
    private readonly model: Model,
    private readonly device: Device,
    readonly precision: Precision,
    private readonly options: ScorerOptions,
  ) {
    const { sharedWindows = 0 } = options;
    if (sharedWindows > 0) this.vectors = new LRUCache({ max: sharedWindows });
    this.resident = new ResidentVectors(sharedWindows, precision === 'fp16');
  }

  static async open(model: Model, device: Device, options: ScorerOptions = {}): Promise<Scorer> {
    const named = namedPrecision();
    const scorer = (precision: Precision): Scorer => new Scorer(model, device, precision, options);
    const precision = options.precision ?? named ?? (device === 'cpu' ? 'int8' : undefined);
    if (precision) return scorer(precision);
    if (!Scorer.allowsFp16) return scorer('fp32');
    const half = scorer('fp16');
    if (await half.works()) return half;
    await half.close();
    return scorer('fp32');
  }

  async close(): Promise<void> {
    await this.resident.close();
    for (const opened of await Promise.allSettled(Object.values(this.sessions)))
      if (opened.status === 'fulfilled') await opened.value.close();
  }

  /** Builds every graph now, and not when it is first needed. */
  async prepare(): Promise<void> {
    if (this.model.config.architecture.sharedLayers > 0) await this.sessionOf('shared');
    await this.sessionOf('tagging');
    await this.sessionOf('relating');
  }

  /** Groups windows of similar length. */
  batches(windows: readonly Window[]): Window[][] {
    return groupByLength(windows, tokenCount, this.options.batchTokens ?? BATCH_TOKENS[this.device]);
  }

  /** The windows of a batch must be of one kind: all with entities, or all without. */
  async score(windows: readonly Window[]): Promise<WindowScores[]> {
    const pass = windows[0].entities.length === 0 ? 'tagging' : 'relating';
    const { architecture, encoder } = this.model.config;
    if (architecture.sharedLayers === 0) return this.scores(pass, windows);
    if (this.device === 'gpu')
      return this.resident.withVectors(
        windows.map((window) => ({ key: keyOf(window), tokens: tokenCount(window) })),
        async (missing) =>
          (
            await this.run(
              'shared',
              missing.map((i) => withoutEntities(windows[i])),
            )
          ).vectors,
        (shared) => this.scores(pass, windows, shared),
      );
    const vectors = stack(await this.shared(windows), [Math.max(...windows.map(tokenCount)), encoder.hidden_size]);
    return this.scores(pass, windows, { vectors });
  }

  /** For each window, the shared layers' vectors of its tokens. */
  private async shared(windows: readonly Window[]): Promise<Float32Array[]> {
    const keys = windows.map(keyOf);
    const found = keys.map((key) => this.vectors?.get(key));
    const missing = [...windows.keys()].filter((i) => !found[i]);
    const plain = missing.map((i) => withoutEntities(windows[i]));
    for (const [n, { vectors }] of (plain.length > 0 ? await this.scores('shared', plain) : []).entries()) {
      const own = vectors.subarray(0, tokenCount(plain[n]) * this.model.config.encoder.hidden_size);
      found[missing[n]] = own;
      this.vectors?.set(keys[missing[n]], own);
    }
    return found as Float32Array[];
  }

  private sessionOf(pass: ForwardPass): Promise<Session> {
    const { model, device, precision } = this;
    const resident = pass === 'shared' ? ['vectors'] : [];
    return (this.sessions[pass] ??= openSession(
      inferenceGraph(model, pass, device, precision),
      device,
      resident,
      this.options.threads,
    ));
  }

  private async run(pass: ForwardPass, windows: readonly Window[], shared?: Inputs): Promise<Record<string, Output>> {
    const { config, tokenizer } = this.model;
    const session = await this.sessionOf(pass);
    const { ids, inputs, sizes } = makeBatch(windows, tokenizer, configOfPass(config, pass));
    const dims = [sizes.B, sizes.T];
    const words = (): Inputs =>
      this.device === 'gpu'
        ? { ids: { dims, data: ids } }
        : { words: lookUpRows(wordEmbeddings(this.model), ids, dims) };
    return session.run({ ...inputs, ...(shared ?? words()) });
  }

  private async scores(pass: ForwardPass, windows: readonly Window[], shared?: Inputs): Promise<WindowScores[]> {
    const scores = windows.map((): Record<string, Float32Array> => ({}));
    for (const [head, output] of Object.entries(await this.run(pass, windows, shared))) {
      const { data } = await download(output);
      const size = data.length / windows.length;
      scores.forEach((heads, b) => (heads[head] = windows.length === 1 ? data : data.slice(b * size, (b + 1) * size)));
    }
    return scores.map(({ [ALL_PROPERTIES]: all, ...heads }) =>
      all ? { ...heads, ...byProperty(all, this.model.config.labels) } : heads,
    );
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
