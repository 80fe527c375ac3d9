// Turns marked copies of public notes into stand-off labels:
// npm run labels -- <folder of texts> <output .jsonl> <marked file>…
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseMarkupFile } from '../server/core/annotation/markup';
import { STAND_OFF_HEADER, toStandOff } from './standOff';

const [texts, out, ...markedFiles] = process.argv.slice(2);
const labels = markedFiles
  .flatMap((file) => parseMarkupFile(readFileSync(file, 'utf8')))
  .map((marked) => toStandOff(marked, readFileSync(join(texts, marked.name), 'utf8')));

writeFileSync(out, [STAND_OFF_HEADER, ...labels].map((line) => `${JSON.stringify(line)}\n`).join(''));
console.log(`${labels.length} notes, ${labels.flatMap(({ entities }) => entities).length} entities`);
