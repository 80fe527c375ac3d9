// Starts the model's process when it is first needed, and again if it dies.
import { fork, type ChildProcess } from 'node:child_process';
import type { Mention } from '../../core/annotation/annotations';
import type { Relating, Tagging, Thresholds } from '../../core/annotation/candidates';
import { messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import type { Range } from '../../core/text/span';
import type { Dating } from '../../core/time/reader';
import { GpuFallback, type ChosenDevice, type DeviceChoice } from './device';
import { bundlePath } from './install';

/** Whose live learning is meant. Without a folder, it knows only the notes that it is told of. */
export interface Learner {
  readonly folder?: string;
  readonly annotator: string;
  readonly pass: string;
  readonly encoding: string;
}

export interface Changes {
  /** The notes whose files may have changed. */
  readonly paths: readonly string[];
  /** Any other note's may have too. */
  readonly anywhere?: boolean;
  /** Until the annotator edits something, no cache is begun. */
  readonly hasEdited?: boolean;
}

export interface Learned {
  /** Changes whenever the suggestions may. It is empty until something is learned. */
  readonly revision: string;
  /** How many it has learned from. */
  readonly sentences: number;
  readonly notes: number;
  /** Whether newer sentences now push the oldest out. */
  readonly isFull: boolean;
  /** Of the entities and links that were suggested in recent notes. */
  readonly offered: number;
  readonly kept: number;
}

export interface Ask {
  readonly learner?: Learner;
  /** Asks for the results in this part of the text alone. */
  readonly within?: Range;
  readonly dating?: Dating;
  /** Gives way to every other request. */
  readonly background?: boolean;
  readonly signal?: AbortSignal;
}

export type ModelRequest =
  | { method: 'load'; folder: string; device: DeviceChoice }
  | { method: 'learn'; learner: Learner; changes: Changes }
  | (Omit<Ask, 'signal'> & { text: string } & ({ method: 'tag' } | { method: 'relate'; mentions: readonly Mention[] }));

export interface ModelMessage {
  id: number;
  request: ModelRequest | 'cancel';
}

export interface ModelReply {
  id: number;
  result?: unknown;
  error?: string;
}

export interface RunningModel extends ChosenDevice {
  readonly name: string;
  readonly thresholds: Thresholds;
}

export type ModelStatus =
  { state: 'loading' } | ({ state: 'ready' } & RunningModel) | { state: 'failed'; message: string };

class ProcessEnded extends Refusal {}

class Connection {
  ended = false;
  private readonly child: ChildProcess = fork(bundlePath('model'), {
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  private lastId = 0;

  constructor() {
    this.child.on('message', ({ id, result, error }: ModelReply) => {
      if (error === undefined) this.waiting.get(id)?.resolve(result);
      else this.waiting.get(id)?.reject(new Refusal(error));
      this.waiting.delete(id);
    });
    const end = (cause: string): void => {
      this.ended = true;
      for (const call of this.waiting.values()) call.reject(new ProcessEnded(`The model's process ended (${cause}).`));
      this.waiting.clear();
    };
    this.child
      .on('exit', (code, signal) => end(signal ?? `exit code ${code}`))
      .on('error', (error) => end(error.message));
  }

  send<T>(request: ModelRequest, signal?: AbortSignal): Promise<T> {
    const id = ++this.lastId;
    const cancel = (): void => void this.child.send({ id, request: 'cancel' } satisfies ModelMessage);
    signal?.addEventListener('abort', cancel);
    return new Promise<T>((resolve, reject) => {
      this.waiting.set(id, { resolve, reject });
      this.child.send({ id, request } satisfies ModelMessage);
    }).finally(() => signal?.removeEventListener('abort', cancel));
  }

  close(): void {
    this.ended = true;
    this.child.kill();
  }
}

interface Running {
  readonly connection: Connection;
  readonly model: RunningModel;
}

const MOST_STARTS = 3;
const RETRY_MILLISECONDS = 10_000;

export class ModelClient {
  private running?: Promise<Running>;
  private connection?: Connection;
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
    return this.call({ method: 'tag', text, ...ask }, signal);
  }

  relate(text: string, mentions: readonly Mention[], { signal, ...ask }: Ask = {}): Promise<Relating> {
    return this.call({ method: 'relate', text, mentions, ...ask }, signal);
  }

  /** A failure leaves the model running, and suggesting as it did. */
  async learn(learner: Learner, changes: Changes, retry: boolean = true): Promise<Learned> {
    const { connection } = await this.start();
    try {
      return await connection.send({ method: 'learn', learner, changes });
    } catch (error) {
      if (retry && error instanceof ProcessEnded) return this.learn(learner, changes, false);
      throw error;
    }
  }

  close(): void {
    this.closed = true;
    this.connection?.close();
  }

  /** A model that failed to load is left alone for a while, since every edit asks for it. */
  private start(): Promise<Running> {
    if (this.closed) throw new Refusal('The model was closed.');
    const needsStart =
      this.retryAt === undefined ? !this.loading && this.connection?.ended : performance.now() > this.retryAt;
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
    const connection = new Connection();
    this.connection = connection;
    try {
      const { device } = this.fallback;
      const model = await connection.send<RunningModel>({ method: 'load', folder: this.folder, device });
      return { connection, model: { ...model, reason: this.fallback.reason ?? model.reason } };
    } catch (error) {
      if (!(error instanceof ProcessEnded) || this.closed || attempt === MOST_STARTS) throw error;
      // A process that dies twice while loading may be dying of the GPU's driver.
      if (attempt === MOST_STARTS - 1) this.fallback.leaves('gpu', error);
      return this.load(attempt + 1);
    }
  }

  private async call<T>(request: ModelRequest, signal?: AbortSignal, retry: boolean = true): Promise<T> {
    const { connection, model } = await this.start();
    signal?.throwIfAborted();
    try {
      return await connection.send<T>(request, signal);
    } catch (error) {
      if (signal?.aborted) throw error;
      if (!this.closed && this.fallback.leaves(model.device, error)) {
        connection.close();
        return this.call(request, signal, retry);
      }
      if (retry && error instanceof ProcessEnded) return this.call(request, signal, false);
      this.fail(error);
      throw error;
    }
  }

  private fail(error: unknown): void {
    this.connection?.close();
    if (!this.closed) this.onStatus({ state: 'failed', message: messageOf(error) });
  }
}
