import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { put, scratch, xmlOf } from '../support/files';
import { Editor } from './editor';
import { answerRules, exportAs, pickIn, setUpProject } from './setUp';

const TABLE =
  '\uFEFFWard 3;;;\r\nnote_id;Who;note_date;note_text\r\n007;0012;04/03/2019;"A scan;\nno mass."\r\n;;;\r\n010;0012;05/03/2019;Well.\r\n';

const folder = scratch();
const read = (...parts) => readFileSync(join(...parts), 'utf8');
let editor;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

test("a spreadsheet's table becomes a project with its rules, whose work goes out as tables", async () => {
  const out = scratch();
  put(join(folder, 'ward.csv'), TABLE);
  editor = await Editor.open(folder, { 'chronolens.annotator': 'ann' });
  await setUpProject(editor, 'ward.csv', {
    patient: 'Who',
    dateOrder: 'Day first',
    testShare: '20',
    guideline: 'guide.md',
  });

  expect(JSON.parse(read(folder, 'chronolens.json'))).toEqual({
    version: 1,
    dateOrder: 'day-first',
    doubleShare: 1,
    blindShare: 0,
    testShare: 0.2,
    guideline: 'guide.md',
  });
  expect(read(folder, 'notes.csv')).toBe('note,patient,date\r\n007,0012,2019-03-04\r\n010,0012,2019-03-05\r\n');
  expect(read(folder, '007', '007')).toBe('A scan;\nno mass.');
  await editor.page.locator('.sidebar .title', { hasText: 'Chronolens' }).first().waitFor();

  put(join(folder, '007', '007.Temporal-Relation.ann.completed.xml'), xmlOf('A {scan|B};\nno mass.', '007', 'ann'));
  await exportAs(editor, 'Tables', out);
  expect(read(out, 'events.csv')).toContain('\r\n007,0012,2019-03-04,1@e@007@ann,EVENT,2,6,2..6,scan,BEFORE,');
});

test("a brat folder joins it as one person's work, and the rules are offered as they were", async () => {
  const brat = scratch();
  put(join(brat, 'old.txt'), '😀 A scan.');
  put(join(brat, 'old.ann'), 'T1\tEVENT 4 8\tscan\n');
  const rules = read(folder, 'chronolens.json');
  await editor.runAndChoose('Chronolens: Set Up Project', 'In a brat folder');
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: '007' }).waitFor();
  await editor.page.locator('.quick-input-box input').fill(`${brat}/`);
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: '007' }).waitFor({ state: 'hidden' });
  await editor.page.getByRole('button', { name: 'OK', exact: true }).click();
  await editor.answer('Whose labels are they?', 'bo');
  await answerRules(editor);
  await expect.poll(editor.notifications).toMatch(/1 note added. The labels of 1 file became bo's/);
  expect(read(folder, 'old', 'old.Temporal-Relation.bo.completed.xml')).toContain('<span>5,9</span>');
  expect(read(folder, 'chronolens.json')).toBe(rules);
});

test('what the command line would refuse is asked about', async () => {
  const rows = 'note_id,mrn,note_text\n007,0012,Caf\xE9.\n020,0345,"No "\n020,0345,mass.\n';
  put(join(folder, 'later.csv'), Buffer.from(rows, 'latin1'));
  await editor.runAndChoose('Chronolens: Set Up Project', 'later.csv');
  await pickIn(editor, 'another encoding', 'windows-1252');
  for (const what of ["the note's text", "the note's id", 'the patient?', "the note's date"])
    await pickIn(editor, what);
  await answerRules(editor);
  await pickIn(editor, 'Some notes have several rows', 'Parts: join them by the order of the rows');
  await pickIn(editor, 'Some notes differ', 'They are other notes');
  await expect.poll(editor.notifications).toMatch(/1 note added, 1 there already/);
  const added = readdirSync(folder).find((name) => name.startsWith('007-'));
  expect([added, '007', '020'].map((name) => read(folder, name, name))).toEqual([
    'Café.',
    'A scan;\nno mass.',
    'No mass.',
  ]);
});
