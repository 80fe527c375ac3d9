import { expect, test, vi } from 'vitest';
import { ModelClient } from '../../server/model/runtime/modelClient';

// A model process that finds a GPU, and loses it at its first real work.
vi.mock('node:child_process', async (original) => {
  const { fakeChild } = await import('../support/fakeChild');
  const fork = () => {
    let device;
    return fakeChild((die) => ({
      load: (_folder, choice) => ({ name: 'm', device: (device = choice === 'cpu' ? 'cpu' : 'gpu') }),
      tag(_job, text) {
        if (device === 'cpu') return 'tagged';
        if (text === 'crash') return die('SIGSEGV');
        throw new Error('Device lost');
      },
    }));
  };
  return { ...(await original()), fork };
});

test.each([
  ['error', /the GPU failed: Device lost/],
  ['crash', /the GPU failed: .*SIGSEGV/],
])('after an %s on the GPU, auto goes on with the CPU and says why', async (text, reason) => {
  const statuses = [];
  const client = new ModelClient('folder', 'auto', (status) => statuses.push(status));
  expect(await Promise.all([client.tag(text), client.tag(text)])).toEqual(['tagged', 'tagged']);
  expect(statuses.at(-1)).toMatchObject({ state: 'ready', device: 'cpu', reason: expect.stringMatching(reason) });
});

test('a GPU that was asked for by name is not left', async () => {
  await expect(new ModelClient('folder', 'gpu').tag('error')).rejects.toThrow('Device lost');
});
