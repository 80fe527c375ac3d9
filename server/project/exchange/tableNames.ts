// The name that a table's note has in the project: its id, unless it has none or a spreadsheet has changed it.
import { parse } from 'node:path';
import { addTo } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import { digest } from '../../storage/files';
import { NotesTable, numberOf } from '../files/notesTable';
import type { RowSurvey } from '../tables/noteRows';
import type { TableOptions } from '../tables/table';
import { mayBeOneDay } from '../tables/tableDates';
import type { Destination } from './destination';
import { noteNameFault } from './noteNames';

/** What a spreadsheet leaves of a long number. */
const ROUNDED = /^\d(?:[.,]\d+)?E\+\d+$/i;
const AS_TEXT = 'Export that column as text';

export interface TableNote {
  readonly id: string;
  readonly row: number;
  readonly patient: string;
  readonly date: string;
  readonly bytes: Buffer;
}

function fingerprintOf({ patient, date, bytes }: TableNote): string {
  return digest(JSON.stringify([patient, date, bytes.toString()])).slice(0, 12);
}

/** By `numberOf`, those ids that are numbers. */
function byNumber(ids: Iterable<string>): Map<string, string> {
  const numbers = new Map<string, string>();
  for (const id of ids) if (numberOf(id)) numbers.set(numberOf(id), id);
  return numbers;
}

export class TableNames {
  /** The row that had each name first. */
  private readonly rows = new Map<string, number>();
  private readonly stem: string;
  private readonly patients: { readonly inTable: Set<string>; readonly inProject: Set<string> };
  private readonly earlier: { readonly notes: Map<string, string>; readonly patients: Map<string, string> };
  /** The project's notes, by the digest of their text. */
  private byText?: Map<string, string[]>;
  private readonly withOtherZeros: number[] = [];

  constructor(
    private readonly survey: RowSurvey,
    private readonly destination: Destination,
    private readonly options: TableOptions,
  ) {
    this.stem = [...parse(survey.table.path).name.replace(/[^\p{L}\p{N}_-]+/gu, '_')].slice(0, 24).join('');
    this.patients = { inTable: new Set(survey.notes.map(({ patient }) => patient)), inProject: destination.patients() };
    this.earlier = { notes: byNumber(destination.earlierNames()), patients: byNumber(this.patients.inProject) };
  }

  get warnings(): string[] {
    const { survey, withOtherZeros } = this;
    const numbers = byNumber(this.patients.inTable);
    const split = survey.notes.find(({ patient }) => (numbers.get(numberOf(patient)) ?? patient) !== patient);
    return [
      withOtherZeros.length > 0 &&
        `${plural(withOtherZeros.length, 'id differs', 'ids differ')} from a note's in the project only by zeros, as after Excel, first in ${survey.mentionOf(withOtherZeros[0])}. Those with the same text are not added again.`,
      split &&
        `The patient in ${survey.mentionOf(split.row)} differs from another only by zeros, as after Excel. They count as two.`,
    ].filter((warning) => typeof warning === 'string');
  }

  /** Why the note cannot be imported under any name. */
  faultOf({ id, patient }: TableNote): string | undefined {
    if (id === '' && this.survey.table.columns.id) return 'has no id';
    if (ROUNDED.test(id) || ROUNDED.test(patient))
      return `has an id that a spreadsheet has rounded, as in 1.23E+15. ${AS_TEXT}`;
    const fault = id && noteNameFault(id);
    if (fault) return `has an id that is no safe file name: ${fault}`;
    const known = this.earlier.patients.get(numberOf(patient));
    if (known === undefined || this.patients.inProject.has(patient) || this.patients.inTable.has(known)) return;
    if (patient.length > known.length && this.options.ifDifferent === 'replace') return;
    return `has a patient whom the project knows with other zeros, as after Excel. ${AS_TEXT}, or correct notes.csv`;
  }

  nameOf(note: TableNote): string {
    const { destination } = this;
    const { id, bytes } = note;
    if (!id) return this.sameNoteAs(note) ?? `${this.stem}-${fingerprintOf(note)}`;
    const apart = (): string => `${id}-${fingerprintOf(note)}`;
    if (this.options.ifDifferent === 'add' && destination.differsFrom({ ...note, name: id })) return apart();
    if (destination.had(id)) return destination.had(apart()) ? apart() : id;
    const twin = this.earlier.notes.get(numberOf(id));
    if (twin === undefined || this.survey.ids.has(twin)) return id;
    this.withOtherZeros.push(note.row);
    return destination.textOf(twin)?.equals(bytes) ? twin : id;
  }

  /** Returns the row that has this name already, if one has. */
  claim(name: string, row: number): number | undefined {
    const first = this.rows.get(NotesTable.nameOf(name));
    if (first === undefined) this.rows.set(NotesTable.nameOf(name), row);
    return first;
  }

  /** Without an id, a note is its text, patient and date, whatever table it first came from. */
  private sameNoteAs({ patient, date, bytes }: TableNote): string | undefined {
    const { destination } = this;
    if (!this.byText) {
      this.byText = new Map();
      for (const name of destination.earlierNames()) {
        const text = destination.textOf(name);
        if (text) addTo(this.byText, digest(text.toString()), name);
      }
    }
    const rows = (this.byText.get(digest(bytes.toString())) ?? []).map((name) => ({
      name,
      ...destination.rowOf(name),
    }));
    const isFree = (name: string): boolean => !this.rows.has(NotesTable.nameOf(name));
    return (
      rows.find((row) => row.patient === patient && row.date === date) ??
      rows.find((row) => row.patient === patient && mayBeOneDay(row.date, date)) ??
      // One of the two imports lacked a column.
      rows.find(
        (row) =>
          (!row.patient || !patient || row.patient === patient) &&
          (!row.date || !date || mayBeOneDay(row.date, date)) &&
          isFree(row.name),
      )
    )?.name;
  }
}
