// JSON Lines: one object to a line, whose fields are the columns. Those of an inner object are named as `meta.id`.
import { unreadable } from '../../storage/files';
import { LONGEST_ROW, piecesOf, type Table, type TableRow } from './tableText';

const NO_OBJECT = 'is not one whole JSON object';

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function fieldsOf(line: string): Map<string, unknown> | undefined {
  let record: unknown;
  try {
    record = JSON.parse(line);
  } catch {
    // The parser's message quotes the line.
    return undefined;
  }
  if (!isObject(record)) return undefined;
  return new Map(
    Object.entries(record).flatMap(([name, value]): [string, unknown][] =>
      isObject(value) ? Object.entries(value).map(([inner, each]) => [`${name}.${inner}`, each]) : [[name, value]],
    ),
  );
}

/** Not `readline`, which in some versions of Node also splits at U+2028. JSON allows that in a string. */
async function forEachLine(path: string, visit: (line: string, number: number) => void): Promise<void> {
  let [rest, number] = ['', 0];
  const take = (line: string): void => void (++number && line.trim() !== '' && visit(line.trim(), number));
  for await (const piece of piecesOf(path)) {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    lines.forEach(take);
    if (rest.length > LONGEST_ROW) throw unreadable(path, `line ${number + 1} is longer than any note may be`);
  }
  take(rest);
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
  return { number, cells, faults };
}

/** Any line may be the first to have a field, so all are read for the header. */
export async function jsonLinesTable(path: string): Promise<Table> {
  const names = new Set<string>();
  let isFirst = true;
  await forEachLine(path, (line, number) => {
    const fields = fieldsOf(line);
    if (isFirst && !fields) throw unreadable(path, `line ${number} ${NO_OBJECT}. JSON Lines has one on each line`);
    isFirst = false;
    for (const name of fields?.keys() ?? []) names.add(name);
  });
  const header = [...names];
  return { header, forEachRow: (visit) => forEachLine(path, (line, number) => visit(rowOf(line, number, header))) };
}
