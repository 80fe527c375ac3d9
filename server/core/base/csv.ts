// Tables whose cells stay text in a spreadsheet.
import Papa from 'papaparse';

/**
 * A spreadsheet that splits on another separator than the comma ignores the quotation marks around a cell, so a formula
 * could start after any of these too. Apostrophes are looked past, so that taking one away always restores the cell.
 */
const FORMULA = String.raw`(?=[\s"']*[=+\-@])`;
const SEPARATOR = String.raw`[;|\t\r\n]`;
const AT_START = new RegExp(String.raw`^(?:${FORMULA}|\s*[\t\r])`);
const INSIDE = new RegExp(`(?<=${SEPARATOR})${FORMULA}`, 'g');
const APOSTROPHE = new RegExp(`(?<=^|${SEPARATOR})'${FORMULA}`, 'g');

/** What a spreadsheet would take for a formula gets an apostrophe. */
export function csv(rows: readonly (readonly string[])[], newline: string = '\r\n'): string {
  const guarded = rows.map((cells) => cells.map((cell) => cell.replace(INSIDE, "'")));
  return rows.length > 0 ? `${Papa.unparse(guarded, { escapeFormulae: AT_START, newline })}${newline}` : '';
}

/** A cell as it was given to `csv`. */
export function withoutApostrophes(cell: string): string {
  return cell.replace(APOSTROPHE, '');
}
