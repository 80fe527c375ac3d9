import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { assess } from '../../server/model/training/assess';
import { loadCard } from '../../server/model/training/card';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { put, scratch } from '../support/files';
import { Editor } from './editor';

let editor;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

// This project holds that a drug which the patient "is maintained on" is BEFORE/OVERLAP. The starter says OVERLAP.
const CORRECTED = {
  first: ['He', 'warfarin'],
  second: ['She', 'metformin'],
  third: ['The patient', 'lithium'],
  fourth: ['He', 'insulin'],
};

test('a mistake corrected in several notes is mended in another by retraining, and returns with a roll back', async () => {
  const folder = scratch();
  const write = (name, who, drug) => put(join(folder, name, name), `${who} is maintained on ${drug}.\n`);
  for (const [name, [who, drug]] of Object.entries(CORRECTED)) write(name, who, drug);
  write('unseen', 'She', 'prednisone');
  editor = await Editor.open(folder, {
    'chronolens.annotator': 'ann',
    'chronolens.reviewView': 'text',
    'chronolens.liveLearning': false,
  });

  for (const [name, [, drug]] of Object.entries(CORRECTED)) {
    await editor.openFile(name);
    await expect.poll(editor.screen).toContain(`${drug} overlap?`);
    await editor.key('Alt+r', /Suggested/);
    await editor.key('2', `EVENT · ${drug}`);
    await editor.key('Shift+B', `Confirmed: EVENT · ${drug} · BEFORE/OVERLAP`);
    await editor.press('Enter');
    await expect.poll(() => editor.status('progress')).toContain('1/1');
  }

  await editor.openFile('unseen');
  await expect.poll(editor.screen).toContain('prednisone overlap?');
  await editor.run('Chronolens: Retrain from Corrections');
  await expect.poll(editor.notifications, { timeout: 60_000 }).toMatch(/Retraining: /);
  await editor.reload();
  await expect.poll(editor.notifications, { timeout: 60_000 }).toMatch(/retraining stopped when this window/);
  await editor.page.getByRole('button', { name: 'Retrain Again' }).click();
  await expect.poll(editor.notifications, { timeout: 60_000 }).toMatch(/Training, about .* left/);
  await editor.page.getByRole('button', { name: 'Cancel' }).waitFor();
  await expect
    .poll(editor.notifications, { timeout: 400_000 })
    .toMatch(/v1 is trained, but not active. It cannot be judged yet: .* it takes 1 more/);
  await editor.webview.locator('svg polyline').waitFor({ state: 'attached' });
  await editor.page.getByRole('button', { name: 'Keep starter' }).waitFor();
  await editor.page.getByRole('button', { name: 'Use v1' }).click();
  await expect.poll(editor.screen).toContain('prednisone before/overlap?');
  expect(await editor.status('model')).toBe('v1 · CPU');

  await editor.run('Chronolens: Roll Back the Model');
  await expect.poll(editor.screen).toContain('prednisone overlap?');
  expect(await editor.status('model')).toBe('starter · CPU');
  await expect.poll(editor.notifications).toContain('starter is now the active model.');

  await editor.close();
  editor = undefined;

  // A handful of corrections must not wreck what the starter knew.
  const { scores } = await assess(
    await loadModel(join(folder, '.chronolens', 'models', 'v1')),
    readStarterCorpus().test,
    'cpu',
  );
  for (const [task, before] of Object.entries(loadCard(STARTER_MODEL).scores['synthetic test']))
    expect(scores[task], task).toBeGreaterThan(before - 0.03);
}, 480_000);
