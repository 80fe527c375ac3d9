// The whole text of each note, from rows that may lie anywhere in their table.
import { Refusal } from '../../core/base/refusal';
import { ROW_ORDER } from './columns';
import { checksumOf, type NoteRows, type Part, type RowSurvey } from './noteRows';
import { Ambiguous, SEPARATORS, type Question, type Table, type TableOptions, type TableRow } from './table';

/** Notes that wait for more of their rows may hold this much. Others are left for another reading of the table. */
const MOST_WAITING_BYTES = 32 * 2 ** 20;

const WHAT_BETWEEN: Question = {
  title: 'What belongs between the rows of a note?',
  advice: 'Say what belongs between them with --between nothing, space or line-end.',
  answers: [
    { label: 'A line end: each row is a line of the note', options: { between: 'line-end' } },
    { label: 'A space: the note was cut between words', options: { between: 'space' } },
    { label: 'Nothing: it was cut anywhere, even inside words', options: { between: 'nothing' } },
  ],
};

export function repeatsQuestion({ header, columns, kind }: Table): Question {
  const free = header.filter(
    (name) => name && kind !== 'fixed' && ![columns.text, columns.id, columns.patient, columns.line].includes(name),
  );
  const orders = columns.line ? free : [ROW_ORDER, ...free];
  const by = (name: string): string => (name === ROW_ORDER ? 'the order of the rows' : name);
  const parts = orders.map((line) => ({ label: `Parts: join them by ${by(line)}`, options: { line } }));
  const revisions = orders.map((revision) => ({
    label: `Revisions: keep the last by ${by(revision)}`,
    options: { revision },
  }));
  return {
    title: 'Some notes have several rows. What are they?',
    advice: columns.line
      ? 'To keep the latest revision of each note, name the column that is highest in it with --revision.'
      : `If a note's rows are its parts, --line joins them. If they are revisions, --revision keeps the last. Each takes the column that orders them, or ${ROW_ORDER}.`,
    answers: [...(columns.line ? [] : parts), ...revisions],
  };
}

/**
 * Prose that is cut by length has a space beside about a third of its cuts, and is joined as it is. If next to none has,
 * or sentences would run together, the export has dropped what stood there, and only the user knows what that was.
 */
export function separatorOf({ notes, table }: RowSurvey, { between }: TableOptions): string {
  if (between) return SEPARATORS[between];
  const count = { all: 0, spaced: 0, glued: 0, firstRow: 0 };
  for (const { parts } of notes.filter(({ fault }) => !fault)) {
    for (let i = 1; i < parts.length; i++) {
      if (parts[i].bytes === 0) continue;
      const cut = parts[i - 1].edges.slice(-1) + parts[i].edges[0];
      count.all++;
      if (/\s/.test(cut)) count.spaced++;
      else count.firstRow ||= parts[i].row;
      if (/^[.:!?\p{Ll}]?\p{Lu}$/u.test(cut)) count.glued++;
    }
  }
  if (4 * count.glued <= count.spaced && count.all < 15 * (count.spaced + 1)) return '';
  const reason = `The rows of a note would run together without a space or a line end, first at row ${count.firstRow}.`;
  throw new Ambiguous(reason, table.path, WHAT_BETWEEN);
}

/** `row` is the last one that was read of the note. A note with a fault has no text. */
type NoteVisitor = (note: NoteRows, text: string, row: TableRow) => void;

export async function forEachNote(survey: RowSurvey, separator: string, visit: NoteVisitor): Promise<void> {
  const { table } = survey;
  const changed = (): Refusal => new Refusal('The table changed while it was read.', { file: table.path });
  const unread = new Map<number, Part>();
  for (const { parts, fault } of survey.notes)
    for (const part of fault ? [parts[0]] : parts) unread.set(part.row, part);
  const sizeOf = ({ parts }: NoteRows): number => parts.reduce((sum, { bytes }) => sum + bytes, 0);

  while (unread.size > 0) {
    const waiting = new Map<NoteRows, Map<Part, Buffer>>();
    const deferred = new Set<NoteRows>();
    const before = unread.size;
    let held = 0;
    await table.forEachRow((row) => {
      const part = unread.get(row.number);
      if (!part || deferred.has(part.note)) return;
      const { note } = part;
      const isWhole = note.fault !== undefined || note.parts.length === 1;
      if (!isWhole && !waiting.has(note)) {
        if (held > MOST_WAITING_BYTES) return void deferred.add(note);
        held += sizeOf(note);
        waiting.set(note, new Map());
      }
      const text = survey.textOf(row);
      if (checksumOf(text) !== part.checksum) throw changed();
      unread.delete(row.number);
      if (isWhole) return visit(note, note.fault ? '' : text, row);

      // As bytes, a part does not keep the piece of the file around it in memory.
      const pieces = (waiting.get(note) as Map<Part, Buffer>).set(part, Buffer.from(text));
      if (pieces.size < note.parts.length) return;
      waiting.delete(note);
      held -= sizeOf(note);
      visit(note, note.parts.map((each) => pieces.get(each)?.toString()).join(separator), row);
    });
    if (waiting.size > 0 || unread.size === before) throw changed();
  }
}
