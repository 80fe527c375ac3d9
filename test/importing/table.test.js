import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { importNotes, openTable } from '../../server/project/exchange/formats';
import { Project } from '../../server/project/project';
import { cli, put, scratch, snapshot } from '../support/files';
import { csv, imported, jsonLines } from './tables';

const TEXT = ' A "scan", then;\r\nno\tmass 😀\ncafé \n';
const HEADER = ['note_id', 'patient_id', 'note_date', 'text'];
const ROWS = [
  ['007', '0012', '2019-03-04', TEXT],
  ['010', '0012', '2019-03-25', 'Plain.'],
];
const EXPECTED = {
  '007/007': Buffer.from(TEXT).toString('latin1'),
  '010/010': 'Plain.',
  'notes.csv': 'note,patient,date\r\n007,0012,2019-03-04\r\n010,0012,2019-03-25\r\n',
};

const line = (cells) => csv([cells]);
const withDates = (...dates) => csv([HEADER, ...ROWS.map((row, i) => row.with(2, dates[i]))]);
const RECORDS = ROWS.map((row) => Object.fromEntries(HEADER.map((name, i) => [name, row[i]])));

test.each([
  ['commas', csv([HEADER, ...ROWS])],
  ['semicolons and a byte order mark', `\uFEFF${csv([HEADER, ...ROWS], { delimiter: ';' })}\r\n`],
  ["Excel's sep line", `sep=;\r\n${csv([HEADER, ...ROWS], { delimiter: ';' })}`],
  ['tabs', csv([HEADER, ...ROWS], { delimiter: '\t', newline: '\n' })],
  ['bars, with every cell quoted', csv([HEADER, ...ROWS], { delimiter: '|', quotes: true })],
  ['rows that end in CR', csv([HEADER, ...ROWS], { newline: '\r' })],
  ['rows that end in LF or CRLF', `${line(HEADER)}\r\n${line(ROWS[0])}\n${line(ROWS[1])}\r\n`],
  ['a title', `Notes, March, all wards\nDate:;2020-01-01;;\n;;;\n${csv([HEADER, ...ROWS], { delimiter: ';' })}`],
  ['a title that is also a name of a column', csv([['Report', '', '', ''], HEADER, ...ROWS])],
  ['empty rows and columns', csv([[], HEADER, ['', '', '', ''], ROWS[0], [], ROWS[1]].map((row) => [...row, '', '']))],
  ['a header twice and a count of rows', csv([HEADER, ROWS[0], HEADER, ROWS[1], [], ['(2 rows affected)']])],
  [
    'other names in another order',
    csv([
      ['SUBJECT_ID', 'ROW_ID', ' Note Text ', 'CHARTDATE'],
      ...ROWS.map(([id, patient, date, text]) => [patient, id, text, date]),
    ]),
  ],
  ['ids that Excel is to leave alone', csv([HEADER, ...ROWS.map((row) => row.with(0, `="${row[0]}"`))])],
  ['American dates', withDates('3/4/2019 2:30 PM', '03/25/2019')],
  ['timestamps', withDates('2019-03-04T23:30:00-05:00', '2019-03-25 00:00:00.000')],
  ['months by name', withDates('04MAR2019:14:30:00', 'March 25, 2019')],
  ['dates as digits', withDates('20190304', '2019/3/25')],
  ['years of two digits', withDates('04-MAR-19', '3/25/19')],
  ["Oracle's timestamps", withDates('04-MAR-19 02.30.00.000000000 PM', '25-MAR-19 11.00.00,000000 AM -05:00')],
  ["Db2's timestamps", withDates('2019-03-04-14.30.00.000000', '2019-03-25-00.00.00')],
  ["Excel's serial dates", withDates('43528', '43549.75')],
  ['a title with names of columns in it', csv([['Patient', 'Report', '', ''], HEADER, ...ROWS])],
  ['JSON Lines', `\uFEFF${jsonLines(RECORDS).replaceAll('\n', '\r\n\r\n')}`],
])('a table with %s gives the same notes', async (_, content) => {
  const { files, warnings, failures } = await imported(content);
  expect([files, warnings, failures]).toEqual([EXPECTED, [], []]);
});

test('any cell comes through exactly, however the file is cut into pieces', async () => {
  const cell = fc.string({ unit: fc.constantFrom('a', '"', ',', ';', '\r', '\n', '\r\n', ' ', '😀', '\uFEFF', 'é') });
  const rows = fc.sample(fc.tuple(cell, cell), { numRuns: 9000, seed: 1 }).map((cells, i) => [`n${i}`, ...cells]);
  const table = await openTable(
    put(join(scratch(), 'a.csv'), `${csv([['id', 'more', 'text'], ...rows])}\r\n`),
    scratch(),
    {},
  );
  const read = [];
  await table.forEachRow(({ cells }) => read.push(cells));
  expect(JSON.stringify(read)).toBe(JSON.stringify(rows));
});

test('the command takes the columns that it is given, and the project then knows patients and dates', () => {
  const out = scratch();
  const path = put(join(scratch(), 'a.tsv'), csv([['Ward 3'], ['K', 'W', 'T', 'B'], ...ROWS], { delimiter: '\t' }));
  expect(cli('import', path, '--out', out, '--id', 'K', '--patient', 'W', '--date', 'T', '--text', 'b')).toEqual({
    status: 0,
    stdout: '2 notes added. Columns for text: B, id: K, patient: W, date: T.\n',
    stderr: '',
  });
  expect(snapshot(out)).toEqual(EXPECTED);
  const { notes: tasks, passedOver } = Project.open([out]);
  expect([passedOver, ...tasks.map((task) => [task.name, task.patientLabel, task.dating.tableDate])]).toEqual([
    [],
    ['007', '0012', '2019-03-04'],
    ['010', '0012', '2019-03-25'],
  ]);
});

test('NULL is no patient and no text', async () => {
  const { files, warnings } = await imported('id,text,mrn\na,One.,NULL\nb,NULL,1\nc,Three.,=1+1\n');
  expect(warnings).toEqual([expect.stringMatching(/^1 note has no patient, first in row 2/), 'Row 3 has no text.']);
  expect(files).toEqual({ 'notes.csv': `note,patient,date\r\na,,\r\nc,"'=1+1",\r\n`, 'a/a': 'One.', 'c/c': 'Three.' });
});

test('JSON Lines may nest, and a bad line is named without its words', async () => {
  const content = `{"text":"One\u2028.","meta":{"id":7}}\n{"text":"Smith\n{"text":"Two.","meta":{"id":12345678901234567890}}\n{"text":"\\ud83d","meta":{"id":9}}`;
  const { out, failures } = await imported(content, { name: 'a.jsonl', id: 'meta.id' });
  expect([readdirSync(out), readFileSync(join(out, '7', '7'), 'utf8')]).toEqual([['7', 'notes.csv'], 'One\u2028.']);
  expect(failures).toEqual([
    'Row 2 is not one whole JSON object.',
    'Row 3 has neither a string nor a whole number of up to 15 digits in meta.id.',
    'Row 4 has a NUL character or half an emoji in its text.',
  ]);
});

test.each([
  ['a.csv', Buffer.from('id,text\n1,Smith caf\xE9', 'latin1'), /not UTF-8 text.*--encoding/],
  ['a.csv', Buffer.from(`id,text\n${'1,Smith\n'.repeat(50_000)}2,caf\xE9`, 'latin1'), /not UTF-8/],
  ['a.txt', Buffer.from('id\ttext\n1\tSmith', 'utf16le'), /not UTF-8 text.*utf-16le/],
  ['a.xlsx', 'PK', /damaged, has a password, or is no .xlsx/],
  ['a.xls', 'Smith', /that format is not read. Save it as/],
  ['a.json', '[\n{"text": "Smith"}]', /line 1 is not one whole JSON object/],
  ['a.csv', 'id,text\n1,One\n2,"Smith\n3,Three', /row 3 has a quotation mark that is not closed/],
  ['a.csv', 'id,text\n1,One\n2,Mrs\nSmith\n', /row 4 has 1 cell, and the header has 2. A cell with a line end/],
  ['a.csv', 'id,text\n1,Smith, Ann\n', /row 2 has 3 cells/],
  ['a.csv', 'id,words\n1,Smith', /no column named text.*--text says which.*Its columns are id, words/],
  ['a.csv', '1,Smith\n2,Jones', /None of the table's first 30 rows names its columns/],
  ['a.csv', '31,Patient,Report,Smith is well.\n32,Patient,Letter,Pain.', /rows names its columns/],
  ['a.csv', 'Smith,Note,feels much better\nJones,Letter,has some pain', /no column named text/],
  ['a.tsv', 'Report\nK\tW\n1\tSmith\n', /no column named text/],
  ['a.csv', 'mrn,line,text\n1,1,Mrs\n1,2,Smith', /Row 3 has no id, and may be a part of any note.*--id/],
  ['a.csv', 'id,text,text\n1,Smith,Jones', /two columns named text/],
  ['a.csv', 'id,text\n1,\n', /No row of the table has anything in the column text/],
  ['a.csv', '\n', /it is empty/],
])('%s that cannot be read leaves nothing, and its cause is named: %#', async (name, content, cause) => {
  const out = join(scratch(), 'out');
  const { message } = await imported(content, { name, out }).catch((error) => error);
  expect(message).toMatch(cause);
  expect([message.includes('Smith'), existsSync(out)]).toEqual([false, false]);
});

test('a duplicate or unsafe id is named by its row, and nothing is written outside the folder', async () => {
  const root = scratch();
  const [out, elsewhere] = [join(root, 'a', 'out'), join(root, 'elsewhere')];
  for (const folder of [out, elsewhere]) mkdirSync(folder, { recursive: true });
  symlinkSync(elsewhere, join(out, 'linked'));
  const unsafe = [
    '../up',
    join(root, 'absolute'),
    '..\\up',
    '..',
    '.hidden',
    'a:b',
    'NUL',
    'notes.csv',
    'x'.repeat(200),
  ];
  const ids = ['Ok', 'ok', '', '1.23457E+15', 'linked', ...unsafe];
  const { failures } = await imported(
    csv([['Title'], ['id', 'mrn', 'text'], ...ids.map((id, i) => [id, `P${i}`, `Text ${i}`])]),
    {
      out,
    },
  );
  expect(failures).toEqual([
    'Row 4 has a duplicate id, the same as row 3.',
    'Row 5 has no id.',
    expect.stringMatching(/^Row 6 has an id that a spreadsheet has rounded/),
    expect.stringMatching(/^Row 7 is not imported: another file, folder or link/),
    ...unsafe.map((_, i) => expect.stringMatching(`^Row ${i + 8} has an id that is no safe file name`)),
  ]);
  expect(snapshot(root)).toEqual({ 'a/out/Ok/Ok': 'Text 0', 'a/out/notes.csv': 'note,patient,date\r\nOk,P0,\r\n' });
});

describe('dates', () => {
  const datesIn = ({ files }) => Papa.parse(files['notes.csv'].trim(), { header: true }).data.map(({ date }) => date);

  test.each([
    ['04/03/2019', '25/03/2019', /^2 dates are kept as written, first in row 2. Row 3 has the day first.*dateOrder/],
    ['04/03/2019', '05/03/2019', /^2 dates are kept.*read month first until dateOrder is set/],
    ['21612', '2019-03', /^2 dates are kept as written, first in row 2, and cannot be read as a day/],
  ])('%s beside %s is not guessed', async (first, second, warning) => {
    const result = await imported(withDates(first, second));
    expect([datesIn(result), result.warnings]).toEqual([[first, second], [expect.stringMatching(warning)]]);
  });

  test('stay as written where one contradicts the order that was set, so that correcting it corrects them', async () => {
    const out = scratch();
    put(join(out, 'chronolens.json'), '{ "dateOrder": "month-first" }');
    const result = await imported(withDates('04/03/2019', '25/03/2019'), { out });
    expect(datesIn(result)).toEqual(['04/03/2019', '25/03/2019']);
    expect(result.warnings).toEqual([expect.stringMatching(/Row 3 cannot be read month-first, so check dateOrder/)]);
  });

  test("are read in the project's order", async () => {
    const out = scratch();
    put(join(out, 'chronolens.json'), '{ "dateOrder": "day-first" }');
    const result = await imported(withDates('04.03.2019', '25/3/2019 08:00'), { out });
    expect([datesIn(result), result.warnings]).toEqual([['2019-03-04', '2019-03-25'], []]);
  });
});

test('a table that is named notes.csv is not written over', async () => {
  const out = scratch();
  const path = put(join(out, 'notes.csv'), 'note,patient,text\n1,2,A scan.');
  await expect(importNotes(path, out, {})).rejects.toThrow(/Rename the table/);
  expect(snapshot(out)).toEqual({ 'notes.csv': 'note,patient,text\n1,2,A scan.' });
});

test("Epic's names of columns are known, and the lack of a patient is said", async () => {
  const content = 'NOTE_ID,NOTE_CSN_ID,PAT_MRN_ID,CONTACT_DATE,NOTE_TEXT\n1,2,03,2019-03-04,Well.';
  expect((await imported(content)).files['notes.csv']).toContain('1,03,2019-03-04');
  expect((await imported('id,text\n1,Well.')).warnings).toEqual([
    expect.stringMatching(/^The table has no patient column.*no timeline.*training and test.*--patient/),
  ]);
});

test('a patient that looks like a formula is read back as it was', async () => {
  const { out } = await imported('id,patient,text\n-1,=2,A scan.');
  expect(Project.open([out]).notes[0].patient).toBe('=2');
});

test.skipIf(process.platform === 'win32')('notes get no more readers than their table', async () => {
  const folder = scratch();
  const path = put(join(folder, 'a.csv'), 'id,text\n1,A scan.');
  chmodSync(path, 0o640);
  await importNotes(path, folder, {});
  expect(['1/1', 'notes.csv'].map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o640, 0o640]);
});
