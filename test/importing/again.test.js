import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Stopped } from '../../server/project/exchange/destination';
import { Project } from '../../server/project/project';
import { cli, makeTask, put, scratch, snapshot, xmlOf } from '../support/files';
import { imported, notesIn, textsIn } from './tables';

const HEADER = 'id,patient,date,text\n';
const FIRST = `${HEADER}a,1,2019-03-04,A scan.\nb,1,2019-03-04,A scan.\nc,1,2019-03-04,A scan.\nd,1,2019-03-04,A scan.\n`;
const SECOND = `${HEADER}a,1,,New.\nb,2,,A scan.\nc,,,New.\nd,1,,New.\ne,2,,New.\n`;
const rowsIn = (result) => notesIn(result).map((note) => Object.values(note).join());

async function withWorkOnA() {
  const { out } = await imported(FIRST);
  put(join(out, 'a', 'a.Temporal-Relation.ann.inprogress.xml'), xmlOf('A {scan|B}.', 'a', 'ann'));
  return out;
}

describe('a note that the project has otherwise', () => {
  test('is left alone, and the command names the choice and fails', async () => {
    const out = await withWorkOnA();
    const before = snapshot(out);
    const { status, stdout, stderr } = cli('import', put(join(scratch(), 'b.csv'), SECOND), '--out', out);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^1 note added, 4 left alone\./)]);
    expect(stderr).toMatch(/Row 2 has another text than the note a, which has annotations and is left alone/);
    expect(stderr).toMatch(/Row 3 has another patient than the note b[^]*--if-different replace.*--if-different add/);
    expect(snapshot(out)).toEqual({ ...before, 'e/e': 'New.', 'notes.csv': `${before['notes.csv']}e,2,\r\n` });
  });

  test('is replaced on request unless it has annotations, and the old one is kept', async () => {
    const out = await withWorkOnA();
    const before = snapshot(out);
    const result = await imported(SECOND, { out, ifDifferent: 'replace' });
    expect(rowsIn(result)).toEqual([
      'a,1,2019-03-04,A scan.',
      'b,2,2019-03-04,A scan.',
      'c,,,New.',
      'd,1,2019-03-04,New.',
      'e,2,,New.',
    ]);
    expect(result.files).toMatchObject({
      'c/c.bak': 'A scan.',
      'd/d.bak': 'A scan.',
      'notes.csv.bak': before['notes.csv'],
    });
    expect([result.notes, Project.open([out]).passedOver]).toEqual([
      { added: 1, replaced: 3, unchanged: 0, kept: 1 },
      [],
    ]);
  });

  test('is added beside it on request, once', async () => {
    const out = await withWorkOnA();
    const before = rowsIn({ out });
    const result = await imported(SECOND, { out, ifDifferent: 'add' });
    const added = rowsIn(result).filter((row) => !before.includes(row));
    expect(added.map((row) => row.replace(/-\w{12}/, '-x')).sort()).toEqual([
      'a-x,1,,New.',
      'b-x,2,,A scan.',
      'c-x,,,New.',
      'd-x,1,,New.',
      'e,2,,New.',
    ]);
    expect(await imported(SECOND, { out })).toMatchObject({
      notes: { unchanged: 5 },
      failures: [],
      files: result.files,
    });
  });
});

test('notes.csv keeps its other columns and its dates, however Excel has spelt them', async () => {
  const { out } = await imported(FIRST);
  put(join(out, 'notes.csv'), 'Note;Ward;Patient;Date\na;3;1;3/4/2019\nb;4;;\nc;5;1;2020-01-01\nb;6;;\n');
  const { files, warnings } = await imported(FIRST, { out });
  expect(warnings).toEqual([expect.stringMatching(/^Row 4 has another date than the note c/)]);
  expect(files['notes.csv']).toBe(
    'Note,Ward,Patient,Date\r\na,3,1,3/4/2019\r\nb,4,1,\r\nc,5,1,2020-01-01\r\nb,6,1,2019-03-04\r\nd,,1,2019-03-04\r\n',
  );
});

test('without ids, a note is its text, patient and date, also under a name from its row number', async () => {
  const out = scratch();
  makeTask(out, 'ward-1', 'Well.');
  put(join(out, 'notes.csv'), 'note,patient,date\nward-1,A,3/14/2019\n');
  const rows = ['B,2019-03-14,Well.', 'A,2019-03-15,Well.', 'A,2019-03-14,Well.', 'B,2019-03-14,Well.'];
  const result = await imported(`patient,date,text\n${rows.join('\n')}`, { out, name: 'ward.csv' });
  expect(result).toMatchObject({
    notes: { added: 2, unchanged: 1 },
    warnings: ['Row 5 repeats row 2, and is passed over.'],
  });
  const again = await imported(`patient,date,text\n${rows.reverse().join('\n')}`, { out, name: 'other.csv' });
  expect(again.files).toEqual(result.files);
});

describe('zeros that Excel has dropped', () => {
  const ZEROS = `${HEADER}007,0012,2019-03-04,A scan.\n`;

  test('from a table neither double a note nor split a patient', async () => {
    const { out } = await imported(ZEROS);
    const result = await imported(`${HEADER}7,0012,2019-03-04,A scan.\n`, { out });
    expect([textsIn(result), result.warnings]).toEqual([
      { '007': 'A scan.' },
      [expect.stringMatching(/^1 id differs from a note's in the project only by zeros.*row 2/)],
    ]);
    expect(await imported(`${HEADER}8,12,,Well.\n`, { out })).toMatchObject({
      notes: { added: 0 },
      failures: [expect.stringMatching(/^Row 2 has a patient whom the project knows with other zeros/)],
    });
  });

  test('from some rows of a table are named', async () => {
    const { out, warnings } = await imported(`${ZEROS}008,12,,Well.\n`);
    expect(warnings).toEqual([expect.stringMatching(/^The patient in row 2 differs from another only by zeros/)]);
    expect(Project.open([out]).problems).toEqual([expect.stringMatching(/^Row 2 of .* spells with other zeros/)]);
  });

  test('from notes.csv are a problem of the project, and a row that fits no note is named', async () => {
    const { out } = await imported(`${ZEROS}08,A,,Well.\n8,B,,Ill.\n`);
    put(join(out, 'notes.csv'), 'note,patient\n7,12\n8,B\ngone,C\nelsewhere/8,D\n');
    const project = Project.open([out]);
    expect(Object.fromEntries(project.notes.map(({ name, patient }) => [name, patient]))).toEqual({ 8: 'B' });
    expect(project.problems).toEqual([expect.stringMatching(/notes.csv names notes without the zeros in front/)]);
    expect(cli('check', out).stderr).toMatch(/^Skipped row 4, row 5\. That names no note.*notes\.csv/);
    expect(Project.open([join(out, '8')]).problems).toEqual([]);
  });
});

test('an import that was stopped, or lost a text to a power cut, is completed', async () => {
  const out = scratch();
  const onProgress = () => {
    throw new Stopped('Stopped.');
  };
  await expect(imported(FIRST, { out, onProgress })).rejects.toThrow('Stopped.');
  expect(rowsIn({ out })).toEqual(['a,1,2019-03-04,A scan.']);
  put(join(out, 'a', 'a'), '');
  expect((await imported(FIRST, { out })).files).toEqual((await imported(FIRST)).files);
});

test('of two imports at once, one is refused whole', async () => {
  const out = scratch();
  const outcomes = await Promise.allSettled([imported(FIRST, { out }), imported(`${HEADER}x,9,,Well.\n`, { out })]);
  const added = outcomes.reduce((sum, { value }) => sum + (value?.notes.added ?? 0), 0);
  expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
    expect.stringMatching(/^Another import into/),
  ]);
  expect(notesIn({ out }).filter(({ patient }) => patient)).toHaveLength(added);
});

test('what is saved to notes.csv during an import stays', async () => {
  const { out } = await imported(FIRST);
  const path = join(out, 'notes.csv');
  const edited = readFileSync(path, 'utf8').replace('a,1', 'a,77');
  const { files } = await imported(`${HEADER}x,9,,Well.\n`, { out, onProgress: () => put(path, edited) });
  expect(files['notes.csv']).toBe(`${edited}x,9,\r\n`);
});
