import { EventEmitter } from 'node:events';
import { createBirpc } from 'birpc';

/** Stands in for a forked process. `functionsOf` is given `die`, which ends it with a signal and never answers. */
export function fakeChild(functionsOf, { signal } = {}) {
  const [child, inbox] = [new EventEmitter(), new EventEmitter()];
  const die = (killedBy) => new Promise(() => setImmediate(() => child.emit('exit', null, killedBy)));
  createBirpc(functionsOf(die), {
    post: (message) => setImmediate(() => child.emit('message', message)),
    on: (receive) => void inbox.on('message', receive),
  });
  child.send = (message) => setImmediate(() => inbox.emit('message', message));
  child.kill = () => void ((child.killed = true), die('SIGTERM'));
  signal?.addEventListener('abort', child.kill);
  return child;
}
