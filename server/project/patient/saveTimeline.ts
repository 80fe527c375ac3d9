// A timeline's table as a file.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import type { Fact } from '../../core/timeline/facts';
import { CSV_HEADER, csvRows } from '../../core/timeline/tables';
import { accessForAll } from '../../storage/access';
import { copyAside, makeFolder, removeLeftovers, saveFiles } from '../../storage/save';
import { NOTES_TABLE } from '../files/notesTable';

/** Only those who may read every note in it may read the file. Returns warnings. */
export function saveTimeline(path: string, patient: string, facts: readonly Fact[]): string[] {
  if (!/\.csv$/i.test(path))
    throw new Refusal('A timeline is saved as CSV.', { advice: 'Give it a name that ends in .csv.' });
  if (basename(path).toLowerCase() === NOTES_TABLE)
    throw new Refusal(`A project lists its patients and dates in ${NOTES_TABLE}.`, { advice: 'Choose another name.' });
  const notes = new Set(facts.flatMap(({ sources }) => sources.map((source) => source.path)));
  if (notes.size === 0) throw new Refusal('No event here has a date yet, so there is nothing to export.');

  makeFolder(dirname(path));
  const access = accessForAll([...notes], dirname(path));
  const isOtherTable = existsSync(path) && !readFileSync(path, 'utf8').startsWith(CSV_HEADER);
  const warnings = isOtherTable
    ? [`The table that was there had other columns, and is kept as ${copyAside(path)}.`]
    : [];
  removeLeftovers([path]);
  saveFiles([{ path, content: CSV_HEADER + csvRows(patient, facts), access }]);
  return warnings;
}
