import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { csv } from '../../server/core/base/csv';
import { put, scratch } from '../support/files';
import { parseCsv, TERMS } from '../support/histories';
import { canLoadOmop, loadOmop } from '../support/omop';
import { ArcView } from './arcView';
import { Editor } from './editor';
import { exportAs, setUpProject } from './setUp';

const PAST = 'She underwent a colectomy on February 1, 2019.';
const NOTES = [
  ['101', '7', '2019-02-20', `${PAST} We will start FOLFOX. If she relapses, we could consider radiation therapy.`],
  ['102', '7', '2019-04-01', `${PAST} She started FOLFOX on March 4, 2019. We will start tamoxifen.`],
  [
    '103',
    '7',
    '2019-10-01',
    `${PAST} She completed FOLFOX on August 5, 2019. She is taking tamoxifen. Sam had pneumonia in 2011.`,
  ],
  ['201', '8', '2019-04-01', 'He is taking Arimidex.'],
];
const THEMES = ['Default Light Modern', 'Default High Contrast', 'Default Dark Modern'];

let editor, folder;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

const textsOf = (selector) => editor.webview.locator(selector).allTextContents();
const focus = async () => (await textsOf('li.focus .title')).join();

async function drawn(title) {
  await expect.poll(focus).toBe(title);
  await editor.webview.locator('figure svg').first().waitFor();
  await expect.poll(() => textsOf('figure .arriving')).toEqual([]);
}

async function photograph() {
  const out = process.env.SCREENSHOTS ? '.cache' : undefined;
  for (const theme of out ? THEMES : []) {
    editor.configure({ 'workbench.colorTheme': theme });
    for (const width of [640, 1280]) {
      await editor.page.setViewportSize({ width, height: 720 });
      await editor.page.waitForTimeout(1500);
      await editor.page.screenshot({ path: join(out, `history ${theme} ${width}.png`) });
    }
  }
  if (out) await editor.page.screenshot({ path: join(process.env.SCREENSHOTS, 'patient.png') });
}

test('a table and terms become confirmed courses and OMOP tables', async () => {
  folder = scratch();
  put(join(folder, 'export.csv'), csv([['note_id', 'patient_id', 'note_date', 'text'], ...NOTES]));
  put(join(folder, 'terms.csv'), TERMS);
  editor = await Editor.open(folder, { 'chronolens.annotator': 'ann' });
  await setUpProject(editor, 'export.csv');
  await editor.run('Notifications: Clear All');
  await editor.run('View: Close Primary Side Bar');
  await editor.run("Chronolens: Show the Patient's History");
  await expect.poll(() => textsOf('.progress')).toEqual(['0 of 4 courses confirmed in 3 notes']);
  expect(await textsOf('.course .title')).toEqual(['pneumonia', 'colectomy', 'folfox', 'tamoxifen']);
  await editor.webview.locator('h1').click();

  // It is a relative's, which is corrected in the evidence with the arc view's own keys.
  await drawn('pneumonia');
  await editor.press('ArrowRight', 'Shift+F');
  await expect.poll(() => textsOf('.course .title')).toEqual(['colectomy', 'folfox', 'tamoxifen']);
  await editor.press('Escape');
  await drawn('colectomy');
  await editor.press('Enter');
  await drawn('folfox');
  expect(await textsOf('li.focus .words')).toEqual(['began 2019-03-04, ended 2019-08-05']);
  await photograph();
  await editor.press('Enter');
  await drawn('tamoxifen');
  await editor.press('x');
  await expect
    .poll(() => textsOf('footer .status'))
    .toEqual(['Rejected tamoxifen as an event in 2 notes. U undoes it.']);
  await editor.press('u');
  await editor.webview.locator('.course', { hasText: 'began between 2019-04-01 and 2019-10-01, ongoing' }).click();
  await drawn('tamoxifen');
  await editor.press('Enter');
  await expect.poll(() => textsOf('.progress')).toEqual(['3 of 3 courses confirmed in 3 notes']);
  for (const title of await textsOf('div.sentence .title')) {
    await drawn(title);
    await editor.press('Enter');
  }
  await editor.webview.getByText('Enter goes to the next patient.').waitFor();
  await editor.press('Enter');
  await drawn('anastrozole');

  const out = scratch();
  await exportAs(editor, 'OMOP', out);
  expect(parseCsv(readFileSync(join(out, 'drug_exposure.csv'), 'utf8'))).toMatchObject([
    {
      person_id: '7',
      drug_source_value: 'folfox',
      drug_exposure_start_date: '2019-03-04',
      drug_exposure_end_date: '2019-08-05',
    },
  ]);
  if (canLoadOmop)
    expect(loadOmop(out)).toMatchObject({ drug_exposure: 1, procedure_occurrence: 1, condition_occurrence: 0 });

  await editor.run('Chronolens: Focus on Corpus View');
  await editor.runAndChoose('Chronolens: Group the Corpus By', 'Patient');
  await expect
    .poll(() => editor.texts('.monaco-list-row .label-description'))
    .toContain('3 courses, none to review · 0 of 3 gold');
});

test('a sentence that was reviewed in an earlier note is accepted in a later one with one click', async () => {
  const arcs = new ArcView(editor);
  await editor.run('View: Close All Editors');
  for (const name of ['101', '102']) {
    await editor.page.locator('.pane .monaco-list-row', { hasText: name }).click();
    await editor.page.locator('.tab.active', { hasText: `${name} (review)` }).waitFor();
    await arcs.ready();
    await (name === '101' ? editor.press('Enter') : arcs.button('Accept 1 copied').click());
    await expect.poll(arcs.progress).toBe('1 of 3');
  }
});
