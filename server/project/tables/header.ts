// Which row of a sheet names its columns. Titles may stand above it, and some exports have none.
import { Refusal } from '../../core/base/refusal';
import { findColumns, isCommonWord, type Columns } from './columns';
import type { TableRow } from './table';

export const MOST_TITLE_ROWS = 30;

/** A number, an id, a date or prose. */
const VALUE = /^[^\p{L}]*\d[^\p{L}]*$|^\p{L}{0,3}[-_]?\d{3}|\d[-/.]\w+[-/.]\d|\s.*[.!]$|^.{100}/su;

export interface Header extends TableRow {
  readonly columns: Columns;
  /** Which of the readings it is from. */
  readonly reading: number;
}

interface Candidate extends Header {
  readonly known: number;
  readonly isData: boolean;
  /** Whether it is shaped like the row below it, as a title is not. */
  readonly fitsNext: boolean;
  readonly below: readonly TableRow[];
}

export const filled = (cells: readonly string[]): string[] => cells.filter((cell) => cell.trim() !== '');

function candidates(start: readonly TableRow[], reading: number, wanted: Columns): Candidate[] {
  const rows = start.filter(({ cells }) => filled(cells).length > 0);
  return rows.map((row, i) => {
    const cells = row.cells.map((cell) => cell.trim());
    const columns = findColumns(cells, wanted);
    const names = Object.values(columns);
    const [count, next] = [filled(cells).length, (rows.at(i + 1) ?? row).cells];
    return {
      number: row.number,
      cells,
      columns,
      reading,
      known: names.length,
      isData: names.length < 3 && names.every(isCommonWord) && cells.some((cell) => VALUE.test(cell)),
      fitsNext: count > 1 && next.length === cells.length && 2 * count > filled(next).length,
      below: rows.slice(i + 1),
    };
  });
}

/** A lone "Note" or "Report" may be the kind of a document. It is taken for the text only above the longest cells. */
function hasDoubtfulText({ cells, columns: { text }, known, below }: Candidate, wanted: Columns): boolean {
  if (!text || wanted.text || known > 1 || !isCommonWord(text)) return false;
  const lengths = cells.map((_, i) => below.reduce((sum, row) => sum + (row.cells[i]?.length ?? 0), 0));
  return lengths[cells.indexOf(text)] < Math.max(...lengths);
}

/** `readings` are the first rows, as each possible delimiter splits them. */
export function findHeader(readings: readonly (readonly TableRow[])[], wanted: Columns): Header | undefined {
  const all = readings
    .flatMap((rows, reading) => candidates(rows, reading, wanted))
    .sort((a, b) => a.number - b.number || b.cells.length - a.cells.length);
  const withText = all.filter(({ columns, isData }) => columns.text && !isData);
  const isOutdone = (row: Candidate): boolean =>
    withText.some(({ reading, known }) => reading === row.reading && known > row.known);
  const header =
    withText.find((row) => row.known > 1 && !isOutdone(row)) ??
    withText.find(({ columns }) => !isCommonWord(columns.text as string)) ??
    all.find((row) => row.fitsNext) ??
    withText.at(0);
  if (!header || header.isData) return undefined;
  return hasDoubtfulText(header, wanted) ? { ...header, columns: {} } : header;
}

export function noHeader(file: string): Refusal {
  return new Refusal(`None of the table's first ${MOST_TITLE_ROWS} rows names its columns.`, {
    file,
    advice: 'Add a first row that does, such as note_id, patient_id, note_date, note_text.',
  });
}
