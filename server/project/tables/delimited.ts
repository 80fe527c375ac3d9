// CSV, and tables with semicolons, tabs or bars.
import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { Refusal } from '../../core/base/refusal';
import { unreadable } from '../../storage/files';
import { extensionOf } from '../files/otherFormats';
import { Body } from './body';
import { findHeader, MOST_TITLE_ROWS, noHeader, type Header } from './header';
import { holdsRows, QuoteSigns, quotesInDoubt } from './quoting';
import type { Table, TableOptions, TableRow } from './table';
import { LONGEST_ROW, piecesOf, startOf } from './tableText';

const DELIMITERS = [',', ';', '\t', '|'];
/** No text has this character, so as the quotation mark it turns quoting off. */
const NO_QUOTE = '\uFFFF';

interface Dialect extends Pick<Table, 'path' | 'warnings'>, Pick<TableOptions, 'encoding' | 'quoting'> {
  readonly header: Header;
  readonly delimiter: string;
  /** Whether a space follows each delimiter, and so is no part of the cell. */
  readonly isSpaced: boolean;
  /** Unless rows end in CR alone, it is LF, so that some may end in CRLF and others not. */
  readonly newline: '\r' | '\n';
}

const quoteCharOf = ({ quoting }: TableOptions): string => (quoting === 'none' ? NO_QUOTE : '"');

/** The CR of a CRLF is left on the last cell, if that has no quotation marks. */
function withoutRowEnd(cells: string[], written: string, delimiter: string): string[] {
  const last = cells[cells.length - 1];
  const hasCr = last.endsWith('\r') && (delimiter + written).endsWith(`${delimiter}${last}\n`);
  return hasCr ? cells.with(-1, last.slice(0, -1)) : cells;
}

/** The library takes quotation marks after a space for text. */
function unspaced(cell: string): string {
  return /^ "(?:[^"]|"")*"$/.test(cell) ? cell.slice(2, -1).replaceAll('""', '"') : cell.replace(/^ /, '');
}

async function readRows(dialect: Dialect, visit: (row: TableRow) => void): Promise<void> {
  const { path, header, delimiter, newline, quoting } = dialect;
  const body = new Body(dialect, header, visit);
  let [number, parsed, unparsed] = [0, 0, ''];
  const quoteFault = (row: number): Error => {
    const reason = `row ${row} has a quotation mark that is not closed, or one inside a cell that is not doubled`;
    return quoting ? unreadable(path, reason) : quotesInDoubt(path, reason);
  };
  async function* pieces(): AsyncGenerator<string> {
    for await (const piece of piecesOf(path, dialect.encoding)) {
      // Otherwise all the rest of the file would be held as one cell.
      if ((unparsed += piece).length > LONGEST_ROW) throw quoteFault(number + 1);
      yield piece;
    }
  }
  const step = ({ data, errors, meta: { cursor } }: Papa.ParseStepResult<string[]>): void => {
    const written = unparsed.slice(0, cursor - parsed);
    [parsed, unparsed] = [cursor, unparsed.slice(cursor - parsed)];
    if (++number <= header.number) return;
    if (errors.length > 0) throw quoteFault(number);
    if (!quoting && holdsRows(written, delimiter, data.length))
      throw quotesInDoubt(path, `row ${number} has a cell in quotation marks that holds what look like further rows`);
    const cells = withoutRowEnd(data, written, delimiter);
    if (dialect.isSpaced) for (let i = 1; i < cells.length; i++) cells[i] = unspaced(cells[i]);
    body.take({ number, cells }, written.trimEnd().endsWith('"'));
  };
  const input = Readable.from(pieces(), { highWaterMark: 1 });
  await new Promise<void>((resolve, reject) => {
    // The library stops listening after its first error.
    input.on('error', reject);
    const quoteChar = quoteCharOf(dialect);
    Papa.parse<string[]>(input, { delimiter, newline, quoteChar, step, complete: () => resolve(), error: reject });
  }).finally(() => input.destroy());
  body.end();
}

/** Undefined unless each line is a whole row. Commas and semicolons are common in notes, so such tables always quote. */
async function quotingOf(dialect: Dialect, start: string): Promise<TableOptions['quoting']> {
  if (',;'.includes(dialect.delimiter)) return undefined;
  if (dialect.header.cells.some((name) => start.includes(`"${name}"${dialect.delimiter}`) && name)) return 'csv';
  const signs = new QuoteSigns();
  const warnings = new Set<string>();
  try {
    await readRows({ ...dialect, quoting: 'none', warnings }, (row) => signs.notice(row));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
  // What looks like a footer may be the rest of a quoted cell.
  return warnings.size > 0 && signs.isCellOpen ? undefined : signs.quoting(dialect.path);
}

export async function delimitedTable(path: string, options: TableOptions): Promise<Table> {
  if (/^(?:xlsb?|ods|numbers|parquet|docx?|pdf|zip|gz)$/.test(extensionOf(path)))
    throw unreadable(path, 'that format is not read. Save it as .xlsx or as "CSV UTF-8"');
  const start = await startOf(path, options.encoding);
  const newline = /^[^\r\n]*\r+[^\r\n]/.test(start) ? '\r' : '\n';
  const config = { newline, quoteChar: quoteCharOf(options), preview: MOST_TITLE_ROWS } as const;
  // The library's own guess at the delimiter is misled by a title, and by the commas of prose.
  const readings = DELIMITERS.map((delimiter) =>
    Papa.parse<string[]>(start, { ...config, delimiter }).data.map((cells, i) => ({ number: i + 1, cells })),
  );
  const header = findHeader(readings, options);
  if (!header) throw noHeader(path);
  const [delimiter, warnings] = [DELIMITERS[header.reading], new Set<string>()];
  const isSpaced = readings[header.reading][header.number - 1].cells.slice(1).every((name) => name.startsWith(' '));
  const dialect: Dialect = { path, warnings, header, delimiter, isSpaced, newline, encoding: options.encoding };
  const quoting = options.quoting ?? (await quotingOf(dialect, start));
  const forEachRow: Table['forEachRow'] = (visit) => readRows({ ...dialect, quoting }, visit);
  return { path, warnings, kind: 'sheet', header: header.cells, columns: header.columns, forEachRow };
}
