import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { saveModel } from '../../server/model/runtime/modelFolder';
import { saveFile, saveFiles } from '../../server/storage/save';
import { whileLocked } from '../../server/storage/saveLock';
import { removeCheckpoint } from '../../server/model/training/checkpoint';
import { withFault } from '../support/faultyDisk';
import { makeTask, put, scratch, snapshot, GOLD } from '../support/files';
import { tinyModel, toyNotes } from '../support/tinyBert';
import { exportWork } from '../support/projects';

const modeOf = (path) => statSync(path).mode & 0o777;

test('a rename that is held up for a moment is tried again', async () => {
  const path = put(join(scratch(), 'file'), 'old');
  expect(await withFault({ kind: 'held', at: 1, of: 'renameSync' }, () => saveFile(path, 'new'))).toEqual({
    struck: true,
  });
  expect(snapshot(dirname(path))).toEqual({ file: 'new' });
});

test('a file that its reader would refuse is not saved', () => {
  const path = put(join(scratch(), 'file'), 'old');
  expect(() => saveFiles([{ path, content: 'x'.repeat(2 ** 20 + 1), limit: 2 ** 20 }])).toThrow(/limit of 1 MB/);
  expect(snapshot(dirname(path))).toEqual({ file: 'old' });
});

test("a model is saved beside people's own files, and those of the same name are kept", async () => {
  const folder = scratch();
  put(join(folder, 'README.md'), 'Mine');
  put(join(folder, 'checkpoint', 'mine.txt'), 'Mine too');
  const model = await tinyModel(toyNotes(1));
  for (const card of ['First', 'Second']) saveModel(folder, model, { 'README.md': card });
  removeCheckpoint(join(folder, 'checkpoint'));
  const texts = Object.entries(snapshot(folder)).filter(([name]) => /README|mine/.test(name));
  expect(Object.fromEntries(texts)).toEqual({
    'README.md': 'Second',
    'README.md.bak': 'Mine',
    [join('checkpoint', 'mine.txt')]: 'Mine too',
  });
});

describe.skipIf(process.platform === 'win32')('access', () => {
  test('a saved file keeps its mode, and a link to it stays one', () => {
    const path = put(join(scratch(), 'file'), 'old');
    chmodSync(path, 0o660);
    symlinkSync(path, `${path}.link`);
    saveFile(`${path}.link`, 'new');
    expect([modeOf(path), readFileSync(path, 'utf8')]).toEqual([0o660, 'new']);
  });

  test.skipIf(process.getuid?.() !== 0)(
    "a colleague's file keeps its group, and one that is theirs alone is refused",
    () => {
      const folder = mkdtempSync(join(tmpdir(), 'chronolens-'));
      const [shared, theirs] = ['shared', 'theirs'].map((name) => put(join(folder, name), 'old'));
      for (const [path, mode] of [
        [folder, 0o775],
        [shared, 0o660],
        [theirs, 0o644],
      ]) {
        chownSync(path, 61002, 61000);
        chmodSync(path, mode);
      }
      const groups = process.getgroups();
      process.setgroups([61000]);
      process.setegid(61001);
      process.seteuid(61001);
      try {
        saveFile(shared, 'new');
        expect(() => saveFile(theirs, 'new')).toThrow(/permission is denied/);
      } finally {
        process.seteuid(0);
        process.setegid(0);
        process.setgroups(groups);
      }
      expect([statSync(shared).gid, modeOf(shared), snapshot(folder)]).toEqual([
        61000,
        0o660,
        { shared: 'new', theirs: 'old' },
      ]);
      rmSync(folder, { recursive: true });
    },
  );

  test.each([
    [0o600, 0o755, 0o600],
    [0o644, 0o755, 0o644],
    [0o644, 0o750, 0o640],
    [0o644, 0o700, 0o600],
  ])('whoever could not read a note cannot read its export (%#)', async (mode, folderMode, expected) => {
    const [root, markup] = [scratch(), 'A {scan|B}.'];
    const path = makeTask(root, 'note', markup, { [GOLD]: markup });
    chmodSync(path, mode);
    chmodSync(dirname(path), folderMode);
    await exportWork(path, 'gold', join(root, 'out'), 'utf-8');
    expect(modeOf(join(root, 'out', 'note', 'note'))).toBe(expected);
  });
});

describe('a lock', () => {
  const deadPid = spawnSync(process.execPath, ['-v']).pid;
  const locked = (signature, age) => {
    const path = join(scratch(), 'file');
    const time = Date.now() / 1000 - age;
    utimesSync(put(`${path}.lock`, signature), time, time);
    return path;
  };
  const save = (path) => whileLocked([path], () => saveFile(path, 'new'));

  test.each([
    ['a running process', `${process.ppid} ${hostname()}`],
    ['another machine', '1 elsewhere'],
  ])('that %s has just taken is respected', (_, signature) => {
    expect(() => save(locked(signature, 0))).toThrow(/Another window is saving/);
  });

  test.each([
    ['whose owner died', `${deadPid} ${hostname()}`, 0],
    ['whose owner died before signing it', '', 0],
    ['whose pid was used again', `1 ${hostname()}`, 3600],
    ['from a clock that runs ahead', '1 elsewhere', -3600],
  ])('%s is taken over, and only our own leftovers go', (_, signature, age) => {
    const path = locked(signature, age);
    put(`${path}.2019`, 'mine');
    put(join(dirname(path), '.chronolens-file.0123abcd.tmp'), 'half');
    save(path);
    expect(snapshot(dirname(path))).toEqual({ file: 'new', 'file.2019': 'mine' });
  });

  test("that is someone's own file is kept", () => {
    const path = locked('Do not touch until Monday', 3600);
    save(path);
    expect(snapshot(dirname(path))).toEqual({ file: 'new', 'file.lock.bak': 'Do not touch until Monday' });
  });
});
