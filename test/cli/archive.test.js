import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { CLI, cli, put, scratch, snapshot } from '../support/files';

const folder = scratch();
readStarterCorpus()
  .test.slice(0, 16)
  .forEach(({ name, text }) => put(join(folder, `${name}.txt`), text.slice(0, 400)));
const command = (out, ...more) => ['predict', folder, '--out', out, '--device', 'cpu', ...more];
const whole = scratch();
cli(...command(whole));

test('shards together give exactly the unsharded output', () => {
  const out = scratch();
  const counts = ['1/2', '2/2'].map((shard) =>
    Number(/for (\d+) note/.exec(cli(...command(out, '--shard', shard)).stderr)[1]),
  );
  expect(counts[0] + counts[1]).toBe(16);
  expect(Math.min(...counts)).toBeGreaterThan(2);
  expect(snapshot(out)).toEqual(snapshot(whole));
  expect(cli(...command(out, '--shard', '0/2'))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/from 1 to n/),
  });
});

test('the same command goes on where a killed run stopped', async () => {
  const out = join(scratch(), 'out');
  const child = spawn(process.execPath, [CLI, ...command(out)]);
  await vi.waitUntil(() => existsSync(out) && readdirSync(out).length > 4, { timeout: 60_000, interval: 10 });
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(cli(...command(out)).stderr).toMatch(/Resuming after \d+ notes/);
  expect(snapshot(out)).toEqual(snapshot(whole));
});
