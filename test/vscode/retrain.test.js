import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { assess } from '../../server/model/training/assess';
import { loadCard } from '../../server/model/training/card';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { GOLD, makeTask, put, scratch } from '../support/files';
import { Editor } from './editor';

let editor;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

const reportText = () =>
  editor.webview
    .locator('main')
    .textContent({ timeout: 1000 })
    .catch(() => '');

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
  await editor.page.getByRole('button', { name: 'Cancel' }).click();
  await expect.poll(editor.notifications).toContain('Retraining was cancelled. The active model and live learning are');
  await editor.run('Chronolens: Retrain from Corrections');
  await expect.poll(reportText, { timeout: 400_000 }).toMatch(/The active model is starter.*it takes 1 more labelled/);
  expect(await reportText()).toMatch(
    /DocTimeRel of “\w+”: was OVERLAP, now BEFORE\/OVERLAP.*first, fourth, second, third/,
  );
  await editor.webview.getByRole('button', { name: 'Use v1' }).click();
  await expect.poll(reportText).toContain('The active model is v1.');
  await expect.poll(editor.screen).toContain('prednisone before/overlap?');
  await editor.run('View: Focus First Editor Group');
  await expect.poll(() => editor.status('model')).toBe('v1 · CPU');

  await editor.run('Chronolens: Roll Back the Model');
  await expect.poll(editor.screen).toContain('prednisone overlap?');
  expect(await editor.status('model')).toBe('starter · CPU');
  await expect.poll(editor.notifications).toContain('starter is now the active model.');

  await editor.close();
  editor = undefined;

  // A handful of corrections must not wreck what the starter knew.
  const { scores } = await assess(
    await loadModel(join(folder, '.chronolens', 'models', 'v1')),
    readStarterCorpus('hospital').test,
    'cpu',
  );
  for (const [task, before] of Object.entries(loadCard(STARTER_MODEL).scores['hospital test']))
    expect(scores[task], task).toBeGreaterThan(before - 0.03);
}, 480_000);

test('a mistake that was mended in a note that the trial holds out is still gone with the new model', async () => {
  const folder = scratch();
  for (const [i, test] of ['biopsy', 'colonoscopy', 'mammogram', 'bronchoscopy'].entries()) {
    const markup = `She had a {${test}|B in:a} on {March ${i + 3}, 2014|DATE #a}. A {CT|B #b in:c} in {2012|DATE #c} {showed|B evid} a {mass|B in:b}.`;
    makeTask(folder, `gold${i}`, markup, { [GOLD]: markup });
  }
  put(
    join(folder, 'mended', 'mended'),
    'He denies nausea.\nShe denies cough.\nPatient denies headache.\nHe denies rash.\n',
  );
  put(join(folder, 'later', 'later'), 'She smokes, but she adamantly denies alcohol use.\n');
  editor = await Editor.open(folder, {
    'chronolens.annotator': 'ann',
    'chronolens.reviewView': 'text',
    'chronolens.liveLearning': false,
    'chronolens.retrain.settings': { epochs: 1 },
  });
  await editor.openFile('mended');
  await expect.poll(editor.screen).toContain('denies overlap');
  await editor.key('Alt+r', /Suggested: EVENT · denies/);
  for (let done = 1; done <= 4; done++) {
    await expect.poll(() => editor.status('focus')).toMatch(/Suggested: EVENT · denies/);
    await editor.key('x', /^(?!.*denies)/);
    await editor.press('Enter');
    await expect.poll(() => editor.status('progress')).toContain(`${done}/4`);
  }
  await editor.press('Shift+C');
  await expect.poll(() => editor.status('progress')).toBe('Completed · ann');
  await editor.openFile('later');
  await expect.poll(editor.screen).toContain('denies overlap');

  await editor.run('Chronolens: Retrain from Corrections');
  await expect.poll(reportText, { timeout: 200_000 }).toContain('In a trial on 5 notes that it had not learned from');
  expect(await reportText()).toMatch(/“denies”: was EVENT, now not marked.*5 corrected notes.*mended/);
  await editor.page.screenshot({ path: join('.cache', 'retraining.png') });
  // The trial of so short a run may go either way.
  if (!(await reportText()).includes('The active model is v1'))
    await editor.webview.getByRole('button', { name: 'Use v1' }).click();
  await expect.poll(() => editor.status('model')).toBe('v1 · CPU');
  await expect.poll(editor.screen).toMatch(/smokes overlap.*denies alcohol/);

  await editor.webview.getByRole('button', { name: 'Go Back to starter' }).click();
  await expect.poll(editor.screen).toContain('denies overlap');
});
