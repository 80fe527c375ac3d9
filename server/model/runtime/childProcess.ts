// Calls between a process and one that it starts from a bundle. They go over Node's IPC channel, since GPU drivers write
// to standard output.
import { fork } from 'node:child_process';
import { createBirpc, type BirpcReturn } from 'birpc';
import { messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import { bundlePath } from './install';

/** The process died or was killed before it answered. */
export class ProcessEnded extends Refusal {
  constructor(
    name: string,
    readonly exit: string,
  ) {
    super(`The ${name}'s process ended (${exit}).`);
  }
}

export interface Child<Api extends object> {
  /** A call that fails in the child rejects with a `Refusal`. */
  readonly rpc: BirpcReturn<Api, object>;
  readonly hasEnded: () => boolean;
  readonly kill: () => void;
}

/** birpc's message, in which `e` is what a call threw. JSON would drop an error's own message. */
type Message = { e?: Pick<Error, 'message'> };
const NO_TIMEOUT = -1;

/** `signal` kills the child. `callbacks` are the functions that it may call. */
export function startChild<Api extends object>(name: string, signal?: AbortSignal, callbacks: object = {}): Child<Api> {
  const child = fork(bundlePath(name), { execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'], signal });
  const rpc = createBirpc<Api, object>(callbacks, {
    post: (message: Message) => child.send(message),
    on: (receive) => void child.on('message', receive),
    deserialize: (message: Message) => ({ ...message, e: message.e && new Refusal(message.e.message) }),
    timeout: NO_TIMEOUT,
  });
  let hasEnded = false;
  const end = (exit: string): void => {
    hasEnded = true;
    void rpc.$rejectPendingCalls(({ reject }) => reject(new ProcessEnded(name, exit)));
  };
  // A call to a child that has already ended raises `error`.
  child.on('exit', (code, killedBy) => end(killedBy ?? `exit code ${code}`)).on('error', (error) => end(error.message));
  return { rpc, hasEnded: () => hasEnded || child.killed, kill: () => void child.kill() };
}

/** Answers the parent's calls until it goes away. `explain` gives the message for a call that throws. */
export function serveParent<Api extends object, Callbacks extends object = object>(
  api: Api,
  explain: (error: unknown) => string = messageOf,
): BirpcReturn<Callbacks, Api> {
  process.on('disconnect', () => process.exit());
  return createBirpc<Callbacks, Api>(api, {
    post: (message: Message) => process.send?.(message),
    on: (receive) => void process.on('message', receive),
    serialize: (message: Message) => ({ ...message, e: message.e && { message: explain(message.e) } }),
    timeout: NO_TIMEOUT,
  });
}
