import Papa from 'papaparse';

/** Cells that a spreadsheet would take for formulas get an apostrophe. */
export function csv(rows: readonly (readonly string[])[]): string {
  return rows.length > 0
    ? `${Papa.unparse([...rows], { escapeFormulae: /^\s*[=+\-@\t\r]/, newline: '\r\n' })}\r\n`
    : '';
}
