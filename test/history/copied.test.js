import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseMarkup } from '../../server/core/annotation/markup';
import { drawingOf } from '../../server/editor/review/drawing';
import { OpenNote } from '../../server/editor/session/openNote';
import { termsOf } from '../../server/project/files/termsFile';
import { earlierWorkOn } from '../../server/project/patient/earlierNotes';
import { Project } from '../../server/project/project';
import { parseSettings } from '../../server/project/settings';
import { makeTask, put, readAnnotations, sayLinks, scratch } from '../support/files';
import { keyboard, keyOf, scriptedModel, shown } from '../support/notes';

const OWN = 'Temporal-Relation.ann.completed';
const HISTORY =
  'She had a {biopsy|B #b in:d} on {March 4, 2019|DATE #d} at the county hospital. It showed an early {carcinoma|B in:b} of the left side.';

/** The later note is what the model would make of it. */
async function later(earlier, suggested, { file = OWN, settings, patient = '007' } = {}) {
  const folder = scratch();
  makeTask(folder, 'z', earlier, { [file]: earlier });
  const path = makeTask(folder, 'a', suggested);
  put(join(folder, 'notes.csv'), `note,patient,date\nz,${patient},2019-04-01\na,007,2019-08-01\n`);
  put(join(folder, 'terms.csv'), 'radiation therapy\n');
  const around = async (task, annotator) => ({
    earlier: await earlierWorkOn(Project.open([folder]), task, annotator),
    terms: termsOf(folder),
  });
  const note = new OpenNote(
    { path },
    parseSettings({ annotator: 'ann', ...settings }),
    scriptedModel(suggested),
    undefined,
    undefined,
    undefined,
    around,
  );
  await note.settled();
  return { note, path, folder, copies: () => drawingOf(note, 1).sentences.map(({ copy }) => copy) };
}

test("copied sentences arrive with the annotator's own labels, however they are wrapped, and one key accepts them", async () => {
  const wrong =
    'She had a biopsy on March 4, 2019 at the county {hospital|O}.  It showed an early {carcinoma|O}  of the left side.';
  const { note, path, copies } = await later(HISTORY, `New {pain|O}. ${wrong}`);
  expect(shown(note)).toEqual([
    '?pain O?',
    '?biopsy B?',
    '?March 4, 2019 2019-03-04?',
    '?March 4, 2019 ⊃ biopsy',
    '?carcinoma B?',
    '?biopsy ⊃ carcinoma',
  ]);
  expect(copies()).toEqual([undefined, 'same', 'same']);
  await keyboard(note)('shift+enter');
  expect(note.view.reviewed).toEqual([false, true, true]);
  expect(sayLinks(readAnnotations(`${path}.Temporal-Relation.ann.inprogress.xml`), note.context.text)).toHaveLength(2);
  note.undo();
  expect(note.view.reviewed).toEqual([false, false, false]);
});

test.each([
  [
    "a time that counts from the note's date",
    'changed',
    'She {started|B in:d} on it {last Thursday|DATE #d} without any trouble.',
  ],
  ['a plan whose date has passed', 'changed', 'We will get a {scan|A in:d} on {May 6, 2019|DATE #d} to be sure.'],
  ['a plan that is still to come', 'same', 'We will get a {scan|A in:d} on {May 6, 2020|DATE #d} to be sure.'],
])('a copy with %s counts as %s', async (_, expected, markup) => {
  const { note, copies } = await later(markup, parseMarkup(markup).text);
  expect(copies()).toEqual([expected]);
  await keyboard(note)('shift+enter');
  expect(note.view.reviewed).toEqual([expected === 'same']);
});

test("one person's labels are not carried for the next who takes the keyboard", async () => {
  const { note, copies } = await later(HISTORY, HISTORY);
  note.configure(parseSettings({ annotator: 'bob' }));
  await note.settled();
  expect(copies()).toEqual([undefined, undefined]);
});

test('a copy whose source was corrected since is renewed before it can be accepted', async () => {
  const { note, folder } = await later(HISTORY, HISTORY);
  makeTask(folder, 'z', HISTORY, { [OWN]: HISTORY.replace('{carcinoma|B', '{carcinoma|O') });
  await expect(keyboard(note)('shift+enter')).rejects.toThrow('an earlier note has changed');
  await note.settled();
  await keyboard(note)('shift+enter');
  expect(note.work.annotations.entities.at(-1).properties.DocTimeRel).toBe('OVERLAP');
});

test('a sentence whose container was not copied stays for a person', async () => {
  const { note, copies } = await later(HISTORY, 'She had a {scan|B}. It showed an early carcinoma of the left side.');
  expect([copies(), shown(note, 'links')]).toEqual([[undefined, 'changed'], []]);
});

test('an item of a list is no copy under another heading', async () => {
  const { note } = await later('Denies:\n{fever|O neg}\n{chills|O neg}', 'Reports:\n{fever|O}\n{chills|O}');
  expect(shown(note)).toEqual(['?fever O?', '?chills O?']);
});

test.each([
  ["a colleague's work", { file: 'Temporal-Relation.bob.completed' }],
  ['gold', { file: 'Temporal-Relation.gold.completed' }],
  ['work that was not reviewed', { file: 'Temporal-Relation.ann.inprogress' }],
  ["another patient's note", { patient: '008' }],
  ['anything, in blind mode', { settings: { blind: true } }],
])('nothing is carried from %s', async (_, options) => {
  const { note } = await later(HISTORY, parseMarkup(HISTORY).text, options);
  expect(shown(note)).toEqual([]);
});

test("a term that the model did not mark is offered as the terms', and does not come back once its words are rejected", async () => {
  const { note } = await later('None.', 'No radiation therapy. Then {radiation|A} therapy.');
  expect(note.view.entities.map(({ suggestedBy }) => suggestedBy)).toEqual(['terms', 'model']);
  note.edit({ op: 'reject', keys: [keyOf(note, 'radiation A')] });
  await note.settled();
  expect(shown(note)).toEqual(['?radiation therapy']);
});
