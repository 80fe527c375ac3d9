import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readDecisions } from '../../server/project/work/decisionsFile';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { makeTask, put, readAnnotations, sayEntities, sayLinks, scratch } from '../support/files';
import { Editor } from './editor';
import { chooseExport } from './setUp';

const folder = scratch();
const RAW =
  '\uFEFFHistory 😀\r\n\r\nOn March 3, 2014, she had a colonoscopy.\r\n\r\nOn June 5, 2015, she had a biopsy. She denies fever.\r\n';
const KEYS = 'On March 3, 2014, a colonoscopy showed a polyp. She has nausea. The weather is cold.\n';
const PARAGRAPH = readStarterCorpus()
  .test.map(({ text }) => text)
  .join(' ')
  .replace(/\[[^\]]*\]/g, '')
  .replace(/\s+/g, ' ')
  .trim();
const CYCLE = 'The {stay|B #a in:b} and the {surgery|B #b in:a} $(bug) <b>x</b>.';
const paths = {
  raw: put(join(folder, 'raw', 'raw'), RAW),
  keys: put(join(folder, 'keys', 'keys'), KEYS),
  paragraph: put(join(folder, 'paragraph', 'paragraph'), PARAGRAPH.slice(0, 2000)),
  paragraphs: put(
    join(folder, 'several', 'several'),
    [0, 1, 2, 3].map((i) => PARAGRAPH.slice(400 * i, 400 * (i + 1))).join('\n'),
  ),
  huge: put(join(folder, 'huge', 'huge'), PARAGRAPH.slice(0, 26_000)),
  cycle: makeTask(folder, 'cycle', CYCLE, { 'Temporal-Relation.ann.inprogress': CYCLE }),
  damaged: put(join(folder, 'damaged', 'damaged'), KEYS),
  latin: put(join(folder, 'latin', 'latin'), Buffer.from(`\x93Ren\xE9e\x94\n\n${KEYS}`, 'latin1')),
  accents: put(join(folder, 'accents', 'accents'), Buffer.from(`\x93Zo\xEB\x94\n\n${KEYS}`, 'latin1')),
  untouched: put(join(folder, 'untouched', 'untouched'), KEYS),
  quick: put(join(folder, 'quick', 'quick'), 'She had a scan, a rash, a cyst and a scar. She has nausea.\n'),
  other: put(join(folder, 'other.txt'), KEYS),
};
put(`${paths.damaged}.Temporal-Relation.ann.inprogress.xml`, '<data>\n<annotations>');

let editor;
beforeAll(async () => void (editor = await Editor.open(folder, { 'chronolens.reviewView': 'text' })));
afterAll(() => editor?.close());
afterEach(async ({ task }) => {
  await editor.record({ task });
  await editor.press('Escape');
  await editor.run('View: Close All Editors');
  await editor.run('Notifications: Clear All Notifications');
});

test("the example's export is offered in a folder that a person can find", async () => {
  await editor.run('Chronolens: Open the Example Note');
  await expect.poll(editor.lenses).toContain('✓');
  await chooseExport(editor, 'This note as Anafora');
  await editor.page.locator('.quick-input-widget', { hasText: 'The folder to write' }).waitFor();
  expect(await editor.page.locator('.quick-input-box input').inputValue()).toBe(join(homedir(), 'chronolens-export'));
});

test('accept one link and reject another, reload, and export only what was confirmed', async () => {
  const bytes = readFileSync(paths.raw);
  await editor.openFile('raw');
  await expect
    .poll(editor.lenses)
    .toEqual([
      expect.stringMatching(/^March 3, 2014 contains colonoscopy \d+%$/),
      '✓',
      '✗',
      expect.stringMatching(/^June 5, 2015 contains biopsy \d+%$/),
      '✓',
      '✗',
    ]);
  await expect.poll(editor.screen).toMatch(/colonoscopy before\?.*fever overlap\? negated\?/);
  expect(await editor.status('model')).toBe('starter · CPU');
  expect(readdirSync(join(folder, 'raw'))).toEqual(['raw']);

  await editor.lensButton('colonoscopy', '✓').click();
  await editor.answer('Your annotator name', 'a.b');
  await editor.answer('no dots', 'ann');
  await expect.poll(editor.lenses).toContain('March 3, 2014 contains colonoscopy (confirmed)');
  await editor.lensButton('biopsy', '✗').click();
  await expect.poll(editor.lenses).toHaveLength(1);

  await editor.reload();
  await expect.poll(editor.screen).toMatch(/colonoscopy before\? in March 3, 2014.*biopsy before\?/);
  await expect.poll(editor.lenses).toEqual(['March 3, 2014 contains colonoscopy (confirmed)']);

  const out = scratch();
  await chooseExport(editor, 'This note as Anafora');
  await editor.answer('The folder to write', out);
  await expect.poll(editor.notifications).toMatch(/Exported 1 file/);
  const exported = readAnnotations(join(out, 'raw', 'raw.Temporal-Relation.ann.inprogress.xml'));
  expect(sayLinks(exported, RAW)).toEqual(['March 3, 2014 CONTAINS colonoscopy']);
  expect(sayEntities(exported, RAW)).toEqual(['March 3, 2014', 'colonoscopy']);
  expect(readFileSync(join(out, 'raw', 'raw'))).toEqual(bytes);

  // A hint confirms or changes its value, and a stray key cannot change the annotated note.
  await editor.hover('negated?');
  await editor.page.getByText('Execute Command').click();
  await editor.choose('DocTimeRel: AFTER');
  await expect.poll(editor.screen).toMatch(/fever after negated\?/);
  await editor.page.locator('.view-line', { hasText: 'History' }).click();
  await editor.press('z', 'Control+s');
  expect(await editor.screen()).not.toContain('z');
  expect(readFileSync(paths.raw)).toEqual(bytes);
});

test('a raw note becomes a completed file by keyboard alone', async () => {
  await editor.openFile('keys');
  await expect.poll(editor.lenses).toContain('✓');
  await editor.key('Alt+r', /Suggested: TIMEX3 · March 3, 2014/);
  await editor.key('Shift+Period', /Confirmed: TIMEX3 · March 3, ·/);
  await editor.key('Shift+Period', /Confirmed: TIMEX3 · March 3 ·/);
  await expect.poll(editor.screen).toMatch(/colonoscopy before\? in March 3\?/);
  await editor.key('Enter', /nausea/);
  await editor.key('x', /^$/);
  await editor.key('u', /Suggested: EVENT · nausea/);
  await editor.key('Shift+B', /Confirmed: EVENT · nausea · BEFORE\/OVERLAP$/);
  await editor.press('l');
  await editor.page
    .locator('.quick-input-list .monaco-list-row', { hasText: /\d› colonoscopy/ })
    .first()
    .waitFor();
  await editor.press(/(\d)› colonoscopy/.exec(String(await editor.texts('.quick-input-list .label-name')))[1]);
  await editor.page.locator('.quick-input-widget', { hasText: 'Link type' }).waitFor();
  await editor.choose('colonoscopy BEFORE nausea');
  await expect.poll(editor.screen).toContain('nausea before/overlap after colonoscopy');
  await editor.press('h');
  await editor.choose('Accept the Rest');
  await expect.poll(() => editor.status('progress')).toContain('2/3');
  await editor.press('Enter');
  await expect.poll(() => editor.status('progress')).toBe('3/3 reviewed · 0 to decide');
  await editor.press('Shift+C');
  await expect.poll(() => editor.status('progress')).toBe('Completed · ann');

  const completed = readAnnotations(`${paths.keys}.Temporal-Relation.ann.completed.xml`);
  expect(sayLinks(completed, KEYS)).toEqual([
    'March 3 CONTAINS colonoscopy',
    'colonoscopy CONTAINS polyp',
    'colonoscopy BEFORE nausea',
  ]);
  expect(completed.entities[sayEntities(completed, KEYS).indexOf('nausea')].properties.DocTimeRel).toBe(
    'BEFORE/OVERLAP',
  );
  expect(existsSync(`${paths.keys}.Temporal-Relation.ann.inprogress.xml`)).toBe(false);
  expect(readFileSync(paths.keys, 'utf8')).toBe(KEYS);
});

test('in the text view, I and a digit make the link, narrowing keeps the order, and the tab outlasts a reload', async () => {
  await editor.openFile('quick');
  await expect.poll(editor.screen).toContain('nausea overlap?');
  await editor.key('Alt+r', /scan/);
  await editor.key('Shift+J', /nausea/);
  await editor.press('i');
  const rows = () =>
    editor.texts('.quick-input-list .label-name').then((labels) => labels.map((label) => label.slice(3)));
  await expect.poll(rows).toHaveLength(4);
  const offered = await rows();
  await editor.page.keyboard.type('sca');
  await expect.poll(rows).toEqual(offered.filter((label) => label.startsWith('sca')));
  await editor.press('Escape');
  await editor.key('k', /scar/);
  await editor.key('j', /nausea/);
  await editor.press('i', '2');
  await expect.poll(editor.screen).toMatch(new RegExp(`nausea overlap\\? in ${offered[1]}(?!\\?)`));

  await editor.reload();
  await editor.page.locator('.tab.active', { hasText: 'quick (review)' }).waitFor();
  await expect.poll(editor.screen).toContain(`in ${offered[1]}`);
});

test('on a 2,000-character paragraph at 1280×720, every lens and hint is drawn whole', async () => {
  const clipped = () =>
    editor.page.evaluate(() => {
      const edge = document.querySelector('.editor-instance .scrollbar.vertical').getBoundingClientRect().left;
      const drawn = [...document.querySelectorAll('.codelens-decoration a, .view-line span[class*="dyn-rule"]')];
      return drawn
        .filter((node) => node.textContent.trim() && node.getBoundingClientRect().right > edge)
        .map((node) => node.textContent);
    });
  await editor.openFile('paragraph');
  await expect.poll(editor.lenses).toContainEqual(expect.stringMatching(/^\+\d+ more$/));
  await expect.poll(() => editor.hints().then(({ length }) => length)).toBeGreaterThan(40);
  expect(await clipped()).toEqual([]);
  // VS Code marks a hint that it cut with an ellipsis; ours end in their question mark.
  expect((await editor.hints()).filter((hint) => hint.endsWith('…'))).toEqual([]);

  await editor.page.locator('.codelens-decoration a', { hasText: 'more' }).click();
  await expect.poll(() => editor.status('focus')).toMatch(/^Suggested: .* \d+%$/);
  await expect.poll(() => editor.lenses().then(({ length }) => length)).toBeGreaterThan(9);
  expect(await clipped()).toEqual([]);
});

test('in a light theme, no lens is drawn over wrapped text, and hints have a contrast of 4.5', async () => {
  editor.configure({ 'workbench.colorTheme': 'Default Light Modern' });
  onTestFinished(() => editor.configure({ 'workbench.colorTheme': 'Default Dark Modern' }));
  await editor.page.locator('.monaco-workbench.vs').waitFor();
  await editor.openFile('several');
  await expect.poll(() => editor.hints().then(({ length }) => length)).toBeGreaterThan(30);
  await expect.poll(() => editor.page.locator('.codelens-decoration:has(a)').count()).toBeGreaterThan(1);
  await expect.poll(editor.overprinted).toEqual([]);
  expect(await editor.leastContrast('.view-line span[class*="dyn-rule"]')).toBeGreaterThanOrEqual(4.5);
});

test('hints reach the end of a note that is one enormous line', async () => {
  await editor.openFile('huge');
  await expect.poll(() => editor.hints().then(({ length }) => length)).toBeGreaterThan(40);
  await editor.press('Control+End');
  await expect.poll(async () => (await editor.screen()).slice(-300)).toMatch(/(before|overlap|after)\?/);
});

test('without a model the editor says why, and annotations, problems and quick fixes still work', async () => {
  editor.configure({ 'chronolens.model': join(folder, 'nowhere') });
  onTestFinished(() => editor.configure({ 'chronolens.model': '' }));
  await editor.openFile('cycle');
  await expect.poll(editor.notifications).toMatch(/No suggestions can be made.*config.json is missing.*nowhere/);
  await expect.poll(() => editor.status('model')).toBe('No model');
  await expect.poll(editor.lenses).toEqual(['surgery contains stay (confirmed)', 'stay contains surgery (confirmed)']);

  await editor.press('F8');
  await expect
    .poll(() => editor.texts('.marker-widget .message').then(String))
    .toMatch(/CONTAINS cycle: “surgery” CONTAINS “stay”; “stay” CONTAINS “surgery”/);
  await editor.press('Escape', 'Control+Period');
  await editor.choose('stay” CONTAINS', 'Delete “stay” CONTAINS “surgery”');
  await expect.poll(editor.lenses).toEqual(['surgery contains stay (confirmed)']);
  editor.configure({ 'chronolens.model': '' });
  await expect.poll(() => editor.status('model')).toBe('starter · CPU');
});

test('a damaged file is named, and another text file is left alone until asked for', async () => {
  await editor.openFile('damaged');
  await expect
    .poll(editor.notifications)
    .toMatch(/not well-formed XML: it ends at line 2.*damaged.Temporal-Relation.ann.inprogress.xml/);
  await editor.openFile('other.txt');
  await expect.poll(() => editor.texts('[id="status.editor.mode"]')).toEqual(['Plain Text']);
  await editor.run('Chronolens: Annotate This Note');
  await expect.poll(editor.lenses).toContain('✓');
});

test('a key is not typed into a note that has no annotation yet', async () => {
  await editor.openFile('untouched');
  await expect.poll(() => editor.texts('[id="status.editor.mode"]')).toEqual(['Clinical Note']);
  await editor.press('z', 'Control+s');
  await expect.poll(editor.screen).toContain('colonoscopy before?');
  expect([await editor.screen(), readFileSync(paths.untouched, 'utf8')]).toEqual([
    expect.not.stringContaining('z'),
    KEYS,
  ]);
});

test('a Windows-1252 note among UTF-8 ones is read as its editor reads it, and that is recorded', async () => {
  await editor.openFile('latin');
  await expect.poll(editor.notifications).toMatch(/it is not utf-8 text.*latin.*Reopen with Encoding/);
  await editor.run('Change File Encoding');
  await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'Windows 1252' }).waitFor();
  await editor.choose('Windows 1252');
  await expect.poll(editor.screen).toMatch(/“Renée.*colonoscopy before\?/);
  await editor.lensButton('colonoscopy', '✓').click();
  await expect.poll(editor.screen).toMatch(/“Renée.*colonoscopy before\? in March 3, 2014/);
  expect(readDecisions(`${paths.latin}.ann.decisions.jsonl`).encoding).toBe('windows-1252');

  await editor.openFile('raw');
  await expect.poll(editor.screen).toMatch(/😀.*colonoscopy before\? in March 3, 2014/);
});

test("the editor's encoding setting names it too, and leaves an annotated UTF-8 note sound", async () => {
  // The theme shows when the editor has read its settings.
  editor.configure({ 'files.encoding': 'windows1252', 'workbench.colorTheme': 'Default Light Modern' });
  await editor.page.locator('.monaco-workbench.vs').waitFor();
  await editor.openFile('accents');
  await expect.poll(editor.screen).toMatch(/“Zoë.*colonoscopy before\?/);
  await editor.openFile('raw');
  await expect.poll(() => editor.status('progress')).toMatch(/reviewed/);
});
