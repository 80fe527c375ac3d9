import { afterAll, afterEach, expect, test } from 'vitest';
import { treatments, TREATS } from '../support/treatments';
import { ArcView } from './arcView';
import { Editor } from './editor';

let editor;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

test("a project's own relation is drawn in a colleague's work, and what cannot be is counted", async () => {
  const { folder } = treatments({
    'ann.completed': { relations: [TREATS, 'Regimen Member=cream Member=pills'] },
    'bo.completed': {},
  });
  editor = await Editor.open(folder, { 'chronolens.annotator': 'lead' });
  const arcs = new ArcView(editor);
  await editor.press('Control+b');
  await editor.run('Chronolens: Show Disagreements');
  await editor.webview.locator('summary', { hasText: 'Treats Success that only ann made' }).click();
  await editor.webview.getByRole('button', { name: 'ann Treats (Success)' }).click();
  await arcs.besideTimeline();
  await expect.poll(() => arcs.textOf('.status')).toBe('Treats (Success): Treated rash, Treatment cream · confirmed');
  expect(await arcs.textOf('.sheet')).toMatch(/Treats \(Success\)/);
  expect(await arcs.textOf('.news')).toBe('1 relation cannot be drawn: 1 Regimen with its ends in one list.');
});
