// notes.csv: each note's patient and date. It is patient data, so messages name its rows and never their cells.
import Papa from 'papaparse';
import { LRUCache } from 'lru-cache';
import { dirname, relative, sep } from 'node:path';
import { fold } from '../../core/anafora/names';
import { addTo } from '../../core/base/collections';
import { withoutApostrophes } from '../../core/base/csv';
import { LIMITS, readBytes, stampOf, unreadable } from '../../storage/files';
import type { PassedOver } from './passedOver';
import { homeOf, type Task } from './tasks';

export const NOTES_TABLE = 'notes.csv';

export interface NoteRow {
  readonly patient?: string;
  /** As it is written. */
  readonly date?: string;
}

export interface RowMatch {
  readonly row?: NoteRow;
  /** Why the row may be another note's. */
  readonly doubt?: string;
}

interface PlacedRow extends NoteRow {
  /** As a spreadsheet counts. */
  readonly number: number;
  /** Those that its cell names above the note. */
  readonly folders: readonly string[];
  readonly isAbsolute: boolean;
}

export const COLUMNS = ['note', 'patient', 'date'] as const;
const KEEP_ZEROS = 'Excel drops them unless it opens the file with Data > From Text/CSV, and takes the ids as text.';

export function columnOf(header: readonly string[], name: string): number {
  return header.findIndex((cell) => fold(cell) === name);
}

/** An id as a number, which is the same after Excel has dropped its zeros or pandas has added `.0`. Otherwise it is empty. */
export function numberOf(id: string): string {
  return /^0*(\d+)(?:\.0)?$/.exec(id)?.[1] ?? '';
}

/** A note may be named with or without its folders, the folder of its own, and its `.txt`. */
function pathOfCell(cell: string): string[] {
  const parts = fold(cell)
    .replace(/\.txt$/, '')
    .split(/[/\\]/)
    .filter((part) => part !== '' && part !== '.');
  return parts.length > 1 && parts.at(-1) === parts.at(-2) ? parts.slice(0, -1) : parts;
}

export const keyOf = (cell: string): string => pathOfCell(cell).join('/');

/** How many of a note's nearest folders the row names: Infinity if just those, and -1 if it names another. */
function fitOf({ folders, isAbsolute }: PlacedRow, own: readonly string[]): number {
  let shared = 0;
  while (shared < own.length && folders.at(-1 - shared) === own.at(-1 - shared)) shared++;
  if (shared === folders.length && shared === own.length) return Infinity;
  // A full path may be from before the project was moved.
  return shared === Math.min(folders.length, own.length) || isAbsolute ? shared : -1;
}

export interface Cells {
  readonly header: string[];
  readonly records: string[][];
  /** By `keyOf`. Of several rows, the last counts. */
  readonly byName: Map<string, string[]>;
}

/** Undefined if the first row does not name the columns. */
export function readCells(path: string): Cells | undefined {
  const refusal = (reason: string): Error => unreadable(path, reason);
  const text = new TextDecoder().decode(readBytes(path, LIMITS.xmlBytes));
  const { data, errors } = Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { skipEmptyLines: 'greedy' });
  for (const cells of data) cells.forEach((cell, i) => (cells[i] = withoutApostrophes(cell.trim())));
  const [header = [], ...records] = data;
  const [note, patient, date] = COLUMNS.map((name) => columnOf(header, name));
  if (note < 0 || (patient < 0 && date < 0)) return undefined;
  if (text.includes('\uFFFD')) throw refusal('it is not UTF-8. Save it as "CSV UTF-8"');
  const broken = errors.find(({ type }) => type === 'Quotes');
  if (broken) throw refusal(`row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed`);

  const byName = new Map<string, string[]>();
  for (const [i, cells] of records.entries()) {
    if (cells.slice(header.length).some(Boolean)) throw refusal(`row ${i + 2} has more cells than the first row`);
    const name = keyOf(cells[note] ?? '');
    if (name === '') throw refusal(`row ${i + 2} names no note`);
    if (byName.has(name) && (byName.get(name)?.[patient] ?? '') !== (cells[patient] ?? ''))
      throw refusal(`row ${i + 2} gives a note another patient than an earlier row`);
    byName.set(name, cells);
  }
  return { header, records, byName };
}

/** The editor asks again at each edit, and a table may have 100,000 rows. */
const tables = new LRUCache<string, { stamp: string; table?: NotesTable }>({ max: 8 });

export class NotesTable {
  /** Whether any of its dates cannot be month first, which casts doubt on the others. */
  readonly hasDayFirstDate: boolean = false;
  readonly patients: Set<string> = new Set();
  private readonly byName = new Map<string, PlacedRow[]>();

  private constructor(
    readonly path: string,
    { header, records, byName }: Cells,
  ) {
    const [note, patient, date] = COLUMNS.map((name) => columnOf(header, name));
    for (const [i, cells] of records.entries()) {
      if (byName.get(keyOf(cells[note])) !== cells) continue;
      const folders = pathOfCell(cells[note]);
      const name = folders.pop() as string;
      const row = { patient: cells[patient] || undefined, date: cells[date] || undefined };
      addTo(this.byName, name, { ...row, number: i + 2, folders, isAbsolute: /^(?:[a-z]:)?[/\\]/i.test(cells[note]) });
      if (row.patient) this.patients.add(row.patient);
      this.hasDayFirstDate ||= /^(?:1[3-9]|2\d|3[01])[/.-]\d\d?[/.-]\d/.test(row.date ?? '');
    }
  }

  /** Undefined if its first row does not name the columns. */
  static read(path: string): NotesTable | undefined {
    const stamp = stampOf(path);
    if (tables.get(path)?.stamp !== stamp) {
      const cells = readCells(path);
      tables.set(path, { stamp, table: cells && new NotesTable(path, cells) });
    }
    return tables.get(path)?.table;
  }

  /** Names that the table cannot tell apart have the same one. */
  static nameOf(cell: string): string {
    return pathOfCell(cell).at(-1) ?? '';
  }

  /** The rows that `match` gave for no note. That is no failure, since a table may list more notes than were taken. */
  unmatched(matched: ReadonlySet<NoteRow>): PassedOver[] {
    const reason = `That names no note. If it should, correct the name in ${this.path}.`;
    return this.rows.filter((row) => !matched.has(row)).map(({ number }) => ({ name: `row ${number}`, reason }));
  }

  get problems(): string[] {
    const { rows } = this;
    const spellings = new Map(rows.map(({ patient = '' }) => [numberOf(patient), patient]));
    const split = rows.find(({ patient = '' }) => numberOf(patient) && spellings.get(numberOf(patient)) !== patient);
    const cause = 'has a patient whom another row spells with other zeros, so they count as two';
    return split ? [`Row ${split.number} of ${this.path} ${cause}. ${KEEP_ZEROS}`] : [];
  }

  private get rows(): PlacedRow[] {
    return [...this.byName.values()].flat().sort((a, b) => a.number - b.number);
  }

  /** `namesakes` gives the other notes of a name. It is asked only if no row has this note's very path. */
  match(task: Task, namesakes: (name: string) => readonly Task[]): RowMatch {
    const rows = this.byName.get(NotesTable.nameOf(task.name));
    if (!rows) return this.matchWithoutZeros(numberOf(task.name), namesakes);
    const fit = (row: PlacedRow, of: Task = task): number =>
      fitOf(
        row,
        fold(relative(dirname(this.path), homeOf(of)))
          .split(sep)
          .filter((part) => part !== '' && part !== '..'),
      );
    const [row, next] = rows.toSorted((a, b) => (fit(a) === fit(b) ? 0 : fit(b) - fit(a)));
    if (fit(row) === Infinity) return { row };
    const rivals = namesakes(task.name).map((other) => fit(row, other));
    if (rivals.some((rival) => rival > fit(row))) return {};
    const isTied = rivals.includes(fit(row)) || (next && fit(next) === fit(row) && next.patient !== row.patient);
    if (fit(row) >= 0 && !isTied) return { row };
    const cause =
      fit(row) < 0 ? 'has its note in another folder than the one where it lies' : 'could mean more than one note';
    const doubt = `Row ${row.number} of ${this.path} ${cause}, so its patient and date are not used. Name the note by its path from that folder.`;
    return { row, doubt };
  }

  /** Its patient may have lost zeros too, so the row is not used. Every such note has the same doubt, to be said once. */
  private matchWithoutZeros(number: string, namesakes: (name: string) => readonly Task[]): RowMatch {
    const row = this.byName.get(number)?.[0];
    if (!row || namesakes(number).length > 0) return {};
    return {
      row,
      doubt: `${this.path} names notes without the zeros in front, so their patients and dates are not used. ${KEEP_ZEROS}`,
    };
  }
}
