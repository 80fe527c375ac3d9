// Scores the values that the rules give to times whose spans and classes are given:
// npm run bench:times -- <timebank.tsv | labels.jsonl> [folder of texts] [--errors] [--no-class]
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import Papa from 'papaparse';
import { entityKey } from '../../server/core/annotation/annotations';
import { NO_DECISIONS } from '../../server/core/annotation/work';
import { addTo } from '../../server/core/base/collections';
import { sentencesOf } from '../../server/core/text/sentences';
import { readTimes, type Dating } from '../../server/core/time/reader';
import { printJson } from '../workspace';

type Time = readonly [start: number, end: number, timeClass: string, value: string | null];

interface Note {
  readonly text: string;
  readonly date: string | null;
  readonly dateOrder?: Dating['order'];
  readonly times: readonly Time[];
}

type Row = Record<'document' | 'document_date' | 'word_before' | 'words' | 'class' | 'value', string>;

/** The table has no text, so each time stands on a line with the word before it. */
function readTable(path: string): Note[] {
  const documents = new Map<string, Row[]>();
  const { data } = Papa.parse<Row>(readFileSync(path, 'utf8').trim(), {
    header: true,
    delimiter: '\t',
    quoteChar: '\0',
  });
  for (const row of data) addTo(documents, row.document, row);
  return [...documents.values()].map((rows) => {
    let text = '';
    const times = rows.map((row): Time => {
      const start = text.length + row.word_before.length + 1;
      text += `${row.word_before} ${row.words}.\n`;
      return [start, start + row.words.length, row.class, row.value];
    });
    return { text, date: rows[0].document_date, times };
  });
}

function readLabels(path: string, texts: string): Note[] {
  const [, ...lines] = readFileSync(path, 'utf8').trim().split('\n');
  return lines.map((line) => {
    const labels = JSON.parse(line) as Omit<Note, 'text'> & { note: string; sha256: string };
    const text = readFileSync(join(texts, labels.note), 'utf8');
    if (createHash('sha256').update(text).digest('hex') !== labels.sha256)
      throw new Error(`${labels.note} is not the text that was labelled.`);
    return { ...labels, text };
  });
}

/** A value is `unknown` if it is missing, or has X where the label knows more. */
function verdictOf(read: string | undefined, label: string | null): 'right' | 'unknown' | 'wrong' {
  if ((read ?? null) === label) return 'right';
  return !read || (label && new RegExp(`^${read.replaceAll('X', '\\d')}$`).test(label)) ? 'unknown' : 'wrong';
}

const {
  values: options,
  positionals: [path, texts],
} = parseArgs({ options: { errors: { type: 'boolean' }, 'no-class': { type: 'boolean' } }, allowPositionals: true });
const counts = { right: 0, unknown: 0, wrong: 0 };
for (const { text, date, dateOrder, times } of path.endsWith('.tsv') ? readTable(path) : readLabels(path, texts)) {
  const entities = times.map(([start, end, value]) => {
    const time = { type: 'TIMEX3', span: [{ start, end }] };
    return {
      ...time,
      key: entityKey(time),
      values: options['no-class'] ? [] : [{ name: 'Class', value, confirmed: true }],
    };
  });
  const story = { text, sentences: sentencesOf(text), entities, links: [] };
  const readings = readTimes(story, { order: dateOrder, tableDate: date ?? undefined }, NO_DECISIONS);
  for (const [i, [start, end, timeClass, label]] of times.entries()) {
    const read = readings.times.get(entities[i].key)?.value;
    const verdict = verdictOf(read, label);
    counts[verdict]++;
    const words = `${text.slice(Math.max(0, start - 15), start)}[${text.slice(start, end)}]${text.slice(end, end + 12)}`;
    if (options.errors && verdict !== 'right')
      console.error(verdict, date, JSON.stringify(words), timeClass, label, read);
  }
}
const all = counts.right + counts.unknown + counts.wrong;
printJson({ times: all, right: counts.right / all, unknown: counts.unknown / all, wrong: counts.wrong / all });
