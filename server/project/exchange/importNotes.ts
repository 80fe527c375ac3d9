// Notes from a table or a brat folder.
import { existsSync, statSync } from 'node:fs';
import { Refusal } from '../../core/base/refusal';
import { ROLES, type Columns } from './columns';
import type { ImportResult } from './destination';
import { importBrat, type BratOptions } from './importBrat';
import { importTable } from './importTable';

export async function importNotes(source: string, out: string, options: Columns & BratOptions): Promise<ImportResult> {
  if (!existsSync(source)) throw new Refusal(`There is no file or folder ${source}.`);
  if (statSync(source).isDirectory()) {
    const role = ROLES.find((each) => options[each] !== undefined);
    if (role) throw new Refusal(`--${role} names a column of a table, and ${source} is a folder.`);
    return importBrat(source, out, options);
  }
  if (/\.ann$/i.test(source)) throw new Refusal(`${source} is one file of a brat folder. Name the folder.`);
  if (options.annotator !== undefined)
    throw new Refusal(`--annotator names whose a brat folder's labels are, and ${source} is a table.`);
  return importTable(source, out, options, options);
}
