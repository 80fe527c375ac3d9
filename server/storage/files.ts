// Reading and writing the user's files.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { readAnafora, type AnaforaDocument } from '../anafora/read';
import { messageOf } from '../messages/errors';

const MEGABYTE = 1024 * 1024;
export const LIMITS = { noteBytes: 2 * MEGABYTE, xmlBytes: 48 * MEGABYTE };

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the folder is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EISDIR: 'it is a folder',
};

export function fileError(verb: string, path: string, error: unknown): Error {
  return new Error(
    `Cannot ${verb} ${path}: ${CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)}.`,
    { cause: error },
  );
}

export function readBytes(path: string, limit: number): Buffer {
  try {
    if (statSync(path).size > limit) throw new Error(`it is larger than the limit of ${limit / MEGABYTE} MB`);
    return readFileSync(path);
  } catch (error) {
    throw fileError('read', path, error);
  }
}

/** Keeps a byte order mark, which Anafora counts as an offset. */
function decode(bytes: Uint8Array, encoding: string): string {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  // Unless it is streaming, Node 20 and 22 read Windows-1252 as Latin-1.
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

export function readNote(path: string, encoding: string = 'utf-8'): string {
  const bytes = readBytes(path, LIMITS.noteBytes);
  const refusal = (cause: string): Error =>
    new Error(
      `Cannot read ${path}: ${cause}. Name its encoding with the files.encoding setting, or --encoding on the command line.`,
    );
  let text: string;
  try {
    text = decode(bytes, encoding);
  } catch (error) {
    throw refusal(
      error instanceof RangeError ? `the encoding ${encoding} is not supported` : `it is not ${encoding} text`,
    );
  }
  if (text.includes('\0'))
    throw refusal(`it is not ${encoding} text, since it holds NUL characters as UTF-16 and binary files do`);
  return text;
}

export function readXml(path: string): string {
  const bytes = readBytes(path, LIMITS.xmlBytes);
  try {
    return decode(bytes, 'utf-8');
  } catch (error) {
    throw new Error(`Cannot read ${path}: it is not UTF-8, as Anafora files must be.`, { cause: error });
  }
}

export function readAnaforaFile(path: string): AnaforaDocument {
  return readAnafora(readXml(path), path);
}

/** Temporary file, flush, rename: the file is never seen half written. */
export function saveFile(path: string, content: string | Buffer): void {
  try {
    writeFileAtomic.sync(path, content);
  } catch (error) {
    throw fileError('save', path, error);
  }
}

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw fileError('create', path, error);
  }
}

/** Moves a file out of the way, to a name that Anafora ignores. Returns that name. */
export function keepAside(path: string): string {
  let backup = `${path}.bak`;
  for (let number = 2; existsSync(backup); number++) backup = `${path}.bak${number}`;
  renameSync(path, backup);
  return backup;
}

export function digest(content: string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}
