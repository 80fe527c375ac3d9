// What "Set Up Project" asks of the server, besides the import itself.
import { rulesProblem } from '../files/projectRules';
import { findColumns, type Columns } from './columns';
import { refuseOwnTable } from './destination';
import { ownerProblem } from './importBrat';
import { openTable } from './importTable';

export { rulesNear, writeRules } from '../files/projectRules';

/** A table's columns, and those that an import would take by their names. */
export async function tableColumns(path: string, out: string): Promise<{ header: string[]; found: Columns }> {
  refuseOwnTable(path, out);
  const { header } = await openTable(path);
  return { header: header.filter(Boolean), found: findColumns(header, {}) };
}

export function setUpProblem(rules: object, annotator: string | undefined): string | undefined {
  return (annotator ? ownerProblem(annotator) : undefined) ?? rulesProblem(rules);
}
