// notes.csv: each note's patient and date. It is patient data, so messages name its rows and never their cells.
import Papa from 'papaparse';
import { fold } from '../anafora/names';
import { LIMITS, readBytes, unreadable } from '../storage/files';

export const NOTES_TABLE = 'notes.csv';

export interface NoteRow {
  readonly patient?: string;
  /** As it is written. */
  readonly date?: string;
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
    const refusal = (reason: string): Error => unreadable(path, reason);
    const text = new TextDecoder().decode(readBytes(path, LIMITS.xmlBytes));
    const { data, errors } = Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { skipEmptyLines: 'greedy' });
    const [header = [], ...records] = data.map((cells) => cells.map((cell) => cell.trim()));
    const [note, patient, date] = ['note', 'patient', 'date'].map((name) =>
      header.findIndex((cell) => fold(cell) === name),
    );
    if (note < 0 || (patient < 0 && date < 0)) return undefined;
    if (text.includes('\uFFFD')) throw refusal('it is not UTF-8. Save it as "CSV UTF-8"');
    const broken = errors.find(({ type }) => type === 'Quotes');
    if (broken) throw refusal(`row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed`);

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
  private static nameOf(cell: string): string {
    return fold(cell).replace(/^.*[/\\]|\.txt$/g, '');
  }

  rowOf(task: string): NoteRow | undefined {
    return this.rows.get(NotesTable.nameOf(task));
  }
}
