import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { entityKey, linkKey, resolveLinks } from '../../server/core/annotation/annotations';
import { valueWords } from '../../server/core/editing/wording';
import { makeTask, put, readAnnotations, sayEntities, sayLinks, scratch } from '../support/files';
import { ArcView } from './arcView';
import { Editor } from './editor';

const folder = scratch();
const NOTE = 'On March 3, 2014, a colonoscopy showed a polyp. She has nausea. The leaflet is on diabetes.\n';
const ODD = 'The {stay|B #a in:b} of דוד כהן and the {<b>surgery</b>|B #b in:a} <img src=x onerror=alert(1)> $(bug).';
const FAMILY = `Date of service: {2022-09-14|DOCTIME}

His sister received {cisplatin|B in:a} on {April 6, 2010|DATE #a}. His donor had a {stroke|B in:b} in {2013|DATE #b}.
He had a {colectomy|B in:c} on {May 2, 2020|DATE #c}.`;
const paths = {
  family: makeTask(folder, 'family', FAMILY, { 'Temporal-Relation.ann.inprogress': FAMILY }),
  pointer: put(join(folder, 'pointer.txt'), NOTE),
  keyboard: put(join(folder, 'keyboard', 'keyboard'), NOTE),
  long: put(join(folder, 'long', 'long'), `Physical examination:\n${'She has no rash.\n'.repeat(30)}`),
  header: put(join(folder, 'header', 'header'), NOTE),
  crowded: makeTask(folder, 'crowded', ODD, { 'Temporal-Relation.ann.inprogress': ODD }),
  odd: makeTask(folder, 'odd', ODD, { 'Temporal-Relation.ann.inprogress': ODD }),
};

let editor, arcs;
beforeAll(async () => {
  editor = await Editor.open(folder);
});
beforeEach(() => void (arcs = new ArcView(editor)));
afterAll(() => editor?.close());
afterEach(async ({ task }) => {
  await editor.record({ task });
  await editor.run('View: Close All Editors');
});

async function review(name) {
  await editor.openFile(name);
  await expect.poll(() => editor.status('progress')).toMatch(/reviewed/);
  await editor.press('Alt+r');
  await arcs.ready();
}

/** Returns the file's annotations. */
async function expectSavedAsDrawn(path) {
  await arcs.button('Reopen').waitFor();
  const saved = readAnnotations(path);
  // The value of "March 3" says no more than its words.
  const DEFAULTS = ['N/A', 'POS', 'ACTUAL', 'UNDETERMINED', 'PATIENT', 'DATE', 'XXXX-03-03'];
  const wordsUnder = ({ properties }) =>
    Object.values(properties)
      .filter((value) => !DEFAULTS.includes(value))
      .map(valueWords)
      .join(' · ');
  expect(await arcs.keysOf('.box')).toEqual(saved.entities.map(entityKey).sort());
  expect(await arcs.keysOf('.arc')).toEqual(
    resolveLinks(saved)
      .map(({ ref }) => linkKey(ref))
      .sort(),
  );
  expect(await arcs.values()).toEqual(
    Object.fromEntries(saved.entities.filter(wordsUnder).map((entity) => [entityKey(entity), wordsUnder(entity)])),
  );
  return saved;
}

test('after installing, one click opens the example for review', async () => {
  await editor.page.getByRole('button', { name: 'Open the Example', exact: true }).click();
  await arcs.ready();
  expect(await arcs.keysOf('.arc')).not.toEqual([]);
  expect(await arcs.frame.locator('footer .key').count()).toBe(5);
});

test('a raw note is finished by pointer alone, and the XML is what was drawn', async () => {
  const { mouse } = editor.page;
  await editor.page.locator('.explorer-folders-view').getByText('pointer.txt').click();
  await editor.page.locator('.editor-actions').getByText('Annotate').click();
  await arcs.ready();
  expect(readdirSync(folder).filter((name) => name.startsWith('pointer'))).toEqual(['pointer.txt']);

  await mouse.click(...(await arcs.pointAt('showed')), { button: 'right' });
  const name = await arcs.frame.getByRole('textbox').inputValue();
  await arcs.button('OK').click();
  await expect.poll(() => arcs.keysOf('.box')).not.toContain('EVENT@32,38');
  const steps = [
    async () => arcs.drag(await arcs.pointAt('2014', 1.06), await arcs.pointAt('3')),
    async () => mouse.click(...(await arcs.pointAt('diabetes')), { button: 'right' }),
    async () => mouse.dblclick(...(await arcs.pointAt('leaflet'))),
    async () => arcs.drag(await arcs.pointAt('leaflet'), await arcs.pointAt('nausea')),
    async () => {
      await mouse.click(...(await arcs.pointAt('nausea', 0.5, 21)));
      await arcs.button('before/overlap').click();
    },
    async () => {
      await mouse.click(...(await arcs.pointAt('polyp', 0.5, -24)));
      await arcs.button('Reverse').click();
    },
    ...[0, 1, 2].map((sentence) => () => arcs.frame.locator(`.tick[data-sentence="${sentence}"]`).click()),
  ];
  for (const step of steps) {
    await arcs.settled();
    await step();
    await editor.page.waitForTimeout(300);
  }
  await arcs.button('Complete').click();

  const saved = await expectSavedAsDrawn(join(folder, `pointer.Temporal-Relation.${name}.completed.xml`));
  expect(sayLinks(saved, NOTE).sort()).toEqual([
    'March 3 CONTAINS polyp',
    'leaflet CONTAINS nausea',
    'polyp CONTAINS colonoscopy',
  ]);
  expect(await arcs.values()).toMatchObject({ 'EVENT@56,62': 'before/overlap' });

  await arcs.button(`By ${name}`).click();
  await arcs.frame.getByRole('textbox').fill('ann');
  await arcs.button('OK').click();
  await arcs.button('By ann').waitFor();
  await expect.poll(arcs.progress).toBe('0 of 3');
});

test('a raw note is finished by keyboard alone, at full speed, and the XML is what was drawn', async () => {
  await review('keyboard');
  await editor.press(
    'Shift+Period',
    'Shift+Period',
    '3',
    'x',
    'Enter',
    'Shift+B',
    'l',
    'Space',
    'c',
    'o',
    'l',
    'o',
    'Enter',
  );
  await editor.page.keyboard.type('colonoscopy before');
  await editor.press('Enter', 'x', 'Control+z', 'Enter', 'x', 'Enter', 'Shift+C');

  const saved = await expectSavedAsDrawn(`${paths.keyboard}.Temporal-Relation.ann.completed.xml`);
  expect(sayEntities(saved, NOTE).sort()).toEqual(['March 3', 'colonoscopy', 'nausea', 'polyp']);
  expect(sayLinks(saved, NOTE).sort()).toEqual([
    'March 3 CONTAINS colonoscopy',
    'colonoscopy BEFORE nausea',
    'colonoscopy CONTAINS polyp',
  ]);
  expect(readFileSync(paths.keyboard, 'utf8')).toBe(NOTE);

  await arcs.button('Reopen').click();
  await arcs.button('Complete').waitFor();
  await editor.press('Control+z');
  await expect.poll(arcs.progress).toBe('2 of 3');
  await editor.press('Alt+r');
  await expect.poll(editor.lenses).toContain('March 3 contains colonoscopy (confirmed)');
});

test('accepting moves no line, a container off screen is named, and a reload keeps the place, the timeline and Undo', async () => {
  await review('long');
  const before = await arcs.pointAt('rash');
  await editor.press('Enter', 'Enter');
  await expect.poll(arcs.progress).toBe('2 of 31');
  expect(await arcs.pointAt('rash')).toEqual(before);

  await editor.press(...Array(14).fill('Enter'), 'i', 'Space', 'e', 'x', 'Enter', 'w');
  await arcs.besideTimeline();
  await expect.poll(() => arcs.textOf('.rail-ends.top')).toBe('↑ examination');
  const focus = await arcs.keysOf('.box.focus');

  await editor.reload();
  await editor.page.locator('.tab', { hasText: 'Timeline: long' }).waitFor();
  await (await arcs.besideTimeline()).getByText('examination').waitFor();
  await expect.poll(() => arcs.textOf('.rail-ends.top')).toBe('↑ examination');
  expect(await arcs.keysOf('.box.focus')).toEqual(focus);
  await arcs.button('↑ examination').click();
  await expect.poll(() => arcs.textOf('.status')).toMatch(/^examination/);
  for (let i = 0; i < 2; i++) await arcs.button('Undo').click();
  await expect.poll(arcs.progress).toBe('15 of 31');
});

test('blind mode and the pass are changed in the header', async () => {
  await review('header');
  await arcs.frame.getByText('Blind', { exact: true }).click();
  await expect.poll(() => arcs.keysOf('.box')).toEqual([]);
  await arcs.frame.getByRole('combobox').selectOption('Temporal-Entity');
  await arcs.frame.getByText('Blind', { exact: true }).click();
  await expect.poll(() => arcs.keysOf('.box')).toContain('EVENT@56,62');
  expect(await arcs.keysOf('.arc')).toEqual([]);
  await editor.page.mouse.click(...(await arcs.pointAt('nausea')));
  await editor.press('a');
  await expect.poll(() => existsSync(`${paths.header}.Temporal-Entity.ann.inprogress.xml`)).toBe(true);
  expect(readFileSync(editor.settingsPath, 'utf8')).toBe('{}');
  await arcs.frame.getByRole('combobox').selectOption('Temporal-Relation');
  await expect.poll(() => arcs.keysOf('.arc')).not.toEqual([]);
});

test('the header keeps to one line at 1280 px, beside the side bar, with a problem and a comment', async () => {
  await review('crowded');
  await editor.press('Shift+Q');
  await arcs.frame.getByRole('textbox').fill('Which contains which?');
  await editor.press('Enter');
  await arcs.button('1 comment').waitFor();
  const boxes = await arcs.frame
    .locator('header > *')
    .evaluateAll((parts) => parts.map((part) => ({ ...part.getBoundingClientRect().toJSON(), limit: innerWidth })));
  expect(boxes.filter(({ top, right, limit }) => top > boxes[0].bottom || right > limit)).toEqual([]);
});

test('a key or the menu gives an event to someone else, and the timeline says so', async () => {
  const { mouse } = editor.page;
  const under = async (word) => {
    const start = readFileSync(paths.family, 'utf8').indexOf(word);
    return (await arcs.values())[`EVENT@${start},${start + word.length}`];
  };
  await review('family');
  await mouse.click(...(await arcs.pointAt('cisplatin')));
  await editor.press('Shift+F');
  await expect.poll(() => under('cisplatin')).toBe('before · family');
  await mouse.click(...(await arcs.pointAt('stroke', 0.5, 21)));
  await arcs.button('someone else').click();
  await expect.poll(() => under('stroke')).toBe('before · someone else');
  await arcs.settled();
  const { entities } = readAnnotations(`${paths.family}.Temporal-Relation.ann.inprogress.xml`);
  expect(entities.flatMap(({ properties }) => properties.Experiencer ?? [])).toEqual(['FAMILY', 'OTHER']);

  await editor.press('w');
  const timeline = await arcs.besideTimeline();
  const doubtsOf = (hasText) => timeline.locator('button.event', { hasText }).locator('.doubt').allTextContents();
  await expect
    .poll(() => Promise.all(['cisplatin', 'stroke', 'colectomy'].map(doubtsOf)))
    .toEqual([['family'], ['someone else'], []]);
});

test("a note's words stay words, and a problem is shown on its arcs and fixed there", async () => {
  await review('odd');
  expect(await arcs.textOf('text.word, text.time')).toContain('< img src = x onerror = alert ( 1 ) >');
  await arcs.button('⚠ 1 problem').click();
  await expect.poll(() => arcs.textOf('.remarks')).toMatch(/CONTAINS cycle: .*<b>surgery<\/b>/);
  expect([(await arcs.keysOf('.arc.problem')).length, await arcs.frame.locator('img').count()]).toEqual([2, 0]);
  await editor.press('Control+Period', '1');
  await expect.poll(() => arcs.keysOf('.arc.problem')).toEqual([]);
});
