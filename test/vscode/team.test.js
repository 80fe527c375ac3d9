// Two editors, each with its own settings and storage, on one folder.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { parseMarkup } from '../../server/core/annotation/markup';
import { cli, makeTask, readAnnotations, sayEntities, scratch } from '../support/files';
import { ArcView } from './arcView';
import { Editor } from './editor';

const NOTE = 'She has pain and fever with a rash.';
const folder = scratch();
const fileOf = (parts) => join(folder, 'note', `note.Temporal-Relation${parts}.xml`);
const people = [];
let first;
let second;
afterAll(() => Promise.all(people.map(({ editor }) => editor.close())));
afterEach(({ task }) =>
  Promise.all(people.map(({ editor }, i) => editor.record({ task: { ...task, name: `${i} ${task.name}` } }))),
);

async function sitDown(annotator, settings) {
  const editor = await Editor.open(folder, { 'chronolens.annotator': annotator, ...settings });
  const arcs = new ArcView(editor);
  const person = {
    editor,
    arcs,
    blind: () => arcs.frame.getByLabel('Blind'),
    async mark(word, key) {
      await editor.page.mouse.click(...(await arcs.pointAt(word)));
      await editor.press(key);
      await arcs.frame.locator('.saving').waitFor({ state: 'detached' });
    },
    async type(text) {
      await arcs.frame.getByRole('textbox').fill(text);
      await editor.press('Enter');
    },
    async become(name) {
      await arcs.frame.locator('.who').click();
      await person.type(name);
      await arcs.button(`By ${name}`).waitFor();
    },
    async complete() {
      await arcs.frame.locator('.tick[data-sentence="0"]').click();
      await expect.poll(arcs.progress).toBe('1 of 1');
      await arcs.button('Complete').click();
    },
    photograph: (name) => editor.page.screenshot({ path: join('.cache', `team-${name}.png`) }),
  };
  people.push(person);
  await editor.run('Chronolens: Next Note');
  await arcs.button(`By ${annotator}`).waitFor();
  return person;
}

test("one person's Blind box changes nothing for the other, and only who never saw suggestions is blind", async () => {
  makeTask(folder, 'note', NOTE);
  first = await sitDown('ann', { 'chronolens.blind': true });
  second = await sitDown('bob', { 'chronolens.blind': true });
  await second.blind().uncheck();
  await second.arcs.ready();
  await second.blind().check();
  await expect.poll(() => second.arcs.textOf('.notice.news')).toContain('does not count as blind');
  await second.blind().uncheck();
  await second.arcs.ready();
  expect([await first.blind().isChecked(), await first.arcs.values()]).toEqual([true, {}]);
  expect(readFileSync(first.editor.settingsPath, 'utf8')).toBe('{}');
  await second.blind().check();
  await expect.poll(second.arcs.values.bind(second.arcs)).toEqual({});
  await second.mark('pain', 'o');
  await second.complete();
  await expect.poll(() => existsSync(fileOf('.bob.completed'))).toBe(true);
});

test('a lead answers a question, and the asker, who is blind, is told and sees it there', async () => {
  await first.mark('pain', 'o');
  await first.editor.press('Shift+Q');
  await first.type('Is fever one too?');
  await first.arcs.frame.locator('.asked').waitFor();

  await second.become('lead');
  await second.blind().uncheck();
  await second.editor.runAndChoose('Chronolens: Show Questions and Comments', 'Is fever one too?');
  await second.arcs.button('Answer…').click();
  await second.type('Only if it was measured.');
  await expect.poll(first.editor.notifications).toContain('lead has answered your question on note.');
  await expect
    .poll(() => first.arcs.textOf('.remark'))
    .toMatch(/Is fever one too\?lead answers: Only if it was measured\./);
  await first.photograph('answer');
  expect(existsSync(fileOf('.lead.inprogress'))).toBe(false);

  await first.editor.run('Notifications: Clear All Notifications');
  await first.complete();
  await expect.poll(() => existsSync(fileOf('.ann.completed'))).toBe(true);
  const blindOf = (name) =>
    /"blind":(\w+)/.exec(readFileSync(join(folder, 'note', `note.${name}.decisions.jsonl`), 'utf8'))[1];
  expect(['ann', 'bob'].map(blindOf)).toEqual(['true', 'false']);
});

test('a third annotator is warned, and the adjudicator sees their work before there is gold', async () => {
  await first.become('cy');
  await expect.poll(() => first.arcs.textOf('.notice.news')).toContain('needs two annotators, and has ann and bob');
  await first.mark('pain', 'o');
  await first.mark('rash', 'o');
  await first.complete();
  await first.arcs.frame.getByText('Complete it anyway').click();
  await expect.poll(() => existsSync(fileOf('.cy.completed'))).toBe(true);

  await second.editor.run('Chronolens: Adjudicate');
  await expect.poll(second.arcs.progress).toMatch(/cy after ann and bob.*1 disagreement/);
  await second.photograph('adjudication');
  expect(existsSync(fileOf('.gold.completed'))).toBe(false);
  await second.editor.press('n', 'Shift+Z', 'Shift+C');
  await expect.poll(second.arcs.progress).toContain('Gold from ann, bob and cy');
  expect(sayEntities(readAnnotations(fileOf('.gold.completed')), parseMarkup(NOTE).text)).toEqual(['pain', 'rash']);
  expect(JSON.parse(cli('status', folder, '--json').stdout).passes).toMatchObject([{ gold: 1 }]);
});
