// Two windows may pass the "has anyone changed it?" check at the same moment, so checking and saving happen under a lock.
import { readFileSync, statSync, unlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname } from 'node:path';
import { Refusal } from '../core/base/refusal';
import { fileError } from './files';
import { codeOf, ifPossible, retryWhileLocked, waitUntil } from './retry';
import { moveAside, removeFile, removeLeftovers } from './save';

/** A save takes milliseconds, so a lock is waited for this long. Only one that outlasts the wait is judged by its date. */
const WAIT_MILLISECONDS = 1100;
const STALE_MILLISECONDS = 10_000;
const HEARTBEAT_MILLISECONDS = 10_000;
const LONG_STALE_MILLISECONDS = 120_000;
const SIGNATURE = /^(\d+) (\S+)$/;

interface Holder {
  /** Empty if its owner lets nobody read it. */
  readonly signature: string;
  readonly modified: number;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

function signatureOf(pid: number): string {
  return `${pid} ${hostname()}`;
}

function holderOf(path: string): Holder | undefined {
  const signature = ifPossible(() => readFileSync(path, 'utf8')) ?? '';
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && { signature, modified: stats.mtimeMs };
}

function ownerHasDied({ signature }: Holder): boolean {
  const [, pid, host] = SIGNATURE.exec(signature) ?? [];
  return host === hostname() && !isRunning(Number(pid));
}

/** Its owner died before or while signing it. */
function isUnsigned({ signature }: Holder): boolean {
  const whole = signatureOf(Number.parseInt(signature, 10));
  return signature !== whole && whole.startsWith(signature);
}

/** Its pid may have been used again, and its machine's clock may run ahead. */
function isStale(holder: Holder): boolean {
  return isUnsigned(holder) || Math.abs(Date.now() - holder.modified) > STALE_MILLISECONDS;
}

function take(path: string): boolean {
  try {
    writeFileSync(path, Buffer.from(signatureOf(process.pid)), { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    // A full disk lets the file be created, but not written.
    if ((error as NodeJS.ErrnoException).syscall !== 'open') ifPossible(() => unlinkSync(path));
    throw fileError('save', dirname(path), error);
  }
}

/** Returns whether it was taken from an owner who had crashed. */
function acquire(path: string): boolean {
  if (take(path)) return false;
  const holder = holderOf(path);
  // A save is synchronous, so a lock in this process's name is left over too.
  const gone = holder !== undefined && (ownerHasDied(holder) || holder.signature === signatureOf(process.pid));
  if (!gone && waitUntil(() => take(path), WAIT_MILLISECONDS)) return false;
  if (holder && holder.modified === holderOf(path)?.modified && (gone || isStale(holder))) {
    if (isUnsigned(holder) || SIGNATURE.test(holder.signature)) removeFile(path);
    else moveAside(path);
    if (take(path)) return true;
  }
  throw new Refusal('Another window is saving this note. Your last edit was not made.');
}

/** `guarded` are the files that `save` may write. The lock is a file, since a folder would hide a task from the scorer. */
export function whileLocked<T>(guarded: readonly string[], save: () => T): T {
  const path = `${guarded[0]}.lock`;
  if (acquire(path)) removeLeftovers(guarded);
  try {
    return save();
  } finally {
    ifPossible(() => retryWhileLocked(() => unlinkSync(path)));
  }
}

function takeLongLock(path: string): boolean {
  if (take(path)) return true;
  const holder = holderOf(path);
  if (holder && !ownerHasDied(holder) && Math.abs(Date.now() - holder.modified) < LONG_STALE_MILLISECONDS) return false;
  removeFile(path);
  return take(path);
}

/** For work that takes minutes. The holder renews the lock's date, so one that a crash on another machine left behind runs out. */
export async function whileLongLocked<T>(path: string, whenTaken: string, work: () => Promise<T>): Promise<T> {
  if (!takeLongLock(path)) throw new Refusal(whenTaken);
  const heartbeat = setInterval(
    () => ifPossible(() => utimesSync(path, new Date(), new Date())),
    HEARTBEAT_MILLISECONDS,
  );
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    ifPossible(() => removeFile(path));
  }
}
