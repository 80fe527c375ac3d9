import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gatherLabels } from '../../server/project/learning/labelled';
import { Project } from '../../server/project/project';
import { cli, GOLD, makeTask, put, scratch } from '../support/files';

const NOTE = 'A {scan|B}.';

function project(files, names = ['a', 'b', 'ID7_clinic_1']) {
  const folder = scratch();
  for (const name of names) makeTask(folder, name, NOTE, { [GOLD]: NOTE });
  for (const [name, content] of Object.entries(files)) put(join(folder, name), content);
  return folder;
}

const patientsOf = (folder) => Project.open([folder]).notes.map(({ patient }) => patient);

test.each([
  'note,patient,date\na,007,2019-01-01\nb,007,\n',
  '\uFEFFNote;Patient;Date\r\n"a.txt";"007";\r\n\r\nB; 007 ;\r\n;;\r\n',
  'date\tpatient\tnote\n\t007\tnotes/a\n\t007\tb',
])('notes.csv gives the patients however it was saved (%#)', (table) => {
  expect(patientsOf(project({ 'notes.csv': table }))).toEqual(['007', '007', 'ID7']);
});

test('patientPattern serves the notes that the table lacks', () => {
  const files = { 'chronolens.json': '\uFEFF{ "patientPattern": "-(\\\\d+)$" }', 'notes.csv': 'note,patient\nx-1,9\n' };
  expect(patientsOf(project(files, ['x-1', 'y-2', 'z']))).toEqual(['9', '2', undefined]);
});

test.each([
  ['chronolens.json', '{ "testshare": 0.5 }', /testshare/],
  ['chronolens.json', '{ "version": 2 }', /later Chronolens/],
  ['chronolens.json', '{ "patientPattern": "\\\\d+" }', /with a group/],
  ['notes.csv', 'a,007\n', /must name the columns/],
  ['notes.csv', 'note,patient\na,"007\n', /row 2 has a quotation mark/],
  ['notes.csv', 'note,patient\na,007\na,008\n', /row 3 gives a note another patient/],
])('an unusable %s stops learning, and is named with its cause (%#)', async (name, content, cause) => {
  const read = () => gatherLabels(Project.open([project({ [name]: content })]));
  await expect(read()).rejects.toThrow(cause);
  await expect(read()).rejects.toThrow(name);
});

test('testShare keeps whole patients from labelled and unlabelled learning, from a folder within the project too', async () => {
  const folder = scratch();
  put(join(folder, 'chronolens.json'), '{ "testShare": 0.5 }');
  for (let patient = 0; patient < 20; patient++) {
    makeTask(join(folder, 'notes'), `ID${patient}_clinic_1`, NOTE, { [GOLD]: NOTE });
    makeTask(join(folder, 'notes'), `ID${patient}_path_2`, NOTE);
  }
  const { finished, untouched, passedOver } = await gatherLabels(Project.open([join(folder, 'notes')]));
  expect(untouched.map(({ patient }) => patient)).toEqual(finished.map(({ patient }) => patient));
  expect([finished.length > 4, finished.length < 16, passedOver.length]).toEqual([
    true,
    true,
    40 - 2 * finished.length,
  ]);
});

describe("a note's patient is never a guess", () => {
  function withNotes(paths, table) {
    const folder = scratch();
    for (const path of paths) put(join(folder, path), `The text of ${path}.`);
    if (table) put(join(folder, 'notes.csv'), `note,patient,date\n${table}\n`);
    return folder;
  }
  const NAMESAKES = ['jones/n.txt', 'smith/n.txt'];

  test.each([
    ['no table', NAMESAKES, undefined, [undefined, undefined]],
    ['their paths', NAMESAKES, 'smith/n,A\njones\\n.txt,B', ['B', 'A']],
    ['paths from above the table', NAMESAKES, 'study/smith/n,A\nC:\\study\\jones\\n.txt,B', ['B', 'A']],
    ["Anafora's folders", ['jones/n/n', 'smith/n/n'], 'smith/n/n,A\njones/n,B', ['B', 'A']],
    ["one note's path", NAMESAKES, 'smith/n,A', [undefined, 'A']],
    ['a name that one of them has as its path', ['n.txt', 'old/n.txt'], 'n,A', ['A', undefined]],
    ['a name that only one note has', ['ward/n.txt'], 'n,A', ['A']],
    [
      'a name that both have',
      NAMESAKES,
      'n,A,2019-01-01',
      [undefined, undefined],
      /^Row 2 .* could mean more than one/,
    ],
    ['another folder', ['jones/n.txt'], 'smith/n,A', [undefined], /^Row 2 .* another folder/],
    ["names that only resemble THYME's", ['2019_march_jones.txt', 'ID4_clinic_1.txt'], undefined, [undefined, 'ID4']],
  ])('with %s, whichever part of the project is opened', (_, paths, table, patients, problem) => {
    const folder = withNotes(paths, table);
    const project = Project.open([folder]);
    for (const notes of [project.notes, paths.map((path) => Project.ofNote(join(folder, path)).notes[0])]) {
      expect(notes.map(({ patient }) => patient)).toEqual(patients);
      expect(notes.map(({ dating }) => dating.tableDate).filter(Boolean)).toEqual([]);
    }
    expect(project.patients).toHaveLength(paths.length);
    expect(project.problems).toEqual(problem ? [expect.stringMatching(problem)] : []);
  });

  test('a copy of a note makes its row no less sure', () => {
    const folder = withNotes([], 'n,A');
    for (const path of NAMESAKES) put(join(folder, path), 'The same.');
    expect(patientsOf(folder)).toEqual(['A', 'A']);
  });

  test('a note without one does not join the patient whose id is its name', () => {
    const folder = scratch();
    const dated = (event) => `A {${event}|B in:d} on {May 2, 2019|DATE #d}.`;
    for (const [name, event] of [
      ['7', 'stroke'],
      ['8', 'fall'],
    ])
      makeTask(folder, name, dated(event), { [GOLD]: dated(event) });
    put(join(folder, 'notes.csv'), 'note,patient\n8,7\n');
    expect(cli('timeline', folder).stdout).toMatch(/^7,fall,.*\n7 \(no patient\),stroke,/m);
    expect(Project.ofNote(join(folder, '7', '7')).notes[0].patientLabel).toBe('7 (no patient)');
  });

  test('names that gave a patient before keep their shares', () => {
    const folder = withNotes(Array.from({ length: 40 }, (_, i) => `p${i}_clinic_1.txt`));
    const testNotes = (rules) => {
      put(join(folder, 'chronolens.json'), JSON.stringify({ testShare: 0.5, ...rules }));
      return Project.open([folder]).notes.map(({ isTest }) => isTest);
    };
    expect(testNotes({})).toEqual(testNotes({ patientPattern: '^(p\\d+)_' }));
  });
});
