// Makes a task of each row of a table.
import { parse, resolve } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { NotesTable } from '../files/notesTable';
import { adviceOnFormat, extensionOf } from '../files/otherFormats';
import { rulesNear } from '../files/projectRules';
import { LIMITS } from '../../storage/files';
import { requireColumns, ROLES, type Columns, type Role } from './columns';
import { delimitedTable } from './delimited';
import { Destination, refuseOwnTable, type ImportResult, type Watching } from './destination';
import { jsonLinesTable } from './jsonLines';
import { noteNameFault } from './noteNames';
import { TableDates } from './tableDates';
import { startOf, type Table, type TableRow } from './tableText';

/** How databases and statistics programs write an empty cell. */
const NOTHING = /^(?:|NULL|null|\\N|#?N\/A|NA|NaN|nan|NaT)$/;
/** What a spreadsheet leaves of a long number. */
const ROUNDED = /^\d(?:[.,]\d+)?E\+\d+$/i;

export async function openTable(path: string, wanted: Columns = {}): Promise<Table> {
  const start = await startOf(path);
  const isJson = extensionOf(path).includes('json') || /^\s*(?:\[\s*)?\{\s*"/.test(start);
  return isJson ? jsonLinesTable(path) : delimitedTable(path, start, wanted);
}

/** `="007"` is how an export keeps a spreadsheet from dropping the zeros. */
function tidy(cell: string): string {
  const value = cell.trim().replace(/^="(.*)"$/, '$1');
  // A part of a string keeps the whole of it in memory, which would be all the table in the end.
  return NOTHING.test(value) ? '' : structuredClone(value);
}

function textFault(text: string): string | undefined {
  if (Buffer.byteLength(text) > LIMITS.noteBytes) return 'has a text that is larger than the limit for a note';
  return /[\0\p{Cs}]/u.test(text) ? 'has a NUL character or half an emoji in its text' : undefined;
}

class Rows {
  haveText = false;
  /** The row that had each name first. */
  private readonly names = new Map<string, number>();
  private readonly stem: string;
  private count = 0;

  constructor(
    path: string,
    private readonly header: readonly string[],
    private readonly columns: Columns,
    private readonly dates: TableDates,
  ) {
    this.stem = parse(path).name.replace(/[^\p{L}\p{N}_-]+/gu, '_');
  }

  get about(): string {
    const { columns } = this;
    const read = ROLES.map((role) => `${role}: ${columns[role] ?? 'none'}`).join(', ');
    return `Columns for ${read}.${columns.id ? '' : ` Notes are numbered from ${this.stem}-1.`}`;
  }

  /** Before anything is written. */
  survey(row: TableRow): void {
    this.haveText ||= !NOTHING.test(this.cell(row, 'text').trim());
    const date = tidy(this.cell(row, 'date'));
    if (date) this.dates.notice(date, row.number);
  }

  add(row: TableRow, destination: Destination): void {
    const origin = `Row ${row.number}`;
    const text = this.cell(row, 'text');
    const name = this.columns.id ? tidy(this.cell(row, 'id')) : `${this.stem}-${++this.count}`;
    const [patient, written] = [tidy(this.cell(row, 'patient')), tidy(this.cell(row, 'date'))];
    const unread = row.fault ?? ROLES.map((role) => row.faults?.get(this.indexOf(role))).find(Boolean);
    if (!unread && NOTHING.test(text.trim())) return void destination.warnings.push(`${origin} has no text.`);
    const fault = unread ?? this.idFault(name, patient) ?? textFault(text);
    if (fault) return void destination.failures.push(`${origin} ${fault}.`);

    this.names.set(NotesTable.nameOf(name), row.number);
    const bytes = Buffer.from(text);
    const advice = adviceOnFormat(name, bytes);
    if (advice) destination.warnings.push(`${origin} will not open. ${advice}`);
    destination.add({ name, origin, bytes, patient, date: written && this.dates.spell(written, row.number) });
  }

  private idFault(name: string, patient: string): string | undefined {
    if (name === '') return 'has no id';
    if (ROUNDED.test(name) || ROUNDED.test(patient))
      return 'has an id that a spreadsheet has rounded, as in 1.23E+15. Export that column as text';
    const fault = noteNameFault(name);
    if (fault) return `has an id that is no safe file name: ${fault}`;
    const first = this.names.get(NotesTable.nameOf(name));
    return first === undefined ? undefined : `has a duplicate id, the same as row ${first}`;
  }

  private indexOf(role: Role): number {
    const name = this.columns[role];
    return name === undefined ? -1 : this.header.indexOf(name);
  }

  private cell({ cells }: TableRow, role: Role): string {
    return cells[this.indexOf(role)] ?? '';
  }
}

/** The table is read twice, so that one which is damaged halfway leaves nothing behind. */
export async function importTable(
  path: string,
  out: string,
  wanted: Columns = {},
  watching: Watching = {},
): Promise<ImportResult> {
  refuseOwnTable(path, out);
  const table = await openTable(path, wanted);
  const dates = new TableDates(rulesNear(resolve(out)).dateOrder);
  const columns = requireColumns(table.header, wanted, path);
  const rows = new Rows(path, table.header, columns, dates);
  await table.forEachRow((row) => rows.survey(row));
  if (!rows.haveText)
    throw new Refusal(`No row of the table has anything in the column ${columns.text}.`, { file: path });

  const destination = new Destination(out, path, watching);
  await destination.fill(() => table.forEachRow((row) => rows.add(row, destination)));
  destination.warnings.unshift(...dates.warnings);
  return destination.result(rows.about);
}
