// terms.csv, or a plain list of terms.
import { LRUCache } from 'lru-cache';
import { join } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import type { Terms } from '../../core/history/terms';
import { TERM_COLUMNS, termsFrom, type TermRow } from '../../core/history/termsTable';
import { stampOf, unreadable } from '../../storage/files';
import { folderWith } from './ancestors';
import { readUtf8, sheetOf } from './sheet';

export const TERMS_FILE = 'terms.csv';

function rowsOf(path: string): TermRow[] {
  const text = readUtf8(path);
  const rowOf = (number: number, cell: (name: string) => string): TermRow =>
    ({ number, ...Object.fromEntries(TERM_COLUMNS.map((name) => [name, cell(name)])) }) as TermRow;
  const sheet = sheetOf(path, text, 'term');
  const lacking = TERM_COLUMNS.filter((name) => !sheet?.header.includes(name));
  const misnamed = sheet?.header.find((column) =>
    lacking.some((name) => column.includes(name.slice(0, 4)) && !TERM_COLUMNS.some((each) => each === column)),
  );
  if (misnamed)
    throw unreadable(path, `its column "${misnamed}" would be ignored. Name the columns ${TERM_COLUMNS.join(', ')}`);
  if (sheet) return sheet.rows.map(({ number, cell }) => rowOf(number, cell));
  return text.split('\n').flatMap((line, i) => {
    // Excel quotes a cell that has a comma, and fills a row up with commas.
    const quoted = /^\s*"(.*)"[\s,;]*$/.exec(line)?.[1].replaceAll('""', '"');
    const term = quoted?.includes('","') ? line : (quoted ?? line.replace(/[\s,;]+$/, '')).trim();
    if (term !== quoted && /\D[,;]|[,;]\D|\t/.test(term))
      throw unreadable(
        path,
        `row ${i + 1} has several cells, so the first row must name the columns, one of them exactly "term", as in term,concept`,
      );
    return term ? [rowOf(i + 1, (name) => (name === 'term' ? term : ''))] : [];
  });
}

function read(path: string): Terms {
  const rows = rowsOf(path);
  try {
    if (rows.length === 0) throw new Refusal('it has no terms');
    return termsFrom(rows);
  } catch (error) {
    throw error instanceof Refusal ? unreadable(path, error.message) : error;
  }
}

/** The editor asks again for each note. The same file gives the same object. */
const known = new LRUCache<string, Terms, string>({ max: 8, memoMethod: (_key, _stale, { context }) => read(context) });

export function readTerms(path: string): Terms {
  return known.memo(path + stampOf(path), { context: path });
}

/** That of this folder, or of the nearest above it that has one. */
export function termsPathOf(folder: string): string | undefined {
  const root = folderWith(TERMS_FILE, folder);
  return root && join(root, TERMS_FILE);
}

export function termsOf(folder: string): Terms | undefined {
  const path = termsPathOf(folder);
  return path === undefined ? undefined : readTerms(path);
}
