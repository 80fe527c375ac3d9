// What every format's writer does about the files in its way.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { accessForAll, accessForCopy } from '../../storage/access';
import { LIMITS, readBytes } from '../../storage/files';
import { copyAside, makeFolder, removeLeftovers, saveFile, saveFiles, type Change } from '../../storage/save';
import { EXPORT_MARKER } from '../files/listing';
import type { Written } from './exportPlan';

export function markAsExport(folder: string): void {
  if (!existsSync(join(folder, EXPORT_MARKER))) saveFile(join(folder, EXPORT_MARKER), '');
}

/** The change that gives the export a note's text, if it needs one. */
export function copyOfNote(notePath: string, bytes: Buffer, copy: string): Change[] {
  if (!existsSync(copy)) return [{ path: copy, content: [bytes], access: accessForCopy(notePath, dirname(copy)) }];
  if (bytes.equals(readBytes(copy, LIMITS.xmlBytes))) return [];
  throw new Refusal('The export has another text of that name, which was left alone.', {
    file: copy,
    advice: 'Export to another folder.',
  });
}

/**
 * A file that is about to be replaced is kept under another name, unless the new one has all its lines, in their order.
 * Each chunk of `content` is whole lines. They are compared as bytes, since a table can be too large for a string.
 */
export function keepIfMore(path: string, content: readonly Buffer[]): string[] {
  if (!existsSync(path)) return [];
  let rest = readFileSync(path);
  for (const chunk of content) {
    for (let start = 0, end = 0; start < chunk.length; start = end) {
      end = chunk.indexOf('\n', start) + 1 || chunk.length;
      if (rest.subarray(0, end - start).equals(chunk.subarray(start, end))) rest = rest.subarray(end - start);
    }
  }
  if (rest.length === 0) return [];
  return [`The file that was there had lines that the export lacks, and is kept as ${copyAside(path)}.`];
}

/** Each as `<name>.csv`, for no more readers than the notes at `originals` have. With no note, nothing is written. */
export function saveTables(
  out: string,
  tables: Readonly<Record<string, readonly Buffer[]>>,
  originals: readonly string[],
): Written {
  if (originals.length === 0) return { files: [], warnings: [] };
  makeFolder(out);
  const access = accessForAll(originals, out);
  const changes = Object.entries(tables).map(([name, content]) => ({
    path: join(out, `${name}.csv`),
    content,
    access,
  }));
  const warnings = changes.flatMap(({ path, content }) => keepIfMore(path, content));
  const files = changes.map(({ path }) => path);
  removeLeftovers(files);
  saveFiles(changes);
  return { files, warnings };
}
