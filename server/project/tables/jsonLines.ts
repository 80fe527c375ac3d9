// JSON Lines: one object to a line, whose fields are the columns. Those of an inner object are named as `meta.id`.
import { unreadable } from '../../storage/files';
import { findColumns } from './columns';
import type { Table, TableOptions, TableRow } from './table';
import { forEachLine } from './tableText';

export const NO_OBJECT = 'is not one whole JSON object';

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseObject(json: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isObject(value) ? value : undefined;
  } catch {
    // The parser's message quotes the text.
    return undefined;
  }
}

function fieldsOf(line: string): Map<string, unknown> | undefined {
  const record = parseObject(line);
  if (!record) return undefined;
  return new Map(
    Object.entries(record).flatMap(([name, value]): [string, unknown][] =>
      isObject(value) ? Object.entries(value).map(([inner, each]) => [`${name}.${inner}`, each]) : [[name, value]],
    ),
  );
}

function rowOf(line: string, number: number, header: readonly string[]): TableRow {
  const fields = fieldsOf(line);
  if (!fields) return { number, cells: [], fault: NO_OBJECT };
  const faults = new Map<number, string>();
  const cells = header.map((name, i) => {
    const value = fields.get(name) ?? '';
    if (typeof value === 'string') return value;
    if (Number.isSafeInteger(value)) return (value as number).toString();
    faults.set(i, `has neither a string nor a whole number of up to 15 digits in ${name}`);
    return '';
  });
  return { number, cells, faults, fields };
}

/** Any line may be the first to have a field, so all are read for the header. */
export async function jsonLinesTable(path: string, options: TableOptions): Promise<Table> {
  const names = new Set<string>();
  let isFirst = true;
  await forEachLine(path, options.encoding, (line, number) => {
    const fields = fieldsOf(line);
    if (isFirst && !fields) throw unreadable(path, `line ${number} ${NO_OBJECT}. JSON Lines has one on each line`);
    isFirst = false;
    for (const name of fields?.keys() ?? []) names.add(name);
  });
  const header = [...names];
  const forEachRow: Table['forEachRow'] = (visit) =>
    forEachLine(path, options.encoding, (line, number) => visit(rowOf(line, number, header)));
  return { path, kind: 'records', header, columns: findColumns(header, options), warnings: new Set(), forEachRow };
}
