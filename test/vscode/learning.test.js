import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { GOLD, makeTask, put, scratch } from '../support/files';
import { writeTinyParts } from '../support/largeModel';
import { CORRECTED, DRUG_NOTE, DRUGS } from '../support/learning';
import { ArcView } from './arcView';
import { Editor } from './editor';

let editor;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

test('a mistake that is mended in the first sentences is mended further down, until a fresh start', async () => {
  const folder = scratch();
  put(join(folder, 'drugs', 'drugs'), DRUG_NOTE);
  editor = await Editor.open(folder, { 'chronolens.annotator': 'ann' });
  const arcs = new ArcView(editor);
  const start = DRUG_NOTE.indexOf(DRUGS.at(-1));
  const lastDrug = async () => (await arcs.values())[`EVENT@${start},${start + DRUGS.at(-1).length}`];
  await editor.openFile('drugs');
  await expect.poll(() => editor.status('learning')).toBe('0');
  await editor.press('Alt+r');
  await arcs.ready();
  expect(await lastDrug()).toMatch(/^overlap/);

  for (const [i, drug] of DRUGS.slice(0, CORRECTED).entries()) {
    await editor.page.mouse.click(...(await arcs.pointAt(drug)));
    await editor.press('Shift+B', 'Enter');
    await expect.poll(() => editor.status('learning')).toMatch(new RegExp(`^${i + 1} · \\d+% kept`));
  }
  await expect.poll(lastDrug).toMatch(/^before\/overlap/);
  await editor.page.screenshot({ path: join('.cache', 'learning.png') });

  await expect.poll(() => existsSync(join(folder, '.chronolens', 'cache', 'ann.live.gz'))).toBe(true);
  await editor.reload();
  await arcs.ready();
  await expect.poll(lastDrug).toMatch(/^before\/overlap/);

  await editor.runAndChoose('Chronolens: Live Learning', 'Start afresh');
  await editor.page.locator('.monaco-dialog-box', { hasText: 'Forget what live learning has learned' }).waitFor();
  expect(await editor.status('learning')).toMatch(/^4/);
  await editor.page.getByRole('button', { name: 'Start Afresh' }).click();
  await expect.poll(() => editor.status('learning')).toBe('0');
  await expect.poll(lastDrug).toMatch(/^overlap/);

  await editor.runAndChoose('Chronolens: Live Learning', 'Turn it off');
  await expect.poll(() => editor.status('learning')).toBe('Off');
});

test('a retraining is offered once live learning is full, and only once', async () => {
  await editor?.close();
  const folder = scratch();
  const markup = `She had a {biopsy|B}${' and so'.repeat(48)}.\n`.repeat(10);
  for (let i = 0; i < 11; i++) makeTask(folder, `n${i}`, markup, { [GOLD]: markup });
  put(join(folder, 'drugs', 'drugs'), DRUG_NOTE);
  editor = await Editor.open(folder, { 'chronolens.annotator': 'ann' });
  await editor.openFile('drugs');
  await expect.poll(editor.notifications, { timeout: 60_000 }).toContain('keeps only your latest 100 sentences');
  await editor.reload();
  await expect.poll(() => editor.status('learning'), { timeout: 60_000 }).toBe('100');
  expect(await editor.notifications()).not.toContain('keeps only');
});

test('the large model is built from a folder and learns the same work, until the starter is chosen again', async () => {
  const encoder = await writeTinyParts(join(editor.installed, 'models', 'large'));
  const getFrom = async (folder) => {
    await editor.runAndChoose('Chronolens: Get the Large Model', 'from a folder');
    await editor.page.locator('.quick-input-widget', { hasText: 'The folder of lab/tiny' }).waitFor();
    await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: '..' }).waitFor();
    await editor.page.locator('.quick-input-box input').fill(`${folder}/`);
    await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'inner' }).waitFor();
    await editor.page.getByRole('button', { name: 'OK' }).click();
  };
  const wrong = scratch();
  // The dialog lists this once it has arrived.
  for (const folder of [wrong, encoder]) mkdirSync(join(folder, 'inner'));

  await getFrom(wrong);
  await expect.poll(editor.notifications).toContain('Cannot use tokenizer.json of lab/tiny: it does not exist');
  expect(await editor.status('model')).toBe('starter · CPU');
  await getFrom(encoder);
  await expect.poll(editor.notifications).toContain('large is now the active model.');
  await expect.poll(() => editor.status('model')).toBe('large · CPU');
  await expect.poll(() => editor.status('learning')).toBe('100');

  await editor.runAndChoose('Chronolens: Manage Models', 'large (active)');
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Go back to the starter' }).waitFor();
  await editor.choose('Go back to the starter');
  await expect.poll(() => editor.status('model')).toBe('starter · CPU');
});
