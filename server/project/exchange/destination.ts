// The folder that notes are imported into. A note there is replaced only on request, and never if it has annotations.
import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { parseFileName } from '../../core/anafora/names';
import { plural } from '../../core/base/plural';
import { Refusal, unlessRefused } from '../../core/base/refusal';
import { accessForCopy, keepsTeamOut, type Access } from '../../storage/access';
import { LIMITS, readBytes } from '../../storage/files';
import { makeFolder, moveAside, removeLeftovers, saveFiles, type Change } from '../../storage/save';
import { whileLongLocked } from '../../storage/saveLock';
import { NotesTableDraft } from '../files/notesDraft';
import { NOTES_TABLE, NotesTable, type NoteRow } from '../files/notesTable';
import type { Question, TableOptions } from '../tables/table';
import { mayBeOneDay } from '../tables/tableDates';

const LOCK = '.chronolens-import.lock';
const DISK_BLOCK = 4096;
const MOST_PENDING = 1000;

const REPLACE: Question = {
  title: 'Some notes differ from those of the same name in the project',
  advice: 'If they are newer versions, --if-different replace takes them, and keeps the old ones as .bak files.',
  answers: [
    {
      label: 'They are newer: replace those without annotations, and keep copies',
      options: { ifDifferent: 'replace' },
    },
  ],
};

export interface ImportResult {
  /** Counts of notes. One is kept if the source has another text or patient for it, and it is not replaced. */
  readonly notes: Record<'added' | 'replaced' | 'unchanged' | 'kept', number>;
  /** What was read, and what came of it, as whole sentences. */
  readonly summary: string;
  readonly warnings: string[];
  /** Notes that could not be imported. The others still are. */
  readonly failures: string[];
  /** What would let more notes in, if it were answered. */
  readonly questions: readonly Question[];
}

export interface IncomingNote extends NoteRow {
  readonly name: string;
  /** The folders above its own, if it needs any to be told from another. */
  readonly within?: string;
  readonly bytes: Buffer;
  /** Whether annotations are about to be saved beside it. */
  readonly hasLabels?: boolean;
  /** By default that of the source. */
  readonly access?: Access;
  /** How messages name it, such as "Row 7". */
  readonly origin: string;
}

/** Ends the whole import, where another refusal may be of one note. */
export class Stopped extends Refusal {}

export interface Watching {
  /** Hears how many notes are done. It may throw `Stopped`. */
  readonly onProgress?: (count: number) => void;
}

/** Importing a table that is itself the folder's notes.csv would write over it. */
export function refuseOwnTable(source: string, out: string): void {
  const own = join(out, NOTES_TABLE);
  if (existsSync(own) && existsSync(source) && realpathSync(own) === realpathSync(source))
    throw new Refusal(`A project lists its patients and dates in ${NOTES_TABLE}, and the table has that very name.`, {
      file: source,
      advice: 'Rename the table, or import into another folder.',
    });
}

function holdsAnnotations(folder: string): boolean {
  return readdirSync(folder).some((name) => parseFileName(name) ?? /\.(?:decisions\.jsonl|ann)$/i.test(name));
}

/** What a power cut leaves of a file that was not flushed. */
function isCutOff(present: Buffer, whole: Buffer): boolean {
  const isStart = present.length % DISK_BLOCK === 0 && present.equals(whole.subarray(0, present.length));
  return isStart || present.every((byte) => byte === 0);
}

const keyOf = ({ name, within }: Pick<IncomingNote, 'name' | 'within'>): string =>
  [within, name].filter(Boolean).join('/').replaceAll(sep, '/');

export class Destination {
  readonly warnings: string[] = [];
  readonly failures: string[] = [];
  readonly access: Access;
  readonly out: string;
  private readonly notes = { added: 0, replaced: 0, unchanged: 0, kept: 0 };
  private readonly table: NotesTableDraft;
  /** What the folder held before, by the name that notes.csv would know it under. */
  private readonly earlier = new Map<string, string>();
  /** Texts that replace others. They are saved after notes.csv, so that none ever lies there under the old patient. */
  private readonly pending: Change[] = [];

  /** Notes get no more readers than `source` has. */
  constructor(
    out: string,
    source: string,
    private readonly options: Watching & Pick<TableOptions, 'ifDifferent'>,
  ) {
    this.out = resolve(out);
    this.table = new NotesTableDraft(join(this.out, NOTES_TABLE));
    makeFolder(this.out);
    for (const name of readdirSync(this.out)) this.earlier.set(NotesTable.nameOf(name), name);
    this.access = accessForCopy(source, this.out);
    if (keepsTeamOut(this.access, this.out))
      this.warnings.push(
        `The group that may write ${this.out} may not read ${source}, so it cannot read the notes either. For colleagues to annotate them, give that group the notes and ${NOTES_TABLE}.`,
      );
  }

  folderOf({ name, within = '' }: Pick<IncomingNote, 'name' | 'within'>): string {
    return join(this.out, within, name);
  }

  earlierNames(): Iterable<string> {
    return this.earlier.values();
  }

  had(name: string): boolean {
    return this.earlier.has(NotesTable.nameOf(name));
  }

  patients(): Set<string> {
    return this.table.patients();
  }

  rowOf(name: string): Required<NoteRow> {
    return this.table.get(name);
  }

  textOf(name: string): Buffer | undefined {
    return unlessRefused(() => readBytes(join(this.out, name, name), LIMITS.noteBytes));
  }

  /** Whether the folder has another text or patient under this name. */
  differsFrom(note: Omit<IncomingNote, 'origin'>): boolean {
    const { difference } = this.compare(note);
    return difference === 'text' || difference === 'patient';
  }

  /** Whether the folder has this very text, at the latest when `fill` ends. With `hasLabels`, it has it at once. */
  add(note: IncomingNote): boolean {
    const { name, origin, bytes } = note;
    const folder = this.folderOf(note);
    const path = join(folder, name);
    if (this.isTaken(note)) {
      this.failures.push(`${origin} is not imported: another file, folder or link in ${this.out} has that name.`);
      return false;
    }
    const { isThere, difference } = this.compare(note);
    const isAnnotated = difference !== undefined && existsSync(folder) && holdsAnnotations(folder);
    if (difference && !isAnnotated && this.options.ifDifferent === 'replace') {
      this.replace(note, isThere && difference === 'text');
      return true;
    }
    if (difference) {
      const another = `${origin} has another ${difference} than the note ${name}, which ${isAnnotated ? 'has annotations and ' : ''}is left alone.`;
      if (difference === 'date') this.warnings.push(`${another} To change it, edit ${NOTES_TABLE}.`);
      else {
        this.failures.push(another);
        this.count('kept');
        return false;
      }
    }
    if (!isThere) {
      if (existsSync(folder)) removeLeftovers([path]);
      else makeFolder(folder);
      // Flushing would take most of the time, and importing again restores a note that has no annotations.
      saveFiles([{ path, content: [bytes], access: note.access ?? this.access, skipsFlush: !note.hasLabels }]);
    }
    this.table.fill(keyOf(note), note);
    this.count(isThere ? 'unchanged' : 'added');
    return true;
  }

  /** Saves notes.csv also after an import that was cut short, so that no note lies there without its patient. */
  fill<T>(addNotes: () => T | Promise<T>): Promise<T> {
    const whenTaken = `Another import into ${this.out} is running. Try again when it has ended.`;
    return whileLongLocked(join(this.out, LOCK), whenTaken, async () => {
      try {
        this.table.catchUp();
        return await addNotes();
      } finally {
        this.save();
      }
    });
  }

  result(about: string): ImportResult {
    const { notes, warnings, failures } = this;
    const others = Object.entries({
      replaced: notes.replaced,
      'there already': notes.unchanged,
      'left alone': notes.kept,
      'not imported': failures.length - notes.kept,
    }).flatMap(([what, count]) => (count > 0 ? [`, ${count} ${what}`] : []));
    const summary = `${plural(notes.added, 'note')} added${others.join('')}. ${about}`.trim();
    const questions = notes.kept > 0 && !this.options.ifDifferent ? [REPLACE] : [];
    return { notes, summary, warnings, failures, questions };
  }

  /** An empty patient or date differs from none. */
  private compare(note: Omit<IncomingNote, 'origin'>): { isThere: boolean; difference?: 'text' | 'patient' | 'date' } {
    const folder = this.folderOf(note);
    const path = join(folder, note.name);
    const present = existsSync(path) ? readBytes(path, LIMITS.noteBytes) : undefined;
    const isThere = present?.equals(note.bytes) === true;
    if (present && !isThere && (!isCutOff(present, note.bytes) || holdsAnnotations(folder)))
      return { isThere: true, difference: 'text' };
    const { patient, date } = this.table.get(keyOf(note));
    if (patient && note.patient && patient !== note.patient) return { isThere, difference: 'patient' };
    return { isThere, difference: date && note.date && !mayBeOneDay(date, note.date) ? 'date' : undefined };
  }

  private replace(note: IncomingNote, hasOtherText: boolean): void {
    const folder = this.folderOf(note);
    const path = join(folder, note.name);
    const before = this.table.get(keyOf(note));
    // Another text keeps the old row's values only if it is known to be the same patient's.
    const base =
      !hasOtherText || (note.patient && note.patient === before.patient) ? before : { patient: '', date: '' };
    if (hasOtherText) moveAside(path);
    else makeFolder(folder);
    this.table.replace(keyOf(note), { patient: note.patient || base.patient, date: note.date || base.date });
    this.pending.push({ path, content: [note.bytes], access: note.access ?? this.access });
    if (note.hasLabels || this.pending.length >= MOST_PENDING) this.save();
    this.count('replaced');
  }

  private save(): void {
    this.table.save(this.access);
    saveFiles(this.pending.splice(0));
  }

  private count(outcome: keyof ImportResult['notes']): void {
    this.notes[outcome]++;
    this.options.onProgress?.(Object.values(this.notes).reduce((sum, count) => sum + count));
  }

  /** A link could lead out of the folder, and a name in another case is the same name on Windows and macOS. */
  private isTaken({ name, within }: IncomingNote): boolean {
    if (!within && (this.earlier.get(NotesTable.nameOf(name)) ?? name) !== name) return true;
    let path = this.out;
    for (const part of [...(within?.split(/[/\\]/) ?? []), name]) {
      const found = lstatSync((path = join(path, part)), { throwIfNoEntry: false });
      if (!found?.isDirectory()) return found !== undefined;
    }
    return lstatSync(join(path, name), { throwIfNoEntry: false })?.isFile() === false;
  }
}
