import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { ModelClient } from '../../server/model/runtime/modelClient';

// A model process that finds a GPU, and loses it at its first real work.
vi.mock('node:child_process', async (original) => ({
  ...(await original()),
  fork() {
    const child = new EventEmitter();
    let device;
    child.kill = () => child.emit('exit', null, 'SIGTERM');
    child.send = ({ id, request }) =>
      setImmediate(() => {
        device ??= request.device === 'cpu' ? 'cpu' : 'gpu';
        if (request.method === 'load') child.emit('message', { id, result: { name: 'm', device } });
        else if (device === 'cpu') child.emit('message', { id, result: 'tagged' });
        else if (request.text === 'crash') child.emit('exit', null, 'SIGSEGV');
        else child.emit('message', { id, error: 'Device lost' });
      });
    return child;
  },
}));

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
