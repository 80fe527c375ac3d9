// Reading the user's files.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { readAnafora, type AnaforaDocument } from '../core/anafora/read';
import type { Schema } from '../core/annotation/schema';
import { messageOf } from '../core/base/errors';
import { Refusal } from '../core/base/refusal';
import { codeOf } from './retry';

const MEGABYTE = 1024 * 1024;
export const LIMITS = { noteBytes: 2 * MEGABYTE, xmlBytes: 48 * MEGABYTE };

const CAUSES: Record<string, string> = {
  ENOENT: 'it does not exist',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the folder is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the disk allows no file so large',
  EISDIR: 'it is a folder',
  EBUSY: 'another program holds it',
};

export function causeOf(error: unknown): string {
  return CAUSES[codeOf(error)] ?? messageOf(error);
}

export function fileError(verb: string, file: string, error: unknown): Refusal {
  return new Refusal(`Cannot ${verb}: ${causeOf(error)}.`, { file, cause: error });
}

/** For a file whose content is at fault. */
export function unreadable(file: string, reason: string, cause?: unknown): Refusal {
  return new Refusal(`Cannot read a file: ${reason}.`, { file, cure: 'openFile', cause });
}

export function requireWithin(limit: number, bytes: number): void {
  if (bytes > limit) throw new Error(`it is larger than the limit of ${limit / MEGABYTE} MB`);
}

export function readBytes(path: string, limit: number): Buffer {
  try {
    requireWithin(limit, statSync(path).size);
    return readFileSync(path);
  } catch (error) {
    throw fileError('read a file', path, error);
  }
}

/** Keeps a byte order mark, which Anafora counts as an offset. */
function decode(bytes: Uint8Array, encoding: string): string {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  // Unless it is streaming, Node 20 and 22 read Windows-1252 as Latin-1. Streaming is several times as slow.
  return decoder.decode(bytes, { stream: decoder.encoding !== 'utf-8' }) + decoder.decode();
}

export function decodeNote(bytes: Uint8Array, path: string, encoding: string): string {
  const refusal = (reason: string): Refusal =>
    new Refusal(`Cannot read the note: ${reason}.`, {
      file: path,
      advice:
        'Name its encoding with "Reopen with Encoding" or the files.encoding setting, or --encoding on the command line.',
      cure: 'chooseEncoding',
    });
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
    throw unreadable(path, 'it is not UTF-8, as Anafora files must be', error);
  }
}

export function readAnaforaFile(path: string, schema?: Schema): AnaforaDocument {
  return readAnafora(readXml(path), path, schema);
}

export function digest(content: string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

/** Changes whenever the file does. It is empty while the file cannot be reached. */
export function stampOf(path: string): string {
  try {
    // Making an error for a missing file takes longer than looking for it.
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : '';
  } catch {
    return '';
  }
}
