import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { makeTask, scratch, snapshot } from '../support/files';
import { ArcView } from './arcView';
import { Editor } from './editor';

const ANN = `On {March 4|DATE #d} a {colonoscopy|B #c in:d} showed <b>two</b> {polyps|B in:c}. She has a {cough|BO} and {fatigue|BO}.
A {CT scan|A} is planned.`;
const BO = ANN.replaceAll('|BO', '|O').replace(' in:c', '').replace('{CT scan|A}', 'CT {scan|A}');

let editor;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

test("a disagreement opens at its place among that annotator's work, but not in blind mode", async () => {
  const folder = scratch();
  const files = (bo) => ({ 'Temporal-Relation.ann.completed': ANN, 'Temporal-Relation.bo.completed': bo });
  makeTask(folder, 'first', ANN, { ...files(ANN), 'Temporal-Relation.cy.completed': ANN });
  const notes = join(makeTask(folder, 'second', ANN, files(BO)), '..');
  const before = snapshot(notes);
  editor = await Editor.open(folder, { 'chronolens.annotator': 'lead' });
  const arcs = new ArcView(editor);
  await editor.press('Control+b');
  await editor.run('Chronolens: Show Disagreements');
  await editor.webview.getByText('Alpha', { exact: true }).waitFor();
  expect(await editor.webview.locator('.pair').allTextContents()).toEqual([
    'All 3 annotators',
    'ann and bo',
    'ann and cy',
    'bo and cy',
  ]);
  await editor.webview.getByRole('button', { name: 'ann and bo' }).click();
  await editor.webview.getByText('4 disagreements').waitFor();
  expect(await editor.webview.locator('summary').first().textContent()).toBe(
    '2 EVENT DocTimeRel: BEFORE/OVERLAP or OVERLAP',
  );
  for (const kind of ['DocTimeRel: BEFORE', 'TLINK CONTAINS that only ann made', 'Who chose which value'])
    await editor.webview.locator('summary', { hasText: kind }).click();
  await editor.webview.getByText('<b>two</b> ‹polyps›').waitFor();

  await editor.webview.getByRole('button', { name: 'bo EVENT “fatigue”' }).click();
  const page = await arcs.besideTimeline();
  await expect.poll(() => arcs.textOf('.status')).toMatch(/^fatigue · event/);
  expect(await arcs.textOf('.who')).toBe('By bo');
  await page.getByRole('button', { name: 'ann “colonoscopy” CONTAINS “polyps”' }).click();
  await expect.poll(() => arcs.textOf('.status')).toMatch(/^colonoscopy contains polyps/);
  expect(await arcs.textOf('.who')).toBe('By ann');
  expect(snapshot(notes)).toEqual(before);

  editor.configure({ 'chronolens.blind': true });
  await page.getByText('2 notes whose answers are hidden from you').waitFor();
  expect(await page.locator('summary').allTextContents()).toEqual(['Who chose which value']);
});
