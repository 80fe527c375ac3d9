// notes.csv: each note's patient and date. It is patient data, so messages name its rows and never their cells.
import { existsSync } from 'node:fs';
import Papa from 'papaparse';
import { fold } from '../../core/anafora/names';
import type { Access } from '../../storage/access';
import { LIMITS, readBytes, unreadable } from '../../storage/files';
import { saveFiles } from '../../storage/save';
import { csv } from '../../core/timeline/tables';

export const NOTES_TABLE = 'notes.csv';

export interface NoteRow {
  readonly patient?: string;
  /** As it is written. */
  readonly date?: string;
}

const COLUMNS = ['note', 'patient', 'date'] as const;
const ROWS_AT_A_TIME = 1000;

function columnOf(header: readonly string[], name: string): number {
  return header.findIndex((cell) => fold(cell) === name);
}

interface Cells {
  readonly header: string[];
  readonly records: string[][];
  /** By note. Of several rows, the last counts. */
  readonly byName: Map<string, string[]>;
}

/** Undefined if the first row does not name the columns. */
function readCells(path: string): Cells | undefined {
  const refusal = (reason: string): Error => unreadable(path, reason);
  const text = new TextDecoder().decode(readBytes(path, LIMITS.xmlBytes));
  const { data, errors } = Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { skipEmptyLines: 'greedy' });
  // The apostrophe is what keeps a spreadsheet from taking a cell for a formula.
  for (const cells of data) cells.forEach((cell, i) => (cells[i] = cell.trim().replace(/^'(?=[=+\-@])/, '')));
  const [header = [], ...records] = data;
  const [note, patient, date] = COLUMNS.map((name) => columnOf(header, name));
  if (note < 0 || (patient < 0 && date < 0)) return undefined;
  if (text.includes('\uFFFD')) throw refusal('it is not UTF-8. Save it as "CSV UTF-8"');
  const broken = errors.find(({ type }) => type === 'Quotes');
  if (broken) throw refusal(`row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed`);

  const byName = new Map<string, string[]>();
  for (const [i, cells] of records.entries()) {
    if (cells.slice(header.length).some(Boolean)) throw refusal(`row ${i + 2} has more cells than the first row`);
    const name = NotesTable.nameOf(cells[note] ?? '');
    if (name === '') throw refusal(`row ${i + 2} names no note`);
    if (byName.has(name) && (byName.get(name)?.[patient] ?? '') !== (cells[patient] ?? ''))
      throw refusal(`row ${i + 2} gives a note another patient than an earlier row`);
    byName.set(name, cells);
  }
  return { header, records, byName };
}

export class NotesTable {
  /** Whether any of its dates cannot be month first, which casts doubt on the others. */
  readonly hasDayFirstDate: boolean;

  private constructor(private readonly rows: ReadonlyMap<string, NoteRow>) {
    this.hasDayFirstDate = [...rows.values()].some(({ date = '' }) =>
      /^(?:1[3-9]|2\d|3[01])[/.-]\d\d?[/.-]\d/.test(date),
    );
  }

  /** Undefined if its first row does not name the columns. */
  static read(path: string): NotesTable | undefined {
    const table = readCells(path);
    if (!table) return undefined;
    const [patient, date] = [columnOf(table.header, 'patient'), columnOf(table.header, 'date')];
    const rows = new Map<string, NoteRow>();
    for (const [name, cells] of table.byName)
      rows.set(name, { patient: cells[patient] || undefined, date: cells[date] || undefined });
    return new NotesTable(rows);
  }

  /** A note may be named with or without its folder and its `.txt`. */
  static nameOf(cell: string): string {
    return fold(cell).replace(/^.*[/\\]|\.txt$/g, '');
  }

  rowOf(task: string): NoteRow | undefined {
    return this.rows.get(NotesTable.nameOf(task));
  }
}

/** Adds notes to the table. Its other rows, and the columns that people have added, stay. */
export class NotesTableDraft {
  private readonly isNew: boolean;
  private readonly header: string[];
  private readonly records: string[][];
  private readonly byName: Map<string, string[]>;
  private isChanged = false;

  constructor(private readonly path: string) {
    this.isNew = !existsSync(path);
    const table: Cells | undefined = this.isNew ? { header: [], records: [], byName: new Map() } : readCells(path);
    if (!table) throw unreadable(path, 'its first row must name the columns note, patient and date');
    this.header = [...table.header, ...COLUMNS.filter((name) => columnOf(table.header, name) < 0)];
    this.records = table.records;
    this.byName = table.byName;
  }

  /** An empty value changes nothing. With `onlyFills`, nor does one for a cell that has another, and then this is false. */
  put(note: string, row: NoteRow, onlyFills: boolean): boolean {
    let cells = this.byName.get(NotesTable.nameOf(note));
    if (!cells) {
      cells = this.header.map((name) => (fold(name) === 'note' ? note : ''));
      this.byName.set(NotesTable.nameOf(note), cells);
      this.records.push(cells);
      this.isChanged = true;
    }
    let isTaken = true;
    for (const name of ['patient', 'date'] as const) {
      const [column, value] = [columnOf(this.header, name), row[name]];
      if (!value || value === cells[column]) continue;
      if (onlyFills && cells[column]) isTaken = false;
      else [cells[column], this.isChanged] = [value, true];
    }
    return isTaken;
  }

  /** `access` is for a new file. */
  save(access: Access): void {
    if (!this.isChanged) return;
    const [note, patient] = [columnOf(this.header, 'note'), columnOf(this.header, 'patient')];
    // A note's rows must all name one patient.
    const lineOf = (cells: string[]): string[] =>
      this.header.map((_, i) => (i === patient ? this.byName.get(NotesTable.nameOf(cells[note])) : cells)?.[i] ?? '');
    const content = [Buffer.from(csv([this.header]))];
    for (let start = 0; start < this.records.length; start += ROWS_AT_A_TIME)
      content.push(Buffer.from(csv(this.records.slice(start, start + ROWS_AT_A_TIME).map(lineOf))));
    saveFiles([{ path: this.path, content, access: this.isNew ? access : undefined, limit: LIMITS.xmlBytes }]);
  }
}
