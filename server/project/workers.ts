// Shares a long loop over a project among processes, since each has only one thread for JavaScript.
import { setImmediate } from 'node:timers/promises';
import { startChild, type Child } from '../model/runtime/childProcess';
import { threadCount } from '../model/runtime/session';
import type { Project, ProjectOptions } from './project';

/** Does one item of the loop, such as a note by its path. The result must be plain data. */
export type Step<Result> = (key: string) => Promise<Result>;

/** What a worker can do. cli/workerProcess.ts lists them. */
export interface Job<Setup, Result> {
  readonly name: string;
  start(project: Project, setup: Setup): Step<Result> | Promise<Step<Result>>;
}

export interface WorkerApi {
  start(job: string, paths: readonly string[], options: ProjectOptions, setup: unknown): Promise<void>;
  step(key: string): Promise<unknown>;
}

/** Each holds the project's listing, and perhaps a model. */
const MOST_PROCESSES = 4;
/** A worker has its next key at hand, since this process answers only between its own steps. */
const KEYS_AT_HAND = 2;
/** Results wait for their turn, so no process goes further ahead than this. */
const MOST_AHEAD = 64;

/** This one included. */
export function processCount(): number {
  return Math.min(MOST_PROCESSES, threadCount());
}

export interface Hiring {
  readonly count?: number;
  /** A loop that ends sooner starts no process. */
  readonly afterMilliseconds?: number;
}

export class Workers<Setup, Result> implements Disposable {
  private readonly children: Child<WorkerApi>[] = [];
  /** A worker stands here once for each further key that it can take. */
  private readonly free: Child<WorkerApi>[] = [];
  private readonly timer?: NodeJS.Timeout;

  constructor(
    job: Job<Setup, Result>,
    { paths, options }: Project,
    setup: Setup,
    { count = processCount() - 1, afterMilliseconds = 500 }: Hiring = {},
  ) {
    const hire = (): void => {
      while (this.children.length < count) {
        const child = startChild<WorkerApi>('worker');
        this.children.push(child);
        child.rpc.start(job.name, paths, options, setup).then(
          () => this.free.push(...Array<typeof child>(KEYS_AT_HAND).fill(child)),
          () => child.kill(),
        );
      }
    };
    if (afterMilliseconds > 0) this.timer = setTimeout(hire, afterMilliseconds);
    else hire();
  }

  /** The results, in the keys' order. `own` takes the keys that no worker is free for, and those that a worker fails at. */
  async *map(keys: readonly string[], own: Step<Result>): AsyncGenerator<Result> {
    const results = new Map<number, Result>();
    const handedOut = new Map<number, Promise<unknown>>();
    let [turn, next] = [0, 0];
    const isOpen = (): boolean => next < Math.min(keys.length, turn + MOST_AHEAD);
    const handOut = (): void => {
      while (this.free.length > 0 && isOpen()) {
        const [child, i] = [this.free.shift() as Child<WorkerApi>, next++];
        const take = (result: unknown): void => {
          results.set(i, result as Result);
          this.free.push(child);
          handOut();
        };
        handedOut.set(i, child.rpc.step(keys[i]).then(take, child.kill));
      }
    };
    for (; turn < keys.length; turn++) {
      while (!results.has(turn)) {
        await setImmediate();
        handOut();
        const i = isOpen() && !results.has(turn) ? next++ : turn;
        await handedOut.get(i);
        if (!results.has(i)) results.set(i, await own(keys[i]));
      }
      yield results.get(turn) as Result;
      results.delete(turn);
      handedOut.delete(turn);
    }
  }

  [Symbol.dispose](): void {
    clearTimeout(this.timer);
    for (const child of this.children) child.kill();
  }
}
