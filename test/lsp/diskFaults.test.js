// On a real, tiny file system. Mounting one needs root, which CI has.
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { put, scratch, snapshot } from '../support/files';
import { startServer } from '../support/lspClient';

const disk = scratch();
const mounted =
  process.getuid?.() === 0 && spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=64k', 'tmpfs', disk]).status === 0;
afterAll(() => mounted && execFileSync('umount', ['--lazy', disk]));

test.skipIf(!mounted)(
  'a full disk and a read-only folder are reported at once, and the edit is not shown as saved',
  async () => {
    const server = await startServer({ settings: { annotator: 'ann', blind: true } });
    const note = await server.open(put(join(disk, 'note', 'note'), 'Some pain'));
    const setTime = (value) => note.edit({ op: 'setProperty', key: 'EVENT@5,9', name: 'DocTimeRel', value });
    await note.edit({ op: 'addEntity', entity: { type: 'EVENT', span: [{ start: 5, end: 9 }] } });
    await setTime('BEFORE');
    const saved = snapshot(join(disk, 'note'));

    expect(() => writeFileSync(join(disk, 'ballast'), Buffer.alloc(2 ** 20))).toThrow(/ENOSPC/);
    await setTime('AFTER');
    rmSync(join(disk, 'ballast'));
    execFileSync('mount', ['-o', 'remount,ro', disk]);
    await setTime('AFTER');
    expect(server.messages).toEqual([
      expect.stringMatching(/the disk is full/),
      expect.stringMatching(/the folder is read-only/),
    ]);
    expect([await note.hinted(), snapshot(join(disk, 'note'))]).toEqual(['Some pain«before»', saved]);

    execFileSync('mount', ['-o', 'remount,rw', disk]);
    await setTime('AFTER');
    expect(await note.hinted()).toBe('Some pain«after»');
    server.child.kill();
  },
);
