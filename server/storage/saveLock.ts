// Two windows may pass the "has anyone changed it?" check at the same moment, so checking and saving happen under a lock.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileError } from './files';

/** A save takes milliseconds, so an older lock was left by a crash on some other machine. */
const STALE_MILLISECONDS = 10_000;
/** The owner writes its name just after creating the lock. */
const UNSIGNED_MILLISECONDS = 1000;

function isAbandoned(path: string): boolean {
  try {
    const age = Date.now() - statSync(path).mtimeMs;
    const [pid, host] = readFileSync(path, 'utf8').split(' ');
    if (host === hostname()) process.kill(Number(pid), 0);
    return age > (host ? STALE_MILLISECONDS : UNSIGNED_MILLISECONDS);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

function take(path: string): boolean {
  try {
    writeFileSync(path, `${process.pid} ${hostname()}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    // A full disk lets the file be created, but not written.
    if ((error as NodeJS.ErrnoException).syscall === 'write') rmSync(path, { force: true });
    throw fileError('save in', dirname(path), error);
  }
}

/** `guarded` are the files that `save` may write. The lock is a file, since a folder would hide a task from the scorer. */
export function whileLocked<T>(guarded: readonly string[], save: () => T): T {
  const [folder, path] = [dirname(guarded[0]), `${guarded[0]}.lock`];
  if (!take(path)) {
    const abandoned = isAbandoned(path);
    if (abandoned) rmSync(path, { force: true });
    if (!abandoned || !take(path)) throw new Error('Another window is saving this note. Your last edit was not made.');
    // The crash may also have left a temporary file: a guarded name with a number after it.
    const isLeftOver = (name: string): boolean =>
      /\.\d+$/.test(name) && guarded.some((file) => basename(file) === name.replace(/\.\d+$/, ''));
    for (const name of readdirSync(folder).filter(isLeftOver)) rmSync(join(folder, name), { force: true });
  }
  try {
    return save();
  } finally {
    rmSync(path, { force: true });
  }
}
