// Starts the model's process when it is first needed, and again if it dies.
import type { Mention } from '../../core/annotation/annotations';
import type { Relating, Tagging, Thresholds } from '../../core/annotation/candidates';
import { messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import type { Range } from '../../core/text/span';
import type { Dating } from '../../core/time/reader';
import { ProcessEnded, startChild, type Child } from './childProcess';
import { GpuFallback, type ChosenDevice, type DeviceChoice } from './device';

/** Identifies one annotator's live learning. Without a folder, it learns only from the notes named in `Changes`. */
export interface Learner {
  readonly folder?: string;
  readonly annotator: string;
  readonly pass: string;
  readonly encoding: string;
}

export interface Changes {
  /** The notes whose files may have changed. */
  readonly paths: readonly string[];
  /** Whether the files of any other note may have changed too. */
  readonly anywhere?: boolean;
  /** No cache file is created until the annotator has edited something. */
  readonly hasEdited?: boolean;
}

export interface Learned {
  /** Changes whenever the suggestions may. It is empty until something is learned. */
  readonly revision: string;
  /** How many sentences and notes it has learned from. */
  readonly sentences: number;
  readonly notes: number;
  /** Whether newer sentences now push the oldest out. */
  readonly isFull: boolean;
  /** How many entities and links were suggested in recent notes, and how many of those were kept. */
  readonly offered: number;
  readonly kept: number;
}

export interface Ask {
  readonly learner?: Learner;
  /** Asks for the results in this part of the text alone. */
  readonly within?: Range;
  readonly dating?: Dating;
  /** Runs only while no other request is waiting. */
  readonly background?: boolean;
  readonly signal?: AbortSignal;
}

/** What the model's process does. The caller numbers each `job`, so that it can cancel it. */
export interface ModelApi {
  load(folder: string, device: DeviceChoice): Promise<RunningModel>;
  learn(job: number, learner: Learner, changes: Changes): Promise<Learned>;
  tag(job: number, text: string, ask: Omit<Ask, 'signal'>): Promise<Tagging>;
  relate(job: number, text: string, mentions: readonly Mention[], ask: Omit<Ask, 'signal'>): Promise<Relating>;
  cancel(job: number): void;
}

export interface RunningModel extends ChosenDevice {
  readonly name: string;
  readonly thresholds: Thresholds;
}

export type ModelStatus =
  { state: 'loading' } | ({ state: 'ready' } & RunningModel) | { state: 'failed'; message: string };

interface Running {
  readonly child: Child<ModelApi>;
  readonly model: RunningModel;
}

const MOST_STARTS = 3;
const RETRY_MILLISECONDS = 10_000;

export class ModelClient {
  private running?: Promise<Running>;
  private child?: Child<ModelApi>;
  private lastJob = 0;
  private loading = false;
  private retryAt?: number;
  private closed = false;
  private readonly fallback: GpuFallback;

  constructor(
    private readonly folder: string,
    device: DeviceChoice,
    private readonly onStatus: (status: ModelStatus) => void = () => undefined,
  ) {
    this.fallback = new GpuFallback(device);
  }

  async describe(): Promise<RunningModel> {
    return (await this.start()).model;
  }

  tag(text: string, { signal, ...ask }: Ask = {}): Promise<Tagging> {
    return this.call((api, job) => api.tag(job, text, ask), signal);
  }

  relate(text: string, mentions: readonly Mention[], { signal, ...ask }: Ask = {}): Promise<Relating> {
    return this.call((api, job) => api.relate(job, text, mentions, ask), signal);
  }

  /** A failure leaves the model running, and suggesting as it did. */
  async learn(learner: Learner, changes: Changes, retry: boolean = true): Promise<Learned> {
    const { child } = await this.start();
    try {
      return await child.rpc.learn(++this.lastJob, learner, changes);
    } catch (error) {
      if (retry && error instanceof ProcessEnded) return this.learn(learner, changes, false);
      throw error;
    }
  }

  close(): void {
    this.closed = true;
    this.child?.kill();
  }

  /** A model that failed to load is left alone for a while, since every edit asks for it. */
  private start(): Promise<Running> {
    if (this.closed) throw new Refusal('The model was closed.');
    const needsStart =
      this.retryAt === undefined ? !this.loading && this.child?.hasEnded() : performance.now() > this.retryAt;
    if (this.running && !needsStart) return this.running;
    this.retryAt = undefined;
    this.loading = true;
    this.onStatus({ state: 'loading' });
    this.running = this.load().finally(() => (this.loading = false));
    this.running.then(
      ({ model }) => this.onStatus({ state: 'ready', ...model }),
      (error: unknown) => {
        this.retryAt = performance.now() + RETRY_MILLISECONDS;
        this.fail(error);
      },
    );
    return this.running;
  }

  private async load(attempt: number = 1): Promise<Running> {
    const child = startChild<ModelApi>('model');
    this.child = child;
    try {
      const model = await child.rpc.load(this.folder, this.fallback.device);
      return { child, model: { ...model, reason: this.fallback.reason ?? model.reason } };
    } catch (error) {
      if (!(error instanceof ProcessEnded) || this.closed || attempt === MOST_STARTS) throw error;
      // A process that dies twice while loading may be crashing in the GPU's driver.
      if (attempt === MOST_STARTS - 1) this.fallback.switchesToCpu('gpu', error);
      return this.load(attempt + 1);
    }
  }

  private async call<T>(
    request: (api: ModelApi, job: number) => Promise<T>,
    signal?: AbortSignal,
    retry: boolean = true,
  ): Promise<T> {
    const { child, model } = await this.start();
    signal?.throwIfAborted();
    const job = ++this.lastJob;
    const cancel = (): void => void child.rpc.cancel.asEvent(job);
    signal?.addEventListener('abort', cancel);
    try {
      return await request(child.rpc, job).finally(() => signal?.removeEventListener('abort', cancel));
    } catch (error) {
      if (signal?.aborted) throw error;
      if (!this.closed && this.fallback.switchesToCpu(model.device, error)) {
        child.kill();
        return this.call(request, signal, retry);
      }
      if (retry && error instanceof ProcessEnded) return this.call(request, signal, false);
      this.fail(error);
      throw error;
    }
  }

  private fail(error: unknown): void {
    this.child?.kill();
    if (!this.closed) this.onStatus({ state: 'failed', message: messageOf(error) });
  }
}
