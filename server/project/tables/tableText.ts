// A table's text, a piece at a time.
import { createReadStream } from 'node:fs';
import { Refusal } from '../../core/base/refusal';
import { fileError, LIMITS, unreadable } from '../../storage/files';
import { codeOf } from '../../storage/retry';
import { Ambiguous, type Question } from './table';

/** In characters. Quoting, escaping or markup can make a row longer than its note. */
export const LONGEST_ROW: number = 4 * LIMITS.noteBytes;
const START_CHARACTERS = 256 * 1024;

export const WHICH_ENCODING: Question = {
  title: 'A file is in another encoding. Which?',
  advice: 'Name its encoding with --encoding, such as windows-1252 or utf-16le, or save it as UTF-8.',
  answers: Object.entries({
    'windows-1252': "Western, as Excel's plain CSV",
    'utf-16le': "Excel's Unicode Text, and SQL Server's",
    'windows-1250': 'Central European',
    macintosh: 'Western, from an older Mac',
    'utf-16be': 'Unicode, from some Unix tools',
  }).map(([encoding, source]) => ({ label: `${encoding}: ${source}`, options: { encoding } })),
};

function wrongEncoding(path: string, encoding: string): Ambiguous {
  return new Ambiguous(`Cannot read a file: it is not ${encoding} text.`, path, WHICH_ENCODING);
}

export async function* piecesOf(path: string, encoding: string = 'UTF-8'): AsyncGenerator<string> {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    for await (const bytes of createReadStream(path)) yield decoder.decode(bytes as Buffer, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw wrongEncoding(path, encoding);
    if (codeOf(error) === 'ERR_ENCODING_NOT_SUPPORTED')
      throw new Refusal(`The encoding ${encoding} is not supported.`, { advice: WHICH_ENCODING.advice });
    throw 'syscall' in (error as Error) ? fileError('read a file', path, error) : error;
  }
}

/** Enough to tell the format by, and to find the header in. */
export async function startOf(path: string, encoding: string = 'UTF-8'): Promise<string> {
  let start = '';
  for await (const piece of piecesOf(path, encoding)) {
    start += piece;
    if (start.length > START_CHARACTERS) break;
  }
  // UTF-16 is valid in most other encodings, with a NUL beside each letter.
  if (start.slice(0, 4).includes('\0')) throw wrongEncoding(path, encoding);
  if (start.trim() === '') throw unreadable(path, 'it is empty');
  return start;
}

/** Not `readline`, which in some versions of Node also splits at U+2028. JSON allows that in a string. */
export async function forEachLine(
  path: string,
  encoding: string | undefined,
  visit: (line: string, number: number) => void,
): Promise<void> {
  let [rest, number] = ['', 0];
  const take = (line: string): void => void (++number && line.trim() !== '' && visit(line.trim(), number));
  for await (const piece of piecesOf(path, encoding)) {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    lines.forEach(take);
    if (rest.length > LONGEST_ROW) throw unreadable(path, `line ${number + 1} is longer than any note may be`);
  }
  take(rest);
}
