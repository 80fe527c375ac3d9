// HTML and RTF files, alone or in a folder, as a table with a row for each.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { naturally } from '../../core/base/naturalOrder';
import { unlessRefused } from '../../core/base/refusal';
import { decodeNote, readBytes } from '../../storage/files';
import { describePassedOver } from '../files/passedOver';
import { inTurns, type Table, type TableOptions, type TableRow } from './table';
import { LONGEST_ROW, WHICH_ENCODING } from './tableText';

const DOCUMENT = /\.(?:x?html?|rtf)$/i;
const COLUMNS = { text: 'content', id: 'file name' };

/** A folder with .txt files is brat's, whatever else lies in it. */
export function isDocuments(source: string): boolean {
  if (!statSync(source).isDirectory()) return DOCUMENT.test(source);
  const names = readdirSync(source, { recursive: true, encoding: 'utf8' });
  return names.some((name) => DOCUMENT.test(name)) && !names.some((name) => /\.(?:txt|ann)$/i.test(name));
}

function rowOf(path: string, number: number, encoding: string): TableRow {
  const text = unlessRefused(() => {
    const bytes = readBytes(path, LONGEST_ROW);
    // WordPad ends a file with a NUL.
    return decodeNote(/\.rtf$/i.test(path) && bytes.at(-1) === 0 ? bytes.subarray(0, -1) : bytes, path, encoding);
  });
  const fault = `cannot be read as ${encoding} text of up to ${LONGEST_ROW / 2 ** 20} MB`;
  if (text === undefined) return { number, cells: [], fault, question: WHICH_ENCODING };
  return { number, cells: [/^\s*\{\\rtf/.test(text) ? text : `<html>${text}</html>`, parse(path).name] };
}

export function documentsTable(source: string, { encoding = 'UTF-8' }: TableOptions): Table {
  const isFolder = statSync(source).isDirectory();
  const folder = isFolder ? source : dirname(source);
  const all = isFolder
    ? readdirSync(source, { recursive: true, encoding: 'utf8' })
        .filter(
          (name) => !/(?:^|[/\\])\./.test(name) && statSync(join(folder, name), { throwIfNoEntry: false })?.isFile(),
        )
        .sort(naturally)
    : [basename(source)];
  const names = all.filter((name) => DOCUMENT.test(name));
  const others = all.flatMap((name) => (DOCUMENT.test(name) ? [] : { name, reason: 'That is neither HTML nor RTF.' }));
  const path = join(folder, names[0] ?? '');
  return {
    path,
    kind: 'fixed',
    header: Object.values(COLUMNS),
    columns: COLUMNS,
    warnings: new Set(describePassedOver(others)),
    nameOf: (number) => names[number - 1],
    forEachRow: (visit) => inTurns(names, (name, i) => visit(rowOf(join(folder, name), i + 1, encoding))),
  };
}
