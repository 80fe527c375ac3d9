// notes.csv: each note's patient and date. It is patient data, so messages name its rows and never their cells.
import { existsSync } from 'node:fs';
import Papa from 'papaparse';
import { fold } from '../anafora/names';
import type { Access } from '../storage/access';
import { LIMITS, readBytes, unreadable } from '../storage/files';
import { saveFiles } from '../storage/save';
import { csv } from '../timeline/tables';

export const NOTES_TABLE = 'notes.csv';

export interface NoteRow {
  readonly patient?: string;
  /** As it is written. */
  readonly date?: string;
}

const COLUMNS = ['note', 'patient', 'date'] as const;

function columnOf(header: readonly string[], name: string): number {
  return header.findIndex((cell) => fold(cell) === name);
}

/** The header, and then each row. Undefined if the first row does not name the columns. */
function readCells(path: string): string[][] | undefined {
  const text = new TextDecoder().decode(readBytes(path, LIMITS.xmlBytes));
  const { data, errors } = Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { skipEmptyLines: 'greedy' });
  // The apostrophe is what keeps a spreadsheet from taking a cell for a formula.
  const rows = data.map((cells) => cells.map((cell) => cell.trim().replace(/^'(?=[=+\-@])/, '')));
  const [note, patient, date] = COLUMNS.map((name) => columnOf(rows.at(0) ?? [], name));
  if (note < 0 || (patient < 0 && date < 0)) return undefined;
  if (text.includes('\uFFFD')) throw unreadable(path, 'it is not UTF-8. Save it as "CSV UTF-8"');
  const broken = errors.find(({ type }) => type === 'Quotes');
  if (broken) throw unreadable(path, `row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed`);
  return rows;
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
    const [header, ...records] = readCells(path) ?? [];
    if (!header) return undefined;
    const [note, patient, date] = COLUMNS.map((name) => columnOf(header, name));
    const refusal = (reason: string): Error => unreadable(path, reason);
    const rows = new Map<string, NoteRow>();
    for (const [i, cells] of records.entries()) {
      if (cells.slice(header.length).some(Boolean)) throw refusal(`row ${i + 2} has more cells than the first row`);
      const name = NotesTable.nameOf(cells[note] ?? '');
      const row = { patient: cells[patient] || undefined, date: cells[date] || undefined };
      if (name === '') throw refusal(`row ${i + 2} names no note`);
      if (rows.has(name) && rows.get(name)?.patient !== row.patient)
        throw refusal(`row ${i + 2} gives a note another patient than an earlier row`);
      rows.set(name, row);
    }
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
    if (!this.isNew && !NotesTable.read(path))
      throw unreadable(path, 'its first row must name the columns note, patient and date');
    const [header, ...records] = (!this.isNew && readCells(path)) || [[]];
    this.header = [...header, ...COLUMNS.filter((name) => columnOf(header, name) < 0)];
    this.records = records.map((cells) => this.header.map((_, i) => cells[i] ?? ''));
    const note = columnOf(this.header, 'note');
    this.byName = new Map(this.records.map((cells) => [NotesTable.nameOf(cells[note]), cells]));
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
    const content = csv([this.header, ...this.records]);
    saveFiles([{ path: this.path, content, access: this.isNew ? access : undefined, limit: LIMITS.xmlBytes }]);
  }
}
