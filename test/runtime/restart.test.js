import { EventEmitter } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { ModelClient } from '../../server/model/runtime/modelClient';

const world = vi.hoisted(() => ({ deaths: 0 }));

// A model process that dies while loading, so many times.
vi.mock('node:child_process', async (original) => ({
  ...(await original()),
  fork() {
    const child = new EventEmitter();
    const dies = world.deaths-- > 0;
    child.kill = () => undefined;
    child.send = ({ id, request }) =>
      setImmediate(() => {
        if (dies) child.emit('exit', null, 'SIGKILL');
        else child.emit('message', { id, result: request.method === 'load' ? { device: 'cpu' } : 'tagged' });
      });
    return child;
  },
}));

afterEach(() => vi.useRealTimers());

test('a process that dies while loading is started again for the very request that was waiting', async () => {
  world.deaths = 2;
  expect(await new ModelClient('folder', 'cpu').tag('text')).toBe('tagged');
});

test('one that keeps dying is reported, left alone for a while, and then tried again', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  world.deaths = 3;
  const client = new ModelClient('folder', 'cpu');
  for (let i = 0; i < 2; i++) await expect(client.tag('text')).rejects.toThrow(/SIGKILL/);
  vi.advanceTimersByTime(11_000);
  expect(await client.tag('text')).toBe('tagged');
});
