// Changes to notes.csv, which an import or an export gathers and then saves at once.
import { existsSync } from 'node:fs';
import { fold } from '../../core/anafora/names';
import { csv } from '../../core/base/csv';
import type { Access } from '../../storage/access';
import { LIMITS, stampOf, unreadable } from '../../storage/files';
import { copyAside, saveFiles } from '../../storage/save';
import { columnOf, COLUMNS, keyOf, readCells, type Cells, type NoteRow } from './notesTable';

const VALUES = ['patient', 'date'] as const;
const ROWS_AT_A_TIME = 1000;

/** Adds notes to the table. Its other rows, and the columns that people have added, stay. */
export class NotesTableDraft {
  private stamp?: string;
  private cells: Cells = { header: [], records: [], byName: new Map() };
  /** What is not saved yet, by note. */
  private readonly changes = new Map<string, NoteRow>();
  /** Whether a patient or date was overwritten, and whether the table as it was before has been copied. */
  private backup: 'needless' | 'due' | 'made' = 'needless';

  constructor(private readonly path: string) {
    this.catchUp();
  }

  /** Takes in what another program has saved meanwhile. */
  catchUp(): void {
    const stamp = stampOf(this.path);
    if (stamp === this.stamp) return;
    const table: Cells | undefined = existsSync(this.path)
      ? readCells(this.path)
      : { header: [], records: [], byName: new Map() };
    if (!table) throw unreadable(this.path, 'its first row must name the columns note, patient and date');
    this.cells = { ...table, header: [...table.header, ...COLUMNS.filter((name) => columnOf(table.header, name) < 0)] };
    this.stamp = stamp;
    for (const [note, row] of this.changes) this.set(note, row);
  }

  patients(): Set<string> {
    const column = columnOf(this.cells.header, 'patient');
    return new Set([...this.cells.byName.values()].map((cells) => cells[column] ?? ''));
  }

  /** What the table lacks is empty. */
  get(note: string): Required<NoteRow> {
    const { header, byName } = this.cells;
    const cells = byName.get(keyOf(note)) ?? [];
    return { patient: cells[columnOf(header, 'patient')] ?? '', date: cells[columnOf(header, 'date')] ?? '' };
  }

  /** Gives the note a row, and fills its empty cells. */
  fill(note: string, row: NoteRow): void {
    const before = this.get(note);
    const [patient, date] = VALUES.map((name) => before[name] || row[name]);
    this.replace(note, { patient, date }, true);
  }

  /** Makes a note's row say just this, emptying cells too. A note with no row and no values gets none, unless it `needsRow`. */
  replace(note: string, { patient = '', date = '' }: NoteRow, needsRow: boolean = false): void {
    const before = this.get(note);
    const lacksRow = needsRow && !this.cells.byName.has(keyOf(note));
    if (lacksRow || patient !== before.patient || date !== before.date) this.set(note, { patient, date });
  }

  private set(note: string, row: NoteRow): void {
    const { header, records, byName } = this.cells;
    let cells = byName.get(keyOf(note));
    if (!cells) {
      cells = header.map((name) => (fold(name) === 'note' ? note : ''));
      byName.set(keyOf(note), cells);
      records.push(cells);
    }
    for (const name of VALUES) {
      const column = columnOf(header, name);
      if (this.backup === 'needless' && cells[column] && cells[column] !== row[name]) this.backup = 'due';
      cells[column] = row[name] ?? '';
    }
    this.changes.set(note, row);
  }

  /** `access` is for a new file. Returns the copy of the old table, if that had to be made. */
  save(access: Access): string | undefined {
    if (this.changes.size === 0) return undefined;
    this.catchUp();
    const { header, records, byName } = this.cells;
    const [note, patient] = [columnOf(header, 'note'), columnOf(header, 'patient')];
    // A note's rows must all name one patient.
    const lineOf = (cells: string[]): string[] =>
      header.map((_, i) => (i === patient ? byName.get(keyOf(cells[note])) : cells)?.[i] ?? '');
    const content = [Buffer.from(csv([header]))];
    for (let start = 0; start < records.length; start += ROWS_AT_A_TIME)
      content.push(Buffer.from(csv(records.slice(start, start + ROWS_AT_A_TIME).map(lineOf))));
    const copy = this.backup === 'due' && this.stamp ? copyAside(this.path) : undefined;
    if (copy) this.backup = 'made';
    saveFiles([{ path: this.path, content, access: this.stamp ? undefined : access, limit: LIMITS.xmlBytes }]);
    this.stamp = stampOf(this.path);
    this.changes.clear();
    return copy;
  }
}
