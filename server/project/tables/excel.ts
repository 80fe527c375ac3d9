// Excel's .xlsx. The whole workbook is held in memory, so it has limits that a CSV file has not.
import AdmZip from 'adm-zip';
import { Refusal } from '../../core/base/refusal';
import { readBytes, unreadable } from '../../storage/files';
import { Body } from './body';
import { filled, findHeader, MOST_TITLE_ROWS, noHeader } from './header';
import { Ambiguous, inTurns, type Table, type TableOptions, type TableRow } from './table';

const MEGABYTES = { packed: 50, unpacked: 200 };
/** A number format such as 0000000, which shows zeros that the cell does not hold. */
const PADDING_FORMAT = /formatCode="0{2,}"/;

interface Sheet {
  readonly name: string;
  readonly rows: readonly TableRow[];
}

/** Excel keeps 15 digits of a number. A longer one is spelt as Excel shows it, and so is known as rounded. */
function parseNumber(written: string): string {
  return /^\d{16,}$/.test(written) ? Number(written).toExponential() : written;
}

function cellText(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace(/(?:T00:00:00)?\.\d+Z$/, '');
  return typeof value === 'string' || typeof value === 'boolean' ? String(value) : '';
}

async function readSheets(path: string, warnings: Set<string>): Promise<Sheet[]> {
  const bytes = readBytes(path, MEGABYTES.packed * 2 ** 20);
  const { default: readWorkbook } = await import('read-excel-file/universal');
  try {
    const zip = new AdmZip(bytes);
    if (zip.getEntries().reduce((sum, { header }) => sum + header.size, 0) > MEGABYTES.unpacked * 2 ** 20)
      throw unreadable(path, `unpacked, it is larger than the limit of ${MEGABYTES.unpacked} MB. Save it as CSV`);
    // This throws at a wrong checksum, and at an entry that is larger than it claims to be.
    for (const entry of zip.getEntries()) entry.getData();
    if (PADDING_FORMAT.test(zip.readAsText('xl/styles.xml')))
      warnings.add(
        'Some numbers in the workbook only show zeros in front. If they are ids, save it as CSV to keep them.',
      );
    const sheets = await readWorkbook(new Blob([new Uint8Array(bytes)]), { trim: false, parseNumber });
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((cells, i) => ({ number: i + 1, cells: cells.map(cellText) })),
    }));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    // The library's message may quote a cell.
    throw unreadable(path, 'it is damaged, has a password, or is no .xlsx file. Open it in Excel, and save it anew');
  }
}

/** The one that is named, or else the only one that has notes. */
function chooseSheet(path: string, sheets: readonly Sheet[], options: TableOptions): Sheet {
  const chosen = sheets.filter(({ name, rows }) =>
    options.sheet === undefined
      ? sheets.length === 1 || findHeader([rows.slice(0, MOST_TITLE_ROWS)], options)?.columns.text
      : name === options.sheet,
  );
  if (chosen.length === 1) return chosen[0];
  const reason =
    options.sheet === undefined ? 'It is not clear which sheet has the notes.' : `No sheet is named ${options.sheet}.`;
  throw new Ambiguous(reason, path, {
    title: 'Which sheet has the notes?',
    advice: `Name one with --sheet: ${sheets.map(({ name }) => name).join(', ')}.`,
    answers: sheets.map(({ name }) => ({ label: name, options: { sheet: name } })),
  });
}

export async function excelTable(path: string, options: TableOptions): Promise<Table> {
  const warnings = new Set<string>();
  const sheets = (await readSheets(path, warnings)).filter(({ rows }) => rows.some((row) => filled(row.cells).length));
  if (sheets.length === 0) throw unreadable(path, 'it is empty');
  const { name, rows } = chooseSheet(path, sheets, options);
  if (sheets.length > 1 && options.sheet === undefined)
    warnings.add(`Only the sheet ${name} is read, since no other has a column of text.`);
  const header = findHeader([rows.slice(0, MOST_TITLE_ROWS)], options);
  if (!header) throw noHeader(path);
  const forEachRow: Table['forEachRow'] = async (visit) => {
    const body = new Body({ path, warnings }, header, visit);
    await inTurns(rows, (row) => body.take(row));
    body.end();
  };
  return { path, warnings, kind: 'sheet', header: header.cells, columns: header.columns, forEachRow };
}
