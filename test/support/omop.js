// ANAFORA_PYTHON has DuckDB too.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { DATA, hasData } from './files';

export const canLoadOmop = hasData && Boolean(process.env.ANAFORA_PYTHON);

/** Returns each table's number of rows. It throws if the database refuses one. */
export function loadOmop(folder) {
  const values = ['test/support/loadOmop.py', join(DATA, 'omop-5.4-fields.csv'), folder];
  return JSON.parse(execFileSync(process.env.ANAFORA_PYTHON, values, { encoding: 'utf8' }));
}
