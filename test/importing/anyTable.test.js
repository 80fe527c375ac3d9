import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '../support/files';
import { csv, documentReference, imported, jsonLines, notesIn, xlsx } from './tables';

const HEADER = ['note_id', 'pat_id', 'note_date', 'note_text'];
const cells = ({ id, patient, date, text }) => [id, patient, date, text];
const rows = (notes, write = (text) => text) => [
  HEADER,
  ...notes.map((note) => cells({ ...note, text: write(note.text) })),
];
const resources = (notes) => notes.map(({ id, patient, date, text }) => documentReference(id, patient, text, { date }));

/** All first parts come last, so that no note is whole before the end. */
function inParts(notes) {
  const parts = notes.flatMap((note) =>
    note.text.match(/[^]{1,9}/gu).map((text, i) => [...cells({ ...note, text }), i + 1]),
  );
  return [[...HEADER, 'line'], ...parts.sort((a, b) => b[4] - a[4])];
}
const html = (text) => `<pre>${text.replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</pre>`;
const rtf = (text) => `{\\rtf1\\ansi ${text.replace(/[\\{}]/g, '\\$&').replaceAll('\n', '\\par ')}}`;

/** The file's name, its writer, and the options that it needs. */
const FORMATS = {
  CSV: ['a.csv', (notes) => csv(rows(notes))],
  'CSV without ids': ['a.csv', (notes) => csv(rows(notes).map((row) => row.slice(1)))],
  'CSV in parts': ['a.csv', (notes) => csv(inParts(notes)), { between: 'nothing' }],
  TSV: ['a.tsv', (notes) => csv(rows(notes), { delimiter: '\t', quotes: true })],
  'bars with quotes where needed': ['a.txt', (notes) => csv(rows(notes), { delimiter: '|' })],
  Excel: ['a.xlsx', (notes) => xlsx({ Notes: rows(notes) })],
  'JSON Lines': ['a.jsonl', jsonLines],
  'FHIR in NDJSON': ['a.ndjson', (notes) => jsonLines(resources(notes))],
  'FHIR in a Bundle': [
    'a.json',
    (notes) => JSON.stringify({ resourceType: 'Bundle', entry: resources(notes).map((resource) => ({ resource })) }),
  ],
  HTML: ['a.csv', (notes) => csv(rows(notes, html))],
  RTF: ['a.csv', (notes) => csv(rows(notes, rtf))],
};

const words = fc.string({ unit: fc.constantFrom(...'ab  ",;|\t\n<&\\{é😀'), maxLength: 25 });
const anyNote = fc.record({
  id: fc.nat(999).map((number) => String(number).padStart(4, '0')),
  patient: fc.constantFrom('0012', '0345', 'Z-9', 'Z-10'),
  date: fc.constantFrom('2019-03-04', '2019-04-03', '2021-12-31'),
  text: words.map((text) => `Seen ${text}.`),
});
const grownTable = fc
  .uniqueArray(anyNote, { selector: ({ id }) => id, minLength: 2, maxLength: 8 })
  .map((notes) => [...new Map(notes.map((note) => [cells(note).slice(1).join(), note])).values()])
  .chain((all) =>
    fc.tuple(fc.shuffledSubarray(all, { minLength: 1 }), fc.shuffledSubarray(all, { minLength: all.length })),
  );

test.each(Object.keys(FORMATS))('%s, grown and reordered, leaves each text under its own patient', async (format) => {
  const [name, write, options] = FORMATS[format];
  const sorted = (notes) => notes.map(({ patient, date, text }) => JSON.stringify([patient, date, text])).sort();
  const property = fc.asyncProperty(grownTable, async ([some, all]) => {
    const out = join(scratch(), 'out');
    const before = notesIn(await imported(await write(some), { name, out, ...options }));
    const result = await imported(await write(all), { name, out, ...options });
    expect([result.failures, result.warnings, sorted(notesIn(result))]).toEqual([[], [], sorted(all)]);
    expect(notesIn(result)).toEqual(expect.arrayContaining(before));
  });
  await fc.assert(property, { seed: 1, numRuns: 12 });
});
