// What "Set Up Project" asks of the server, besides the import itself.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { INSTALL_ROOT } from '../../model/runtime/install';
import { LIMITS, readBytes } from '../../storage/files';
import { copyAside, saveFiles } from '../../storage/save';
import { rulesProblem } from '../files/projectRules';
import { readTerms, TERMS_FILE } from '../files/termsFile';
import type { Columns } from '../tables/columns';
import { labelFields } from '../tables/doccano';
import { Ambiguous, type Question, type TableOptions } from '../tables/table';
import { openTable } from './formats';
import { ownerProblem } from './importBrat';
import { surveyTable } from './importTable';

export { rulesNear, writeRules } from '../files/projectRules';

export interface TableCheck {
  /** What must be answered before more can be said. */
  readonly question?: Question;
  /** The columns to choose from, and those that an import would take by their names. */
  readonly header: readonly string[];
  readonly found: Columns;
  readonly hasLabels?: boolean;
}

/** Writes nothing. Once the column of the text is known, it goes through all the rows, and refuses what an import would. */
export async function checkTable(path: string, out: string, options: TableOptions): Promise<TableCheck> {
  try {
    const table = await openTable(path, out, options);
    if (table.kind !== 'fixed' && options.text === undefined)
      return { header: table.header.filter(Boolean), found: table.columns };
    await surveyTable(table, options);
    let hasLabels = false;
    if (table.kind === 'records')
      await table.forEachRow(({ fields }) => (hasLabels ||= fields !== undefined && labelFields(fields).length > 0));
    return { header: [], found: table.columns, hasLabels };
  } catch (error) {
    if (!(error instanceof Ambiguous)) throw error;
    return { question: error.question, header: [], found: {} };
  }
}

export function setUpProblem(rules: object, annotator: string | undefined): string | undefined {
  return (annotator ? ownerProblem(annotator) : undefined) ?? rulesProblem(rules);
}

/** A file of terms, or else the example, becomes the project's. Terms that it had are kept under another name. */
export function writeTerms(folder: string, from: string = join(INSTALL_ROOT, 'media', 'cancer-terms.csv')): string {
  const path = join(folder, TERMS_FILE);
  readTerms(from);
  const content = readBytes(from, LIMITS.xmlBytes);
  if (existsSync(path) && content.equals(readBytes(path, LIMITS.xmlBytes))) return path;
  if (existsSync(path)) copyAside(path);
  saveFiles([{ path, content: [content] }]);
  return path;
}
