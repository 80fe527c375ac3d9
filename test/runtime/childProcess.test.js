import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Refusal } from '../../server/core/base/refusal';
import { ProcessEnded, startChild } from '../../server/model/runtime/childProcess';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { scratch } from '../support/files';

let child;
afterEach(() => {
  child.kill();
  vi.unstubAllEnvs();
});

test('a refusal in the child is one in the parent, whatever the child prints', async () => {
  vi.stubEnv('NODE_OPTIONS', '--import=data:text/javascript,setInterval(console.log,1,{})');
  child = startChild('model');
  const error = await child.rpc.load(join(scratch(), 'absent'), 'cpu').catch((thrown) => thrown);
  expect(error.constructor).toBe(Refusal);
  expect(error.message).toContain('absent');
  expect(child.hasEnded()).toBe(false);
});

test('a cancelled job ends, and the next is answered', async () => {
  child = startChild('model');
  await child.rpc.load(STARTER_MODEL, 'cpu');
  const note = Array.from({ length: 2000 }, (_, i) => `She had ${i} polyps.`).join(' ');
  const job = child.rpc.tag(2, note, { background: true });
  await child.rpc.cancel.asEvent(2);
  await expect(job).rejects.toThrow('cancelled');
  expect((await child.rpc.tag(3, 'She had a colonoscopy.', {})).mentions).not.toEqual([]);
});

test('the end of the child fails the call that waits, and any later one', async () => {
  child = startChild('model');
  const waiting = child.rpc.load(STARTER_MODEL, 'cpu');
  child.kill();
  await expect(waiting).rejects.toThrow("The model's process ended (SIGTERM).");
  await expect(child.rpc.load(STARTER_MODEL, 'cpu')).rejects.toThrow(ProcessEnded);
});
