// CSV and TSV. Messages name rows, and never their cells.
import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { plural } from '../../core/base/plural';
import { unreadable } from '../../storage/files';
import { findColumns, type Columns } from './columns';
import { LONGEST_ROW, piecesOf, type Table, type TableRow } from './tableText';

const DELIMITERS = [',', ';', '\t', '|'];
const MOST_TITLE_ROWS = 30;
/** What database clients print under the header and under the last row. */
const RULE_OR_COUNT = /^(?:-{3,}|\(\d+ rows?(?: affected)?\)|\d+ rows? selected\.?)$/;

interface Header {
  readonly delimiter: string;
  /** Unless rows end in CR alone, it is LF, so that some may end in CRLF and others not. */
  readonly newline: '\r' | '\n';
  readonly number: number;
  readonly cells: readonly string[];
  /** Whether it is shaped like the row below it, as a title is not. */
  readonly fitsNext: boolean;
}

const filled = (cells: readonly string[]): string[] => cells.filter((cell) => cell.trim() !== '');

function candidates(start: string, delimiter: string): Header[] {
  const newline: Header['newline'] = /^[^\r\n]*\r+[^\r\n]/.test(start) ? '\r' : '\n';
  const rows = Papa.parse<string[]>(start, { delimiter, newline, preview: MOST_TITLE_ROWS })
    .data.map((cells, i) => ({ delimiter, newline, number: i + 1, cells: cells.map((cell) => cell.trim()) }))
    .filter(({ cells }) => filled(cells).length > 0);
  return rows.map((row, i) => {
    const [count, next] = [filled(row.cells).length, (rows.at(i + 1) ?? row).cells];
    return { ...row, fitsNext: count > 1 && next.length === row.cells.length && 2 * count > filled(next).length };
  });
}

/** The library's own guess at the delimiter is misled by a title, and by the commas of prose. */
function findHeader(start: string, wanted: Columns): Header | undefined {
  const rows = DELIMITERS.flatMap((delimiter) => candidates(start, delimiter)).sort(
    (a, b) => a.number - b.number || b.cells.length - a.cells.length,
  );
  const found = ({ cells }: Header): Columns => findColumns(cells, wanted);
  const known = (row: Header): number => Object.keys(found(row)).length;
  return (
    rows.find((row) => found(row).text && known(row) > 1) ??
    rows.find((row) => row.fitsNext && known(row) > 0) ??
    rows.find((row) => found(row).text) ??
    rows.find((row) => row.fitsNext) ??
    rows.at(0)
  );
}

/** The CR of a CRLF is left on the last cell, if that has no quotation marks. */
function withoutRowEnd(cells: string[], written: string, delimiter: string): string[] {
  const last = cells[cells.length - 1];
  const hasCr = last.endsWith('\r') && (delimiter + written).endsWith(`${delimiter}${last}\n`);
  return hasCr ? cells.with(-1, last.slice(0, -1)) : cells;
}

function readRows(path: string, header: Header, visit: (row: TableRow) => void): Promise<void> {
  const width = header.cells.findLastIndex(Boolean) + 1;
  const { delimiter, newline } = header;
  let [number, parsed, unparsed] = [0, 0, ''];
  const quoteFault = (row: number): Error =>
    unreadable(path, `row ${row} has a quotation mark that is not closed, or one inside a cell that is not doubled`);
  async function* pieces(): AsyncGenerator<string> {
    for await (const piece of piecesOf(path)) {
      // Otherwise all the rest of the file would be held as one cell.
      if ((unparsed += piece).length > LONGEST_ROW) throw quoteFault(number + 1);
      yield piece;
    }
  }
  const step = ({ data, errors, meta: { cursor } }: Papa.ParseStepResult<string[]>): void => {
    const cells = withoutRowEnd(data, unparsed.slice(0, cursor - parsed), delimiter);
    [parsed, unparsed] = [cursor, unparsed.slice(cursor - parsed)];
    if (++number <= header.number) return;
    if (errors.length > 0) throw quoteFault(number);
    const isHeader = header.cells.every((name, i) => name === cells[i]?.trim());
    if (isHeader || filled(cells).every((cell) => RULE_OR_COUNT.test(cell.trim()))) return;
    // Such a row may be the rest of the one above it, so neither can be trusted.
    if (cells.length < width || filled(cells.slice(header.cells.length)).length > 0)
      throw unreadable(
        path,
        `row ${number} has ${plural(cells.length, 'cell')}, and the header has ${width}. A cell with a line end or a separator in it needs quotation marks, and a footer must be removed`,
      );
    visit({ number, cells });
  };
  const input = Readable.from(pieces(), { highWaterMark: 1 });
  return new Promise<void>((resolve, reject) => {
    // The library stops listening after its first error.
    input.on('error', reject);
    Papa.parse<string[]>(input, { delimiter, newline, step, complete: () => resolve(), error: reject });
  }).finally(() => input.destroy());
}

export function delimitedTable(path: string, start: string, wanted: Columns): Table {
  const header = findHeader(start, wanted);
  if (!header) throw unreadable(path, `none of its first ${MOST_TITLE_ROWS} rows names the columns`);
  return { header: header.cells, forEachRow: (visit) => readRows(path, header, visit) };
}
