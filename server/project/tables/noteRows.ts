// Which rows of a table make up each note. No text is kept, so that a table of any size can be looked through first.
import { createHash } from 'node:crypto';
import { Refusal } from '../../core/base/refusal';
import { ROLES, ROW_ORDER, type Columns, type Role } from './columns';
import type { Question, Table, TableRow } from './table';
import { LONGEST_ROW } from './tableText';

/** How databases and statistics programs write an empty cell. */
export const NOTHING = /^(?:|NULL|null|\\N|#?N\/A|NA|NaN|nan|NaT)$/;
/** Excel cuts off what a cell has beyond this many characters. */
const EXCEL_CELL = 32_767;

export interface Part {
  readonly note: NoteRows;
  readonly row: number;
  readonly line: number;
  readonly revision: number;
  readonly date: string;
  readonly bytes: number;
  readonly checksum: number;
  /** Its first and last character. */
  readonly edges: string;
  readonly isExcelsLongest: boolean;
}

export interface NoteRows {
  readonly id: string;
  /** Its first. */
  readonly row: number;
  patient: string;
  /** Once the table has been looked through, only those that make its text, in their order. */
  parts: Part[];
  /** Why it cannot be imported, to follow the name of its row. */
  fault?: string;
}

/** Small enough for V8 to keep without an object of its own. */
export function checksumOf(text: string): number {
  return createHash('sha256').update(text).digest().readInt32BE() >> 1;
}

/** `="007"` is how an export keeps a spreadsheet from dropping the zeros. */
function tidy(cell: string): string {
  const value = cell.trim().replace(/^="(.*)"$/, '$1');
  return NOTHING.test(value) ? '' : value;
}

/** A number, or a time that starts with its year. Anything else is NaN. */
function rankOf(revision: string): number {
  return /^\d{4}-\d\d-\d\d/.test(revision) ? Date.parse(revision) : Number(revision || NaN);
}

export class RowSurvey {
  readonly notes: NoteRows[] = [];
  readonly ids: Map<string, NoteRows> = new Map();
  /** Whether naming the column for `line` or `revision` would let more notes in. */
  hasRepeats = false;
  readonly questions: Set<Question> = new Set();
  private readonly indexes: Record<Role, number>;
  private readonly strings = new Map<string, string>();
  private previous?: Part;
  private firstLine = 1;

  private constructor(
    readonly table: Table,
    private readonly wanted: Columns,
  ) {
    const indexOf = (name?: string): number => (name === undefined ? -1 : table.header.indexOf(name));
    this.indexes = Object.fromEntries(ROLES.map((role) => [role, indexOf(table.columns[role])])) as typeof this.indexes;
  }

  static async of(table: Table, wanted: Columns): Promise<RowSurvey> {
    if (wanted.revision === ROW_ORDER && (table.columns.line || wanted.line))
      throw new Refusal('The order of rows cannot tell the revisions of a note from its parts.', {
        file: table.path,
        advice: 'Name a column for --revision.',
      });
    const survey = new RowSurvey(table, wanted);
    await table.forEachRow((row) => survey.take(row));
    survey.strings.clear();
    for (const note of survey.notes) note.fault ??= survey.settle(note);
    return survey;
  }

  nameOf(row: number): string {
    return this.table.nameOf?.(row) ?? `Row ${row}`;
  }

  /** For the middle of a sentence. */
  mentionOf(row: number): string {
    return this.nameOf(row).replace(/^R(?=\w+ \d+$)/, 'r');
  }

  textOf(row: TableRow): string {
    const text = row.cells[this.indexes.text] ?? '';
    return text === 'NULL' || text === '\\N' ? '' : text;
  }

  private value({ cells }: TableRow, role: Role): string {
    return tidy(cells[this.indexes[role]] ?? '');
  }

  /** A part of a string keeps the whole of it in memory, which would be all the table in the end. */
  private detached(value: string): string {
    let copy = this.strings.get(value);
    if (copy === undefined) this.strings.set((copy = structuredClone(value)), copy);
    return copy;
  }

  private take(row: TableRow): void {
    const { table, wanted, previous } = this;
    const [text, id, patient] = [this.textOf(row), this.value(row, 'id'), this.value(row, 'patient')];
    const written = this.value(row, 'line');
    if (table.columns.line && (row.fault || (!table.columns.id && Number(written) > 1)))
      throw new Refusal(`${this.nameOf(row.number)} ${row.fault ?? 'has no id'}, and may be a part of any note.`, {
        file: table.path,
        advice: row.fault ? undefined : "Name the column of ids with --id, or give --line '' if each row is a note.",
      });
    const above = table.columns.id && !id && previous && this.continues(row, previous) ? previous : undefined;
    const note = above?.note ?? this.ids.get(id) ?? this.start(id, row.number);
    const line = wanted.line === ROW_ORDER ? row.number : written ? Number(written) : (above?.line ?? 0) + 1;
    const revision = this.value(row, 'revision');
    const rank = wanted.revision === ROW_ORDER ? row.number : table.columns.revision ? rankOf(revision) : 0;
    this.previous = {
      note,
      row: row.number,
      line,
      revision: above && !revision ? above.revision : rank,
      date: this.detached(this.value(row, 'date')),
      bytes: Buffer.byteLength(text),
      checksum: checksumOf(text),
      edges: this.detached(text.slice(0, 1) + text.slice(-1)),
      isExcelsLongest:
        text.length >= EXCEL_CELL && [text, text.replaceAll('\r\n', '\n')].some((each) => each.length === EXCEL_CELL),
    };
    // Pushing would reserve room for 17, and most notes have one.
    if (note.parts.length === 0) note.parts = [this.previous];
    else note.parts.push(this.previous);
    note.patient ||= this.detached(patient);
    if (line === 0) this.firstLine = 0;

    if (row.question) this.questions.add(row.question);
    note.fault ??= row.fault ?? ROLES.map((role) => row.faults?.get(this.indexes[role])).find(Boolean);
    if (/[\0\p{Cs}]/u.test(text)) note.fault ??= 'has a NUL character or half an emoji in its text';
    if (!Number.isInteger(line)) note.fault ??= `lacks a whole number in the column ${table.columns.line}`;
    if (patient && patient !== note.patient)
      note.fault ??= `has the same id as ${this.mentionOf(row.number)}, and another patient`;
    if (above && !written && wanted.line !== ROW_ORDER && !this.isBlankBeside(row, above))
      note.fault ??= this.repeat(`may go on in ${this.mentionOf(row.number)}, which has no id`);
  }

  private start(id: string, row: number): NoteRows {
    const note = { id: id && structuredClone(id), row, patient: '', parts: [], fault: undefined };
    this.notes.push(note);
    if (id) this.ids.set(note.id, note);
    return note;
  }

  /** Whether a row without an id may be more of the note above it. */
  private continues(row: TableRow, above: Part): boolean {
    const [patient, date, line] = [this.value(row, 'patient'), this.value(row, 'date'), this.value(row, 'line')];
    if (patient && patient !== above.note.patient) return false;
    if (line) return Number(line) > this.firstLine;
    const isSameDay = !date || date === above.note.parts[0].date;
    return this.table.kind === 'sheet' && isSameDay && this.textOf(row).trim() !== '';
  }

  /** A report that leaves a note's patient blank along with its id is surely going on with that note. */
  private isBlankBeside({ number, cells }: TableRow, above: Part): boolean {
    const { text } = this.indexes;
    const isBlank = cells.every((cell, i) => i === text || cell.trim() === '');
    return isBlank && text > 0 && above.note.patient !== '' && number === above.row + 1;
  }

  private repeat(fault: string): string {
    this.hasRepeats = true;
    return fault;
  }

  /** Keeps the latest revision, and one of each set of equal rows, which a join in SQL makes. Returns what is wrong. */
  private settle(note: NoteRows): string | undefined {
    const latest = note.parts.reduce((most, { revision }) => Math.max(most, revision), -Infinity);
    const parts = note.parts.filter(({ revision }) => Number.isNaN(latest) || revision === latest);
    const kept: Part[] = [];
    for (const part of parts.sort((a, b) => a.line - b.line || b.bytes - a.bytes)) {
      const last = kept.at(-1);
      if (last?.line !== part.line) kept.push(part);
      else if (Number.isNaN(latest))
        return `has revisions, and the column ${this.table.columns.revision} lacks a number or a time such as 2019-03-04 14:30`;
      else if (part.bytes > 0 && (part.checksum !== last.checksum || part.date !== last.date)) {
        const other = this.mentionOf(note.row === part.row ? last.row : part.row);
        return this.repeat(`has the same id as ${other}, which may be a part of it or a revision`);
      }
    }
    const first = Math.min(kept[0].line, 1);
    const gap = this.table.columns.line ? kept.findIndex(({ line }, i) => line !== first + i) : -1;
    if (gap >= 0) return `is of a note that lacks the part with ${this.table.columns.line} ${first + gap}`;
    if (kept.at(-1)?.isExcelsLongest)
      return 'has a text of just 32,767 characters, where Excel cuts a cell off. Export it without Excel';
    if (kept.reduce((sum, { bytes }) => sum + bytes, 0) > LONGEST_ROW)
      return 'has a text that is larger than the limit for a note';
    for (const { row } of kept.filter(({ isExcelsLongest }) => isExcelsLongest))
      this.table.warnings.add(`${this.nameOf(row)} has just 32,767 characters, so Excel may have cut it off.`);
    note.parts = kept.slice();
    return undefined;
  }
}
