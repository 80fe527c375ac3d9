// A small table that people edit by hand, in Excel too.
import Papa from 'papaparse';
import { withoutApostrophes } from '../../core/base/csv';
import { LIMITS, readBytes, unreadable } from '../../storage/files';

export interface Sheet {
  /** In lower case. */
  readonly header: readonly string[];
  /** Those that are not blank, by the names of their columns, and counted as a spreadsheet counts. */
  readonly rows: readonly { readonly number: number; readonly cell: (column: string) => string }[];
}

export function readUtf8(path: string): string {
  const text = new TextDecoder().decode(readBytes(path, LIMITS.xmlBytes)).replace(/\r\n?/g, '\n');
  if (/[\0\uFFFD]/.test(text)) throw unreadable(path, 'it is not UTF-8. Save it as "CSV UTF-8"');
  return text;
}

/** Undefined unless its first row has this column. That row also tells the delimiter, since cells may hold the others. */
export function sheetOf(path: string, text: string, column: string): Sheet | undefined {
  const headerBy = (delimiter: string): string[] =>
    (Papa.parse<string[]>(text, { delimiter, preview: 50, skipEmptyLines: 'greedy' }).data.at(0) ?? []).map((cell) =>
      cell.trim().toLowerCase(),
    );
  const delimiter = [',', ';', '\t'].find((each) => headerBy(each).includes(column));
  if (!delimiter) return undefined;
  const header = headerBy(delimiter);
  const { data, errors } = Papa.parse<string[]>(text, { delimiter });
  const broken = errors.find(({ type }) => type === 'Quotes');
  if (broken) throw unreadable(path, `row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed`);
  const filled = [...data.entries()].filter(([, cells]) => cells.some((cell) => cell.trim())).slice(1);
  const rows = filled.map(([i, cells]) => {
    if (cells.slice(header.length).some((cell) => cell.trim()))
      throw unreadable(
        path,
        `row ${i + 1} has more cells than the first row. A cell with a "${delimiter}" in it needs quotation marks`,
      );
    return { number: i + 1, cell: (name: string) => withoutApostrophes(cells[header.indexOf(name)]?.trim() ?? '') };
  });
  return { header, rows };
}
