// Each scenario is what the model suggests, the keys that are pressed, and what is then shown.
import { expect, test } from 'vitest';
import { readAnnotations } from '../support/files';
import { keyboard, say, shown, suggesting } from '../support/notes';

const NOTE = 'On {May|DATE #d} 2 a {scan|B #s in:d} showed no {mass|B neg in:s}. She has {pain|O}.';
const START = ['?May', '?scan B?', '?May ⊃ scan', '?mass B? neg?', '?scan ⊃ mass', '?pain O?'];

test.each([
  ['nothing', [], START],
  ['accept a sentence', ['enter'], ['May', 'scan B', 'May ⊃ scan', 'mass B neg', 'scan ⊃ mass', '?pain O?']],
  [
    'accept a link, which confirms only the spans of its ends',
    ['3', 'j', 'y'],
    ['?May', 'scan B?', '?May ⊃ scan', 'mass B? neg?', 'scan ⊃ mass', '?pain O?'],
  ],
  [
    'reject a link, then accept the rest',
    ['j', 'j', 'x', 'enter'],
    ['May', 'scan B', 'mass B neg', 'scan ⊃ mass', '?pain O?'],
  ],
  ['reject an entity with its links', ['2', 'x'], ['?May', '?mass B? neg?', '?pain O?']],
  [
    'accept a container with what is nested in it',
    ['c'],
    ['May', 'scan B?', 'May ⊃ scan', 'mass B? neg?', 'scan ⊃ mass', '?pain O?'],
  ],
  [
    'set DocTimeRel',
    ['3', 'a', 'shift+j', 'shift+b'],
    [...START.slice(0, 3), 'mass A neg?', '?scan ⊃ mass', 'pain B/O'],
  ],
  [
    'give a DocTimeRel to the rest of the sentence',
    ['2', 'a', 'd'],
    ['?May', 'scan A', '?May ⊃ scan', 'mass A neg?', '?scan ⊃ mass', '?pain O?'],
  ],
  [
    'which leaves confirmed values alone',
    ['3', 'o', '2', 'a', 'd'],
    ['?May', 'scan A', '?May ⊃ scan', 'mass O neg?', '?scan ⊃ mass', '?pain O?'],
  ],
  [
    'set another property',
    ['3', 'p', '>POS', 'p', '>HEDGED'],
    [...START.slice(0, 3), 'mass B? hedged', '?scan ⊃ mass', '?pain O?'],
  ],
  [
    'resize, keeping the links',
    ['c', '.', ',', 'shift+,'],
    ['May 2', 'scan B?', 'May 2 ⊃ scan', 'mass B? neg?', 'scan ⊃ mass', '?pain O?'],
  ],
  [
    'mark an event and put it in a container',
    ['e', '>showed', 'b', 'i', '>May', 'g'],
    [
      'May',
      '?scan B?',
      '?May ⊃ scan',
      'showed B',
      'May ⊃ showed',
      'mass B? neg?',
      '?scan ⊃ mass',
      'May ⊃ mass',
      '?pain O?',
    ],
  ],
  [
    'replace a wrong container',
    ['3', 'j', 'i', '>May'],
    ['May', '?scan B?', '?May ⊃ scan', 'mass B? neg?', 'May ⊃ mass', '?pain O?'],
  ],
  ["reject a container's links", ['2', 'shift+x'], START.filter((label) => label !== '?scan ⊃ mass')],
  [
    'link across sentences',
    ['shift+j', 'l', '>scan', '>scan BEFORE pain'],
    ['?May', 'scan B?', ...START.slice(2, 5), 'pain O?', 'scan before pain'],
  ],
  [
    'add an ALINK',
    ['shift+j', 'l', '>scan', '>pain INITIATES'],
    ['?May', 'scan B?', ...START.slice(2, 5), 'pain O?', 'pain INITIATES scan'],
  ],
  [
    'reverse and retype a link',
    ['3', 'j', 'f', 'r', '>mass OVERLAP'],
    ['?May', 'scan B?', '?May ⊃ scan', 'mass B? neg?', 'mass overlaps scan', '?pain O?'],
  ],
  ['retype an entity', ['shift+j', 'r', '>TIMEX3', 'p', '>SET'], [...START.slice(0, 5), 'pain set']],
  ['delete, which does not bring the suggestion back', ['shift+j', 'y', 'x'], START.slice(0, 5)],
  [
    'a doubled X stops short of confirmed work',
    ['enter', 'k', 'x', 'x'],
    ['May', 'scan B', 'May ⊃ scan', 'mass B neg', '?pain O?'],
  ],
  [
    'a link across the document time is no longer suggested',
    ['2', 'b', '3', 'a'],
    ['?May', 'scan B', '?May ⊃ scan', 'mass A neg?', '?pain O?'],
  ],
  ['undo a bulk accept in one step', ['enter', 'u'], START],
  ['redo', ['shift+j', 'y', 'u', 'shift+u'], [...START.slice(0, 5), 'pain O']],
  ['dismiss a list', ['l', '>nothing like this'], START],
])('%s', async (_, keys, expected) => {
  const { note, reopen } = await suggesting(NOTE);
  await keyboard(note)(...keys);
  expect(shown(note)).toEqual(expected);
  expect(shown(await reopen())).toEqual(expected);
});

test('the focus follows the review, and an undo goes back to what it undid', async () => {
  const { note } = await suggesting(NOTE);
  const press = keyboard(note);
  const focus = async (...keys) => press(...keys).then(() => say(note, press.cursor.item));
  expect([await focus(), await focus('y'), await focus('enter'), await focus('u'), await focus('n', 'k')]).toEqual([
    '?May',
    '?scan B?',
    '?pain O?',
    '?scan B?',
    '?scan B?',
  ]);
});

test('the likeliest other end comes first, so a link takes three keys', async () => {
  const faint = { kind: 'TLINK', source: 'TIMEX3@3,6', type: 'BEFORE', target: 'EVENT@40,44', score: 0.2 };
  const { note } = await suggesting(NOTE, { moreLinks: [faint] });
  await keyboard(note)('shift+j', 'l', '>', '>');
  expect(shown(note, 'links')).toContain('May before pain');
});

test('a selection is marked without its white space, and several make a disjoint span', async () => {
  const { note, path } = await suggesting(NOTE);
  const press = keyboard(note);
  press.cursor.select([
    { start: 15, end: 23 },
    { start: 0, end: 2 },
  ]);
  await press('e');
  expect(readAnnotations(`${path}.Temporal-Relation.ann.inprogress.xml`).entities[0].span).toEqual([
    { start: 0, end: 2 },
    { start: 16, end: 22 },
  ]);
});

test('adding an entity reopens its sentence', async () => {
  const { note } = await suggesting(NOTE);
  await keyboard(note)('enter', 'enter', 'shift+k', 'e', '>showed');
  expect(note.view.reviewed).toEqual([false, true]);
});

test('completing asks first while anything is open, and then locks the note', async () => {
  const { note } = await suggesting(NOTE);
  const press = keyboard(note);
  await press('enter', 'shift+c', '>Keep working');
  expect(note.lock).toBeUndefined();
  await press('enter', 'shift+c');
  await expect(press('x')).rejects.toThrow('This note is completed');
});

test.each(['y', 'x', 'p', 'b'])('with the caret on an unmarked word, %s touches no other', async (key) => {
  const { note } = await suggesting('A {scan|B #s} showed no {mass|B in:s}.');
  const press = keyboard(note);
  const before = shown(note);
  press.cursor.select([{ start: 9, end: 9 }]);
  await expect(press(key)).rejects.toThrow(/Move to a marked word/);
  expect(shown(note)).toEqual(before);
  await press('j');
  expect(press.cursor.item.key).toBe('EVENT@17,21');
});
