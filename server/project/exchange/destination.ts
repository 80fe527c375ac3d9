// The folder that notes are imported into. Whatever has annotations there stays as it is.
import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { parseFileName } from '../../core/anafora/names';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { accessForCopy, type Access } from '../../storage/access';
import { LIMITS, readBytes } from '../../storage/files';
import { makeFolder, removeLeftovers, saveFiles } from '../../storage/save';
import { NOTES_TABLE, NotesTable, NotesTableDraft, type NoteRow } from '../files/notesTable';

export interface ImportResult {
  /** Counts of notes. One is kept if it has annotations and the source has another text for it. */
  readonly notes: Record<'added' | 'replaced' | 'unchanged' | 'kept', number>;
  /** What was read, and what came of it, as whole sentences. */
  readonly summary: string;
  readonly warnings: string[];
  /** Notes that could not be imported. The others still are. */
  readonly failures: string[];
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

export class Destination {
  readonly warnings: string[] = [];
  readonly failures: string[] = [];
  readonly access: Access;
  readonly out: string;
  private readonly notes = { added: 0, replaced: 0, unchanged: 0, kept: 0 };
  private readonly table: NotesTableDraft;
  /** What the folder held before, by the name that notes.csv would know it under. */
  private readonly earlier = new Map<string, string>();

  /** Notes get no more readers than `source` has. */
  constructor(
    out: string,
    source: string,
    private readonly watching: Watching,
  ) {
    this.out = resolve(out);
    this.table = new NotesTableDraft(join(this.out, NOTES_TABLE));
    makeFolder(this.out);
    for (const name of readdirSync(this.out)) this.earlier.set(NotesTable.nameOf(name), name);
    this.access = accessForCopy(source, this.out);
  }

  folderOf({ name, within = '' }: Pick<IncomingNote, 'name' | 'within'>): string {
    return join(this.out, within, name);
  }

  /** Whether the folder now has this very text. */
  add(note: IncomingNote): boolean {
    const { name, origin, bytes } = note;
    const folder = this.folderOf(note);
    const path = join(folder, name);
    if (this.isTaken(note)) {
      this.failures.push(`${origin} is not imported: another file, folder or link in ${this.out} has that name.`);
      return false;
    }
    const isThere = existsSync(path);
    const isSame = isThere && bytes.equals(readBytes(path, LIMITS.noteBytes));
    const isAnnotated = isThere && holdsAnnotations(folder);
    if (isAnnotated && !isSame) {
      this.warnings.push(`${origin} has another text than the note ${name}, which has annotations and is left alone.`);
      this.count('kept');
      return false;
    }
    if (!isSame) {
      if (existsSync(folder)) removeLeftovers([path]);
      else makeFolder(folder);
      // Flushing would take most of the time, and importing again restores a note that has no annotations.
      const skipsFlush = !isThere && !note.hasLabels;
      saveFiles([{ path, content: [bytes], access: isThere ? undefined : (note.access ?? this.access), skipsFlush }]);
    }
    if (!this.table.put([note.within, name].filter(Boolean).join('/').replaceAll(sep, '/'), note, isAnnotated))
      this.warnings.push(
        `${origin} has another patient or date than the note ${name}, which has annotations. To change them, edit ${NOTES_TABLE}.`,
      );
    this.count(isSame ? 'unchanged' : isThere ? 'replaced' : 'added');
    return true;
  }

  /** Also after an import that was cut short, so that no note lies there without its patient. */
  async fill(addNotes: () => void | Promise<void>): Promise<void> {
    try {
      await addNotes();
    } finally {
      this.table.save(this.access);
    }
  }

  result(about: string): ImportResult {
    const { notes, warnings, failures } = this;
    const others = Object.entries({
      replaced: notes.replaced,
      'there already': notes.unchanged,
      'left alone': notes.kept,
      'not imported': failures.length,
    }).flatMap(([what, count]) => (count > 0 ? [`, ${count} ${what}`] : []));
    return { notes, summary: `${plural(notes.added, 'note')} added${others.join('')}. ${about}`, warnings, failures };
  }

  private count(outcome: keyof ImportResult['notes']): void {
    this.notes[outcome]++;
    this.watching.onProgress?.(Object.values(this.notes).reduce((sum, count) => sum + count));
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
