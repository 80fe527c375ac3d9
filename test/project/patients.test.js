import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gatherLabels } from '../../server/project/learning/labelled';
import { Project } from '../../server/project/project';
import { GOLD, makeTask, put, scratch } from '../support/files';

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
