// A timeline's table as a file.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import type { Fact } from '../../core/timeline/facts';
import { CSV_HEADER, csvRows } from '../../core/timeline/tables';
import { accessForAll } from '../../storage/access';
import { copyAside, makeFolder, removeLeftovers, saveFiles } from '../../storage/save';
import { NOTES_TABLE } from '../files/notesTable';
import { TERMS_FILE } from '../files/termsFile';

const OWN_TABLES = new Map([
  [NOTES_TABLE, `patients and dates in ${NOTES_TABLE}`],
  [TERMS_FILE, `terms in ${TERMS_FILE}`],
]);

/** Only those who may read every note in it may read the file. Returns warnings. */
export function saveTable(path: string, header: string, rows: string, sources: readonly { path: string }[]): string[] {
  if (!/\.csv$/i.test(path))
    throw new Refusal('A timeline is saved as CSV.', { advice: 'Give it a name that ends in .csv.' });
  const own = OWN_TABLES.get(basename(path).toLowerCase());
  if (own) throw new Refusal(`A project lists its ${own}.`, { advice: 'Choose another name.' });
  const notes = new Set(sources.map((source) => source.path));
  if (notes.size === 0) throw new Refusal('No event here has a date yet, so there is nothing to export.');

  makeFolder(dirname(path));
  const access = accessForAll([...notes], dirname(path));
  const isOtherTable = existsSync(path) && !readFileSync(path, 'utf8').startsWith(header);
  const warnings = isOtherTable
    ? [`The table that was there had other columns, and is kept as ${copyAside(path)}.`]
    : [];
  removeLeftovers([path]);
  saveFiles([{ path, content: header + rows, access }]);
  return warnings;
}

export function saveTimeline(path: string, patient: string, facts: readonly Fact[]): string[] {
  return saveTable(
    path,
    CSV_HEADER,
    csvRows(patient, facts),
    facts.flatMap(({ sources }) => sources),
  );
}
