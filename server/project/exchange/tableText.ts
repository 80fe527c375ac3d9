// A table's text, a piece at a time.
import { createReadStream } from 'node:fs';
import { extensionOf } from '../files/otherFormats';
import { fileError, LIMITS, unreadable } from '../../storage/files';
import { codeOf } from '../../storage/retry';

/** In characters. Quoting or escaping can make a row longer than its note. */
export const LONGEST_ROW: number = 4 * LIMITS.noteBytes;
const START_CHARACTERS = 256 * 1024;
const SAVE_AS = 'Save it as "CSV UTF-8"';

export interface TableRow {
  /** As a spreadsheet numbers it, or its line in JSON Lines. */
  readonly number: number;
  /** In the order of the header. */
  readonly cells: readonly string[];
  /** By column, or for the whole row: why it cannot be read. */
  readonly faults?: ReadonlyMap<number, string>;
  readonly fault?: string;
}

export interface Table {
  readonly header: readonly string[];
  /** Reads the file afresh, and holds only a few rows at a time. Empty rows are left out. */
  forEachRow(visit: (row: TableRow) => void): Promise<void>;
}

export async function* piecesOf(path: string): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  try {
    for await (const bytes of createReadStream(path)) yield decoder.decode(bytes as Buffer, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw unreadable(path, `it is not UTF-8. ${SAVE_AS}`);
    throw 'syscall' in (error as Error) ? fileError('read a file', path, error) : error;
  }
}

/** Enough to find the header in. */
export async function startOf(path: string): Promise<string> {
  if (/^(?:xls[xmb]?|ods|numbers|parquet)$/.test(extensionOf(path)))
    throw unreadable(path, `it is not CSV, TSV or JSON Lines. ${SAVE_AS}`);
  let start = '';
  for await (const piece of piecesOf(path)) {
    start += piece;
    if (start.length > START_CHARACTERS) break;
  }
  if (start.slice(0, 2).includes('\0')) throw unreadable(path, `it is UTF-16, not UTF-8. ${SAVE_AS}`);
  if (start.trim() === '') throw unreadable(path, 'it is empty');
  return start;
}
