// The note's own editor: its menu and keys, and notes whose text, name or encoding is not what it was.
import { readFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { parseMarkup } from '../../server/core/annotation/markup';
import { makeTask, put, readAnnotations, sayEntities, scratch } from '../support/files';
import { keyboard, openNote, scriptedModel } from '../support/notes';
import { Editor } from './editor';

const LINES = [
  'On {May 3|DATE #d} Ana Muñoz came to the clinic, and had a {biopsy|B in:d} of the skin.',
  'Yesterday the {fever|B} was at 39° for most of the day, and then it went.',
];
const NOTE = `${LINES.join('\n')}\n`;
const { text: TEXT } = parseMarkup(NOTE);
const WORDS = ['May 3', 'biopsy', 'fever'];
const folder = scratch();
const saved = (path, text = TEXT) => sayEntities(readAnnotations(`${path}.Temporal-Relation.ann.inprogress.xml`), text);

async function annotated(name, encoding = 'utf-8') {
  const path = put(makeTask(folder, name, NOTE), Buffer.from(TEXT, encoding === 'utf-8' ? 'utf8' : 'latin1'));
  await keyboard(await openNote(path, scriptedModel(NOTE), { encoding }))('enter', 'enter');
  return path;
}

let editor;
const paths = {};
beforeAll(async () => {
  for (const name of ['aimed', 'writeable', 'before']) paths[name] = await annotated(name);
  paths.latin = await annotated('latin', 'windows-1252');
  renameSync(paths.before, (paths.after = join(dirname(paths.before), 'after.txt')));
  put(join(folder, 'wide', 'wide'), Buffer.from(`\uFEFF${TEXT}`, 'utf16le'));
  put(join(folder, 'bare', 'bare'), Buffer.from(TEXT, 'utf16le'));
  editor = await Editor.open(folder, { 'chronolens.annotator': 'ann', 'workbench.colorTheme': 'Default Light Modern' });
});
afterAll(() => editor?.close());
afterEach(async ({ task }) => {
  await editor.record({ task });
  await editor.press('Escape');
  await editor.run('View: Close All Editors');
  await editor.run('Notifications: Clear All Notifications');
});

const picture = (name) => editor.page.screenshot({ path: join('.cache', `plain-${name}.png`) });
const statusBar = () => editor.texts('[id="workbench.parts.statusbar"]').then(String);
const button = (name) => editor.page.locator('.notifications-toasts .monaco-button', { hasText: name });

async function openMenu(word) {
  await editor.hover(word);
  await editor.page.mouse.down({ button: 'right' });
  await editor.page.mouse.up({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Reject or Delete' }).waitFor();
}

/** A menu ignores clicks for a moment after it opens. */
async function fromMenu(word, entry) {
  await openMenu(word);
  await editor.page.getByRole('menuitem', { name: entry }).first().click({ delay: 200 });
}

test.each(['wide', 'bare'])('the UTF-16 note “%s” opens without an error', async (name) => {
  await editor.openFile(name);
  await expect.poll(editor.screen).toMatch(/Muñoz.*biopsy before\?/);
  expect(await editor.notifications()).not.toMatch(/Cannot read|encoding/i);
});

test('the menu acts on the word that was clicked and on no other, and undoes', async () => {
  await editor.openFile('aimed');
  await expect.poll(editor.screen).toContain('biopsy before in May 3');
  await expect.poll(editor.lenses).toEqual(['May 3 contains biopsy (confirmed)']);
  for (const entry of ['Accept', 'Reject or Delete']) {
    await fromMenu('clinic', entry);
    await expect.poll(editor.notifications).toMatch(/Move to a marked word/);
    await picture('unmarked');
    await editor.run('Notifications: Clear All Notifications');
  }
  expect(saved(paths.aimed)).toEqual(WORDS);

  await fromMenu('biopsy', 'Reject or Delete');
  await expect.poll(statusBar).toMatch(/Deleted.*U undoes it/);
  // The caret has not moved, and its word is marked no more.
  await editor.press('x');
  await expect.poll(editor.notifications).toMatch(/Move to a marked word/);
  expect(saved(paths.aimed)).toEqual(['May 3', 'fever']);
  await openMenu('clinic');
  await picture('menu');
  await editor.page.getByRole('menuitem', { name: 'Undo' }).click({ delay: 200 });
  await expect.poll(editor.screen).toContain('biopsy before in May 3');

  const tooltip = () =>
    editor
      .hover('in\u00A0May')
      .then(() => editor.page.waitForTimeout(1500))
      .then(() => editor.texts('.monaco-hover').then(String));
  await expect.poll(tooltip).toMatch(/Ctrl\+click.* to go to this link/);
  await picture('tooltip');
});

test("the menu's letters, U and Ctrl+Z act on the annotations, and are not typed into a note that was made writeable", async () => {
  await editor.openFile('writeable');
  await expect.poll(editor.screen).toContain('fever before');
  await editor.run('File: Set Active Editor Writeable in Session');
  await editor.hover('fever');
  await editor.page.mouse.down();
  await editor.page.mouse.up();
  for (const undo of ['u', 'Control+z']) {
    await editor.press('x');
    await expect.poll(() => saved(paths.writeable)).toEqual(['May 3', 'biopsy']);
    await editor.press(undo);
    await expect.poll(() => saved(paths.writeable)).toEqual(WORDS);
  }
  await editor.press('Control+s');
  await expect.poll(editor.screen).toContain('Yesterday the fever before was');
  expect(readFileSync(paths.writeable, 'utf8')).toBe(TEXT);
});

test('a Windows-1252 note reopens as such, and is resumed on its changed text without being written', async () => {
  await editor.openFile('latin');
  await expect.poll(editor.screen).toMatch(/Muñoz.*biopsy before in May 3.*39°/);
  expect(await editor.texts('[id="status.editor.encoding"]')).toEqual(['Windows 1252']);

  const text = `This heading was put in by the records office.\n${TEXT}`.replaceAll('\n', '\r\n');
  put(paths.latin, Buffer.from(text, 'latin1'));
  await expect.poll(editor.notifications).toMatch(/has changed since it was annotated, in or near line 1\./);
  await expect.poll(editor.screen).toMatch(/heading.*Muñoz.*biopsy before in May 3.*fever before/);
  await picture('changed');
  await button('Resume on Changed Text').click();
  await expect.poll(() => editor.status('progress')).toMatch(/reviewed/);
  expect([saved(paths.latin, text), readFileSync(paths.latin, 'latin1')]).toEqual([WORDS, text]);
});

test('a renamed note is offered its old work', async () => {
  await editor.openFile('after.txt');
  await editor.run('Chronolens: Annotate This Note');
  await button('Bring the Work Over').click();
  await expect.poll(editor.screen).toContain('biopsy before in May 3');
  expect(saved(paths.after.replace(/\.txt$/, ''))).toEqual(WORDS);
});

test("the colours of lenses and hints stay the theme's own", async () => {
  const colours = await editor.page
    .locator('.monaco-workbench')
    .evaluate((node) =>
      ['editorCodeLens', 'editorInlayHint'].map((name) =>
        getComputedStyle(node).getPropertyValue(`--vscode-${name}-foreground`).trim(),
      ),
    );
  expect(colours).toEqual(['#919191', '#969696']);
});
