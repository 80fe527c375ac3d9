// Goes through the walkthrough's example. With SCREENSHOTS=media/screenshots it renews the pictures, in each theme.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { GOLD, makeTask, put, scratch } from '../support/files';
import { ArcView } from './arcView';
import { Editor } from './editor';

const THEMES = { 'Light Modern': 'vs', 'High Contrast': 'hc-black', 'Dark Modern': 'vs-dark' };

let editor;
afterAll(() => editor?.close());

afterEach(({ task }) => editor?.record({ task }));

async function shoot(name, theme) {
  if (!process.env.SCREENSHOTS) return;
  if (theme) {
    editor.configure({ 'workbench.colorTheme': `Default ${theme}` });
    await editor.page.locator(`.monaco-workbench.${THEMES[theme]}`).waitFor();
  }
  await editor.page.waitForTimeout(1500);
  await editor.page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

test('the example note, the review view, the timeline, the corpus and the walkthrough', async () => {
  const folder = join(scratch(), 'notes');
  cpSync('media/example', join(folder, 'example'), { recursive: true });
  const SHORT = 'On {May 2|DATE #d} she had a {biopsy|B in:d}.';
  makeTask(folder, 'ID001_clinic_001', SHORT, {
    'Temporal-Relation.ann.completed': SHORT,
    'Temporal-Relation.bo.completed': SHORT.replace('|B', '|O'),
  });
  makeTask(folder, 'ID001_path_002', SHORT, { [GOLD]: SHORT });
  makeTask(folder, 'ID002_clinic_003', SHORT);
  put(join(folder, 'referral.docx'), '');
  editor = await Editor.open(folder, { 'chronolens.annotator': 'ann' });
  const arcs = new ArcView(editor);
  await editor.openFile('example');
  await expect.poll(editor.lenses).toContain('✓');
  await editor.run('Notifications: Clear All Notifications');
  await editor.press('Control+b');
  await expect.poll(editor.screen).toContain('colonoscopy before?');
  await editor.hover('colonoscopy');
  await expect
    .poll(() => editor.texts('.monaco-hover').then(String))
    .toMatch(/EVENT colonoscopy, suggested \(\d+%\).*DocTimeRel BEFORE.*BEFORE \d+%/);
  await shoot('note');

  await editor.page.mouse.move(0, 0);
  await editor.press('Alt+r');
  await arcs.ready();
  await editor.press('Enter', 'Enter', 'Enter', 'Enter', 'ArrowDown', 'ArrowUp', '2', 'j');
  await expect.poll(() => arcs.textOf('.status')).toMatch(/^March 3, 2019 contains colonoscopy · suggested/);
  await shoot('review', 'Light Modern');
  await editor.press('Enter', '3', 'i');
  await arcs.frame.locator('.badge.lit').waitFor();
  await shoot('link', 'Dark Modern');
  await editor.press('Escape', 'w');

  const timeline = await arcs.besideTimeline();
  await expect
    .poll(() => timeline.locator('.axis li.date .when').allTextContents())
    .toEqual(expect.arrayContaining(['1994', '2019-03-03', '2019-03-08', '2019-03-15', '2019-03-19']));
  await expect.poll(() => timeline.locator('button.confirmed').allTextContents()).toContain('colonoscopy');
  await shoot('timeline', 'Light Modern');
  await timeline.locator('button', { hasText: 'removed' }).click();
  await expect.poll(() => arcs.textOf('.status')).toMatch(/^removed · event/);
  await shoot('high-contrast', 'High Contrast');

  await editor.run('Close Editors in Other Groups');
  await editor.page.locator('.activitybar [aria-label="Chronolens"]').first().click();
  await expect
    .poll(() => editor.texts('[id="workbench.view.extension.chronolens"] .monaco-list-row'))
    .toEqual([
      'In progress1',
      expect.stringMatching(/^example\d+%$/),
      'Not started1',
      'ID002_clinic_003',
      'Completed1',
      'Gold1',
      'Passed over1',
      expect.stringMatching(/^A word processor's file/),
      'referral.docx',
    ]);
  await shoot('corpus', 'Dark Modern');
  await editor.run('Chronolens: Next Note');
  await editor.page.locator('.tab.active', { hasText: 'ID002_clinic_003 (review)' }).waitFor();
  await new ArcView(editor).ready();

  await editor.run('Welcome: Open Walkthrough');
  await editor.choose('Annotate Your First Note');
  const step = async (title, button) => {
    await editor.page.locator('.getting-started-step', { hasText: title }).locator('.step-title').click();
    await editor.page.getByRole('button', { name: button }).click();
  };
  await editor.page.getByRole('button', { name: 'Open the Example Note' }).click();
  await expect.poll(arcs.progress).toMatch(/^0 of/);
  await arcs.ready();
  await step('Review it a sentence at a time', 'Accept a Sentence');
  await expect.poll(arcs.progress).toMatch(/^1 of/);
  await step('Check the timeline', 'Show the Timeline');
  await editor.page.locator('.tab', { hasText: 'Timeline: example' }).waitFor();
  await arcs.besideTimeline();
  await arcs.button('Complete').click({ trial: true });
  expect(await arcs.frame.locator('.sheet').evaluate((sheet) => sheet.scrollWidth - sheet.clientWidth)).toBe(0);
  await editor.page.locator('.tab', { hasText: 'Timeline: example' }).click({ button: 'middle' });
  await step('Finish and export', 'Export Anafora');
  await editor.choose('This note as Anafora');
  await editor.choose('Confirmed work only');
  await editor.answer('The folder to write', scratch());
  await expect.poll(editor.notifications).toMatch(/Exported 1 file/);
  expect(readFileSync(join(folder, 'example', 'example'))).toEqual(readFileSync('media/example/example'));
});
