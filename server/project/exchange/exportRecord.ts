// What exports have written into a folder, so that a later one can take out work that was withdrawn. See docs/formats.md.
import * as z from 'zod';
import { existsSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { parseFileName } from '../../core/anafora/names';
import { describeIssue } from '../../core/base/errors';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { accessForAll } from '../../storage/access';
import { digest, LIMITS, readBytes } from '../../storage/files';
import { moveAside, removeLeftovers, saveFiles } from '../../storage/save';

const RECORD_FILE = '.chronolens-export.json';

const entry = z.object({
  file: z.string().refine((file) => !file.split(/[/\\]/).includes('..'), 'it must lie in the folder'),
  format: z.string(),
  annotator: z.string(),
  /** A digest of the way to what was exported, since the names of folders can identify patients. */
  from: z.string(),
  /** Missing for a file of many notes. */
  note: z.string().optional(),
});
const record = z.object({
  format: z.literal('chronolens-export'),
  version: z.literal(1, 'this release reads version 1; a later version needs a later Chronolens'),
  files: z.array(entry),
});

type Entry = z.infer<typeof entry>;

function readEntries(path: string): Entry[] {
  if (!existsSync(path)) return [];
  const json = readBytes(path, LIMITS.xmlBytes).toString();
  try {
    return record.parse(JSON.parse(json)).files;
  } catch (error) {
    throw new Refusal(`Cannot read the list of earlier exports: ${describeIssue(error)}.`, {
      file: path,
      advice: 'Export to another folder.',
    });
  }
}

export class ExportRecord {
  private readonly path: string;
  private readonly run: Omit<Entry, 'file'>;
  /** By file, those that this export has not written again. */
  private readonly earlier: Map<string, Entry>;
  private readonly written: Entry[] = [];

  constructor(
    private readonly out: string,
    { format, annotator, source }: { format: string; annotator: string; source: string },
  ) {
    this.path = join(out, RECORD_FILE);
    this.run = { format, annotator, from: digest(relative(out, resolve(source))) };
    this.earlier = new Map(readEntries(this.path).map((each) => [each.file, each]));
  }

  add(path: string, note?: string): void {
    const file = relative(this.out, path).replaceAll(sep, '/');
    this.earlier.delete(file);
    this.written.push({ file, ...this.run, note });
  }

  /**
   * Moves aside what an earlier export of this person's work wrote and this one did not. `isSettled` has every note of
   * the project, and is false for those that could not be exported. What came from other projects stays.
   */
  withdraw(isSettled: ReadonlyMap<string, boolean>): string[] {
    const { annotator, from } = this.run;
    const left = this.left();
    const isWithdrawn = ({ note, ...each }: Entry): boolean =>
      each.annotator === annotator &&
      (note === undefined
        ? each.from === from && [...isSettled.values()].every(Boolean)
        : (isSettled.get(note) ?? each.from === from));
    // annotation.conf stays as long as any note does.
    const staysInUse = left.some((each) => each.note !== undefined && !isWithdrawn(each));
    return left
      .filter((each) => isWithdrawn(each) && !(each.note === undefined && staysInUse))
      .map(({ file }) => `${file} is no longer part of the export, and is kept as ${moveAside(join(this.out, file))}.`);
  }

  /** Warns of other people's files, where their names do not say whose they are. */
  save(notes: readonly string[]): string[] {
    const files = [...this.earlier.values()].filter(({ file }) => existsSync(join(this.out, file)));
    if (this.written.length === 0 && files.length === this.earlier.size) return [];
    const content: z.infer<typeof record> = {
      format: 'chronolens-export',
      version: 1,
      files: files.concat(this.written),
    };
    removeLeftovers([this.path]);
    // It names the notes. An earlier record may name others, and keeps its access.
    const access = existsSync(this.path) ? undefined : accessForAll(notes, this.out);
    saveFiles([{ path: this.path, content: `${JSON.stringify(content)}\n`, access }]);
    const others = this.left().filter(
      ({ annotator, file }) => annotator !== this.run.annotator && !parseFileName(basename(file)),
    );
    if (others.length === 0) return [];
    const [{ annotator, file }] = others;
    return [
      `The folder also has ${plural(others.length, 'file')} of other people's work, first ${annotator}'s ${file}.`,
    ];
  }

  private left(): Entry[] {
    return [...this.earlier.values()].filter(
      ({ file, format }) => format === this.run.format && existsSync(join(this.out, file)),
    );
  }
}
