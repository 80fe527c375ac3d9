import { afterEach, expect, test, vi } from 'vitest';
import { ModelClient } from '../../server/model/runtime/modelClient';

const world = vi.hoisted(() => ({ deaths: 0 }));

// A model process that dies while loading, so many times.
vi.mock('node:child_process', async (original) => {
  const { fakeChild } = await import('../support/fakeChild');
  const fork = () =>
    fakeChild((die) => ({
      load: () => (world.deaths-- > 0 ? die('SIGKILL') : { device: 'cpu' }),
      tag: () => 'tagged',
    }));
  return { ...(await original()), fork };
});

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
