// Starts the model's process when it is first needed, and again if it dies.
import { fork, type ChildProcess } from 'node:child_process';
import type { Mention } from '../annotation/annotations';
import type { Relating, Tagging, Thresholds } from '../annotation/candidates';
import { messageOf } from '../messages/errors';
import type { Range } from '../text/span';
import { gpuFailure, type ChosenDevice, type DeviceChoice } from './device';
import { bundlePath } from './install';

export interface Ask {
  /** Asks for the results in this part of the text alone. */
  readonly within?: Range;
  /** Gives way to every other request. */
  readonly background?: boolean;
  readonly signal?: AbortSignal;
}

export type ModelRequest =
  | { method: 'load'; folder: string; device: DeviceChoice }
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

class ProcessEnded extends Error {}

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
      else this.waiting.get(id)?.reject(new Error(error));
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

export class ModelClient {
  private running?: { connection: Connection; loaded: Promise<RunningModel>; failed?: boolean };
  private closed = false;
  /** Set once `auto` has lost its GPU, after which it stays on the CPU. */
  private gpuFailure?: string;

  constructor(
    private readonly folder: string,
    private readonly device: DeviceChoice,
    private readonly onStatus: (status: ModelStatus) => void = () => undefined,
  ) {}

  describe(): Promise<RunningModel> {
    return this.start().loaded;
  }

  tag(text: string, { signal, ...ask }: Ask = {}): Promise<Tagging> {
    return this.call({ method: 'tag', text, ...ask }, signal);
  }

  relate(text: string, mentions: readonly Mention[], { signal, ...ask }: Ask = {}): Promise<Relating> {
    return this.call({ method: 'relate', text, mentions, ...ask }, signal);
  }

  close(): void {
    this.closed = true;
    this.running?.connection.close();
  }

  /** A model that failed to load is not tried again; its owner makes a new client when something has changed. */
  private start(): NonNullable<ModelClient['running']> {
    if (this.closed) throw new Error('The model was closed.');
    if (this.running && (this.running.failed || !this.running.connection.ended)) return this.running;
    const connection = new Connection();
    const loaded = connection
      .send<RunningModel>({ method: 'load', folder: this.folder, device: this.gpuFailure ? 'cpu' : this.device })
      .then((model) => ({ ...model, reason: this.gpuFailure ?? model.reason }));
    const running: NonNullable<ModelClient['running']> = (this.running = { connection, loaded });
    this.onStatus({ state: 'loading' });
    loaded.then(
      (model) => this.onStatus({ state: 'ready', ...model }),
      (error: unknown) => {
        running.failed = true;
        this.fail(error);
      },
    );
    return running;
  }

  private async call<T>(request: ModelRequest, signal?: AbortSignal, retry: boolean = true): Promise<T> {
    const { connection, loaded } = this.start();
    const { device } = await loaded;
    signal?.throwIfAborted();
    try {
      return await connection.send<T>(request, signal);
    } catch (error) {
      if (signal?.aborted) throw error;
      if (device === 'gpu' && this.device === 'auto' && !this.closed) {
        this.gpuFailure ??= gpuFailure(error);
        connection.close();
        return this.call(request, signal, retry);
      }
      if (retry && error instanceof ProcessEnded) return this.call(request, signal, false);
      this.fail(error);
      throw error;
    }
  }

  private fail(error: unknown): void {
    this.running?.connection.close();
    if (!this.closed) this.onStatus({ state: 'failed', message: messageOf(error) });
  }
}
