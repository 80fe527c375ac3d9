// From a hospital's table to gold, by two annotators and an adjudicator.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { spanText } from '../../server/core/text/span';
import { makeTask, put, readAnnotations, sayLinks, scratch } from '../support/files';
import { ArcView } from './arcView';
import { Editor } from './editor';
import { exportAs, setUpProject } from './setUp';

const TEXT = 'Yesterday a scan showed a large mass. She has pain and nausea.';
const folder = scratch();
const fileOf = (parts, root = folder) => join(root, '007', `007.Temporal-Relation${parts}.xml`);
let editor;
let arcs;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

const saved = () => arcs.frame.locator('.saving').waitFor({ state: 'detached' });

async function click(word) {
  await editor.page.mouse.click(...(await arcs.pointAt(word)));
}

async function mark(word, ...keys) {
  await click(word);
  await editor.press(...keys);
  await saved();
}

async function link(from, to) {
  await arcs.drag(await arcs.pointAt(from), await arcs.pointAt(to));
  await arcs.frame.locator('.arc.focus.confirmed:not(.unsaved)').waitFor();
}

async function photograph() {
  const size = editor.page.viewportSize();
  await editor.page.setViewportSize({ width: 1280, height: 400 });
  await editor.page.waitForTimeout(1000);
  await editor.page.screenshot({ path: join(process.env.SCREENSHOTS, 'adjudication.png') });
  await editor.page.setViewportSize(size);
}

async function become(name) {
  editor.configure({ 'chronolens.annotator': name });
  await arcs.button(`By ${name}`).waitFor();
}

/** What both annotators do. */
async function annotate() {
  await mark('Yesterday', 't');
  await mark('scan', 'b');
  await mark('mass', 'b');
  await mark('nausea', 'o');
  await link('Yesterday', 'scan');
}

async function complete(name) {
  for (const sentence of [0, 1]) await arcs.frame.locator(`.tick[data-sentence="${sentence}"]`).click();
  await expect.poll(arcs.progress).toBe('2 of 2');
  await arcs.button('Complete').click();
  await expect.poll(() => existsSync(fileOf(`.${name}.completed`))).toBe(true);
}

test('a table is imported, and two annotators differ on a span, a value and a link', async () => {
  put(join(folder, 'ward.csv'), `note_id,patient_id,note_date,note_text\r\n007,0012,2019-04-02,${TEXT}\r\n`);
  put(join(folder, 'guide.md'), 'Mark the head word alone.');
  editor = await Editor.open(folder, { 'chronolens.annotator': 'ann' });
  arcs = new ArcView(editor);
  await setUpProject(editor, 'ward.csv', { blindShare: '100%', guideline: 'guide.md' });
  await editor.run('Notifications: Clear All Notifications');
  await editor.run('Chronolens: Next Note');
  await arcs.button('By ann').waitFor();
  expect(await arcs.frame.getByLabel('Blind').isDisabled()).toBe(true);

  await annotate();
  await mark('pain', 'o');
  await link('scan', 'mass');
  await complete('ann');

  await become('bob');
  await annotate();
  await mark('mass', ',');
  await mark('pain', 'Shift+B');
  await editor.press('1', 'Shift+Q');
  await arcs.frame.getByRole('textbox').fill('Did it begin before today?');
  await editor.press('Enter');
  await arcs.frame.locator('.asked').waitFor();
  await complete('bob');
});

test('the adjudicator takes a side with one key each, and the exported gold is what was chosen', async () => {
  await become('judge');
  await arcs.button('Adjudicate').click();
  await expect.poll(arcs.progress).toContain('3 disagreements left');
  expect(await arcs.textOf('.sides')).toMatch(/ann: “mass”.*bob: “large mass”/);
  await editor.press('Shift+M');
  await expect.poll(() => arcs.textOf('.remarks')).toMatch(/The model: ann's event “mass” \d+%/);
  if (process.env.SCREENSHOTS) await photograph();

  await editor.press('Shift+Z', 'z');
  await expect.poll(() => arcs.textOf('.remarks')).toContain('bob on “pain”: Did it begin before today?');
  await editor.press('Shift+Z', 'Shift+C');
  await expect.poll(arcs.progress).toContain('Gold from ann and bob');

  const out = scratch();
  await exportAs(editor, 'Anafora', out, 'gold');
  const gold = readAnnotations(fileOf('.gold.completed', out));
  expect(
    gold.entities
      .map(({ span, properties }) => `${spanText(span, TEXT)} ${properties.DocTimeRel ?? properties.Class}`)
      .sort(),
  ).toEqual(['Yesterday DATE', 'large mass BEFORE', 'nausea OVERLAP', 'pain BEFORE/OVERLAP', 'scan BEFORE']);
  expect(sayLinks(gold, TEXT).sort()).toEqual(['Yesterday CONTAINS scan', 'scan CONTAINS large mass']);
  expect(readFileSync(join(out, '007', '007'), 'utf8')).toBe(TEXT);
});

test('Next Note takes an adjudicator to the next note that two have completed', async () => {
  const completed = (name) => `Temporal-Relation.${name}.completed`;
  makeTask(folder, '008', 'A {cyst|B}.', { [completed('ann')]: 'A {cyst|B}.', [completed('bob')]: 'A {cyst|O}.' });
  await arcs.button('Next note').click();
  await expect.poll(() => arcs.textOf('.sides')).toMatch(/ann: before.*bob: overlap/);
});

test("the lead's list leads to a question in its note, and the header to the guideline", async () => {
  await editor.runAndChoose('Chronolens: Show Questions and Comments', 'Did it begin');
  await expect.poll(() => arcs.textOf('.status')).toContain('pain');
  await arcs.button('Guideline').click();
  await expect.poll(editor.screen).toContain('Mark the head word alone.');
});
