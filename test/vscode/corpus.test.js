import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test } from 'vitest';
import { GOLD, makeTask, put, scratch } from '../support/files';
import { ArcView } from './arcView';
import { Editor } from './editor';

const NOTE = 'A {scan|B #s in:d} in {May|DATE #d} showed no {mass|B neg in:s}. A second scan is planned.';
const file = (name) => `Temporal-Relation${name}`;

let editor;
afterAll(() => editor?.close());
afterEach(({ task }) => editor?.record({ task }));

const rows = () => editor.texts('[id="workbench.view.extension.chronolens"] .monaco-list-row');
const choices = () => editor.texts('.quick-input-list .monaco-list-row');
const shoot = (name) => editor.page.screenshot({ path: join('.cache', `corpus-${name}.png`) });

test('the list follows colleagues without file events, keeps my state, and a search leads to gold', async () => {
  const folder = scratch();
  const both = { [file('.bo.completed')]: NOTE, [file('.cy.completed')]: NOTE };
  makeTask(folder, 'note1', NOTE, { [GOLD]: NOTE });
  makeTask(folder, 'note2', NOTE, { [file('.bo.completed')]: NOTE });
  makeTask(folder, 'note3', NOTE, { ...both, [file('-Adjudication.jo.inprogress')]: NOTE });
  const path = makeTask(folder, 'note10', NOTE, { [file('.bo.inprogress')]: NOTE });
  editor = await Editor.open(folder, { 'chronolens.annotator': 'ann', 'files.watcherExclude': { '**': true } });
  const arcs = new ArcView(editor);
  await editor.page.locator('.activitybar [aria-label="Chronolens"]').first().click();
  const listing = (note10) => [
    'Not started2',
    'note2bo completed',
    `note10bo ${note10}`,
    'To adjudicate1',
    'note3jo is adjudicating · bo, cy completed',
    'Gold1',
  ];
  await expect.poll(rows).toEqual(listing('in progress'));

  await editor.page.getByRole('treeitem', { name: /note2/ }).click();
  await arcs.ready();
  await editor.run('Chronolens: Show Annotations Of');
  await arcs.frame.getByText('Whose annotations?').waitFor();
  await arcs.frame.getByText('read-only').click();
  await expect.poll(() => editor.status('progress')).toBe('Completed · bo');
  renameSync(`${path}.${file('.bo.inprogress')}.xml`, `${path}.${file('.bo.completed')}.xml`);
  await expect.poll(rows).toEqual(listing('completed'));
  await shoot('state');

  await editor.press('1', 'Shift+H');
  await expect
    .poll(choices)
    .toEqual([
      expect.stringMatching(/^EVENT · BEFOREgold, note1 · May contains scan; scan contains mass.*A ‹scan› in May/),
      expect.stringMatching(/^left unmarkedgold, note1.*A second ‹scan› is planned/),
    ]);
  await shoot('search');
  await editor.choose('unmarked');
  await editor.page.locator('.tab.active', { hasText: 'note1 (review)' }).waitFor();
  await expect.poll(() => editor.status('progress')).toMatch(/gold$/);
  await shoot('use');

  await editor.openFile('note10');
  await editor.press(
    'Control+Home',
    'Control+ArrowRight',
    'Control+ArrowRight',
    'Control+ArrowRight',
    'Control+ArrowRight',
  );
  await editor.run('Chronolens: How Was This Labelled?');
  await expect.poll(choices).toEqual([expect.stringMatching(/^TIMEX3 · DATEgold, note1/)]);
  await editor.press('Escape');

  put(join(folder, 'chronolens.json'), '{ "doubleShare": "half" }');
  await editor.runAndChoose('Chronolens: Group the Corpus By', 'Person');
  await expect.poll(rows).toEqual(expect.arrayContaining(['jo1 waiting', 'Waiting for a second annotator2']));
  await editor.page.locator('.sidebar .message', { hasText: 'doubleShare' }).waitFor();
  await shoot('person');
});
