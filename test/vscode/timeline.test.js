import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { GOLD, makeTask, put, scratch } from '../support/files';
import { ArcView } from './arcView';
import { Editor } from './editor';

const EARLIER = `A {colonoscopy|B #c in:d} on {March 4|DATE #d} showed no {polyps|B neg in:c}. A {cough|BO overlap:w} for {3 weeks|DURATION #w}.
{FOLFOX|A #f} will {begin|A asp initiates:f in:s} on {April 1|DATE #s} and {end|A asp terminates:f in:e} in {September|DATE #e}.`;
const LATER =
  'Date of service: 06/20/2019\n\nShe had a colonoscopy on March 5. Two days later she developed a fever.\n';

let editor;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

test("a value is retyped, what counts from it follows, and the patient's timeline is exported, outlives a reload and leads to another note", async () => {
  const folder = scratch();
  makeTask(folder, 'earlier', EARLIER, { [GOLD]: EARLIER, 'Temporal-Relation.ann.completed': EARLIER });
  const path = makeTask(folder, 'later', LATER);
  put(join(folder, 'notes.csv'), 'note,patient,date\nearlier,007,2019-03-10\nlater,007,\n');
  editor = await Editor.open(folder, { 'chronolens.annotator': 'ann' });
  const arcs = new ArcView(editor);
  await editor.openFile('later');
  await expect.poll(editor.screen).toContain('March 5 2019-03-05?');
  await editor.press('Control+b', 'Alt+r');
  await arcs.ready();
  await editor.press('Enter', '2', 'Shift+T');
  await arcs.frame.getByRole('textbox').fill('6 March');
  await editor.press('Enter');
  await expect.poll(() => arcs.textOf('.status')).toMatch(/^March 5 · time · 2019-03-06/);
  await editor.press('Enter', '1');
  await expect
    .poll(() => arcs.textOf('.status'))
    .toMatch(/^Two days later · time · 2019-03-08 · counted from “March 5”/);
  await editor.press('Enter', 'w');
  await arcs.besideTimeline();
  expect(readFileSync(`${path}.Temporal-Relation.ann.inprogress.xml`, 'utf8').match(/(?<=<value>)[^<]+/g)).toEqual([
    '2019-06-20',
    '2019-03-06',
    '2019-03-08',
  ]);

  await editor.reload();
  await editor.page.locator('.tab', { hasText: 'Timeline: later' }).waitFor();
  const restored = await arcs.besideTimeline();
  await restored.locator('button', { hasText: 'fever' }).click();
  await expect.poll(() => arcs.besideTimeline().then(() => arcs.textOf('.status'))).toMatch(/^fever · event/);
  await restored.getByRole('button', { name: 'The patient' }).click();
  await editor.page.locator('.tab.active', { hasText: 'Patient: 007' }).waitFor();
  await editor.run('View: Close Editors in Other Groups');
  await editor.run('View: Close Other Editors in Group');
  const page = editor.webview;
  await page.getByText('What is confirmed in 2 notes').waitFor();
  expect(await page.locator('.conflict').allTextContents()).toEqual([
    ' ⚠ elsewhere 2019-03-06',
    ' ⚠ elsewhere 2019-03-04',
  ]);
  expect(await page.locator('.words').allTextContents()).toEqual(
    expect.arrayContaining(['3 weeks as of 2019-03-10', 'planned 2019-04-01 to 2019-09']),
  );

  await page.getByRole('button', { name: 'Export…' }).click();
  await editor.page.locator('.quick-input-widget', { hasText: 'Export the Timeline' }).waitFor();
  await expect.poll(() => editor.page.locator('.quick-input-box input').inputValue()).toMatch(/history\.csv$/);
  await editor.press('Enter');
  await expect.poll(editor.notifications).toContain('Exported 6 rows');
  expect(readFileSync(join(folder, 'history.csv'), 'utf8')).toMatch(
    /^007,cough,cough,lasts,P3W,.*,2019-02-18,2019-03-10,/m,
  );

  await editor.reload();
  await page.getByText('What is confirmed in 2 notes').waitFor();
  await page.locator('.line', { hasText: 'polyps' }).click();
  await page.locator('figure', { hasText: 'showed' }).getByRole('button', { name: 'earlier' }).click();
  await editor.page.locator('.tab.active', { hasText: 'earlier (review)' }).waitFor();
  arcs.position = 0;
  await expect.poll(() => arcs.textOf('.status')).toMatch(/^polyps · event/);
});
