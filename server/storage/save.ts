// Every file that the product writes is written here: temporary file, flush, rename.
// Libraries for this call write() once, and so take the short write of a nearly full disk for a whole one.
import { randomBytes } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { accessForCopy, accessOf, grant, shareFile, shareFolder, type Access } from './access';
import { fileError, requireWithin } from './files';
import { codeOf, ifPossible, retryWhileLocked } from './retry';

export interface Change {
  readonly path: string;
  /** Without content, the file is removed. */
  readonly content?: string | readonly Uint8Array[];
  /** By default that of the file which is replaced. */
  readonly access?: Access;
  /** The note that a new file is made from, which decides its access. */
  readonly madeFrom?: string;
  /** The most bytes that the file's reader takes. */
  readonly limit?: number;
  /** For one of very many files that can be made again, so that a power cut may lose it. */
  readonly skipsFlush?: boolean;
}

const TEMPORARY = /^\.chronolens-(.+)\.[\da-f]{8}\.tmp$/;

function temporaryFor(path: string): string {
  return join(dirname(path), `.chronolens-${basename(path)}.${randomBytes(4).toString('hex')}.tmp`);
}

function write(temporary: string, chunks: readonly Uint8Array[], access: Access | undefined, skipsFlush = false): void {
  const descriptor = openSync(temporary, 'wx', access ? 0o600 : 0o666);
  try {
    if (access) grant(descriptor, access);
    else ifPossible(() => shareFile(descriptor, dirname(temporary)));
    for (const chunk of chunks) writeFileSync(descriptor, chunk);
    if (!skipsFlush) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes a rename survive a power cut. Windows cannot open a folder, and has no need to. */
function flushFolder(folder: string): void {
  ifPossible(() => {
    const descriptor = openSync(folder, 'r');
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

function naming<T>(verb: string, path: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw fileError(verb, path, error);
  }
}

export function removeFile(path: string): void {
  try {
    retryWhileLocked(() => unlinkSync(path));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw fileError('remove a file', path, error);
  }
}

export function renameFile(from: string, to: string): void {
  naming('rename', from, () => retryWhileLocked(() => renameSync(from, to)));
  flushFolder(dirname(to));
}

/** Writes the new content beside its file, and returns the step that puts it in place. */
function stage({ path, content, access, madeFrom, limit, skipsFlush }: Change, temporaries: Set<string>): () => void {
  if (content === undefined) return () => removeFile(path);
  const chunks = typeof content === 'string' ? [Buffer.from(content)] : content;
  if (limit)
    requireWithin(
      limit,
      chunks.reduce((bytes, { length }) => bytes + length, 0),
    );
  const replaces = existsSync(path);
  // A rename would get round a file's being read-only.
  if (replaces) retryWhileLocked(() => closeSync(openSync(path, 'r+')));
  const target = replaces ? realpathSync(path) : path;
  const temporary = temporaryFor(target);
  temporaries.add(temporary);
  const usual = (): Access | undefined =>
    replaces ? accessOf(target) : madeFrom ? accessForCopy(madeFrom, dirname(path)) : undefined;
  write(temporary, chunks, access ?? usual(), skipsFlush);
  return () => {
    naming('save', path, () => retryWhileLocked(() => renameSync(temporary, target)));
    temporaries.delete(temporary);
  };
}

/** All are written before any is put in place, so a full disk changes nothing. They then take effect in order. */
export function saveFiles(changes: readonly Change[]): void {
  const temporaries = new Set<string>();
  try {
    const steps = changes.map((change) => naming('save', change.path, () => stage(change, temporaries)));
    for (const step of steps) step();
  } finally {
    for (const temporary of temporaries) ifPossible(() => unlinkSync(temporary));
  }
  new Set(changes.flatMap(({ path, skipsFlush }) => (skipsFlush ? [] : [dirname(path)]))).forEach(flushFolder);
}

export function saveFile(path: string, content: string): void {
  saveFiles([{ path, content }]);
}

/** For a file that is too large to hold. If `chunks` throws, nothing is saved. */
export async function saveStream(path: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const temporary = temporaryFor(path);
  const discard = (): void => ifPossible(() => unlinkSync(temporary));
  const descriptor = naming('save', path, () => openSync(temporary, 'wx'));
  process.once('exit', discard);
  try {
    try {
      for await (const chunk of chunks) naming('save', path, () => writeFileSync(descriptor, chunk));
      naming('save', path, () => fsyncSync(descriptor));
    } finally {
      closeSync(descriptor);
    }
    renameFile(temporary, path);
  } finally {
    process.off('exit', discard);
    discard();
  }
}

/** Removes the temporary files that a killed save of these files left. They must share a folder. */
export function removeLeftovers(paths: readonly string[]): void {
  const folder = dirname(paths[0]);
  const names = paths.map((path) => basename(path));
  ifPossible(() => {
    for (const name of readdirSync(folder)) {
      if (names.includes(TEMPORARY.exec(name)?.[1] ?? '')) unlinkSync(join(folder, name));
    }
  });
}

export function makeFolder(path: string): void {
  const first = naming('create', path, () => mkdirSync(path, { recursive: true }));
  const made: string[] = [];
  for (let folder = resolve(path); first && folder.length >= resolve(first).length; folder = dirname(folder))
    made.unshift(folder);
  ifPossible(() => made.forEach(shareFolder));
}

/** A free name beside the file, which Anafora ignores. */
export function backupPath(path: string): string {
  let backup = `${path}.bak`;
  for (let number = 2; existsSync(backup); number++) backup = `${path}.bak${number}`;
  return backup;
}

/** Moves a file out of the way, and returns its new name. */
export function moveAside(path: string): string {
  const backup = backupPath(path);
  renameFile(path, backup);
  return backup;
}

/** Copies a file that is about to be replaced, and returns the copy's name. */
export function copyAside(path: string): string {
  const backup = backupPath(path);
  const copy = naming('read', path, () => ({ content: [readFileSync(path)], access: accessOf(path) }));
  saveFiles([{ path: backup, ...copy }]);
  return backup;
}
