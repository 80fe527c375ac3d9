// The arc view by keyboard, with keys sent faster than the server answers.
import { describe, expect, test } from 'vitest';
import { entityKey } from '../../server/core/annotation/annotations';
import { ACTIONS } from '../../server/protocol';
import { parseSettings } from '../../server/project/settings';
import { rowsOf } from '../../src/arcs/choosing';
import { BINDINGS, keysThatMatter } from '../../src/arcs/keymap';
import { keyOf } from '../../src/arcs/keys';
import { arcView } from '../support/arcs';
import { makeTask, scratch } from '../support/files';
import { openNote, scriptedModel, shown, suggesting } from '../support/notes';

const NOTE =
  'In {May|DATE #d} a chest {scan|B #s in:d} showed a {mass|B in:s}. She has {pain|O} and {fever|O}. The weather is cold.';
const confirmed = (note, kind) => shown(note, kind).filter((label) => !label.startsWith('?'));

async function open(markup = NOTE, options = {}) {
  const { note } = await suggesting(markup, options);
  return Object.assign(arcView(note), { note });
}

test('a span is fixed, and Enter and the next keys act on what was meant', async () => {
  const view = await open();
  const { note } = view;
  await view.type('2', ',', 'enter', 'x', 'b');
  expect(confirmed(note)).toEqual([
    'May',
    'chest scan B',
    'May ⊃ chest scan',
    'mass B',
    'chest scan ⊃ mass',
    'fever B',
  ]);
  expect([note.view.reviewed, view.focus]).toEqual([[true, false, false], 'fever']);
});

test('a suggestion that came after Enter was pressed stays undecided, and the next keys still go to the next sentence', async () => {
  const models = [scriptedModel(NOTE), scriptedModel(NOTE.replace('showed', '{showed|B in:s}'))];
  const model = { ...models[0], relate: (_, mentions) => models[Number(mentions.length > 5)].relate() };
  const note = await openNote(makeTask(scratch(), 'note', NOTE), model);
  const view = arcView(note);
  await view.type('2', 'right', 'e', 'enter', 'a');
  expect(shown(note)).toEqual(expect.arrayContaining(['?scan ⊃ showed', 'scan ⊃ mass', 'pain A']));
  expect(note.view.reviewed).toEqual([false, false, false]);
});

test('I and a digit make the link, the likeliest container having the first', async () => {
  const { note: first } = await suggesting(NOTE);
  const [may, , , pain] = first.view.entities.map(entityKey);
  const view = await open(NOTE, {
    moreLinks: [{ kind: 'TLINK', source: may, type: 'CONTAINS', target: pain, score: 0.2 }],
  });
  await view.type('down', 'i', '1', 'g');
  expect(confirmed(view.note, 'links')).toEqual(['May ⊃ pain', 'May ⊃ fever']);
});

test('every word on screen gets a label, and a label picks its word', async () => {
  const view = await open();
  await view.type('e');
  const { choices, labels } = view.state.choosing;
  expect([choices.length, new Set(labels.values()).size]).toEqual([13, 13]);
  await view.type(...labels.get(choices.findIndex(({ label }) => label === 'cold')));
  expect([confirmed(view.note), view.focus]).toEqual([['cold'], 'cold']);
});

test('narrowing a list keeps its order', async () => {
  const view = await open('A {zoo scan|B}, a {scan|B}, a {big scan|B}, a {cough|B} and a {mass|B}.');
  await view.type('5', 'i', ' ', 's', 'c');
  const { choosing } = view.state;
  expect(rowsOf(choosing).map((index) => choosing.choices[index].label)).toEqual(['big scan', 'scan', 'zoo scan']);
  await view.type('down', 'enter', 'p', 'n', 'e', 'g', 'enter');
  expect(confirmed(view.note)).toEqual(['scan B?', 'mass B? neg', 'scan ⊃ mass']);
});

test('a list is narrowed by position where the layout has no Latin letters', async () => {
  const view = await open();
  const greek = Object.entries({ KeyN: 'ν', KeyE: 'ε', KeyG: 'γ' }).map(([code, key]) => keyOf({ code, key }));
  await view.send({ key: '2' }, { key: 'p' }, ...greek, { key: 'enter' });
  expect(confirmed(view.note)).toEqual(['scan B? neg']);
});

test('one key puts the rest of the sentence, or of the paragraph, in the last container', async () => {
  const view = await open(
    '{Exam|O}: {rash|O}, {pallor|O} {today|DATE}, {edema|O #e} with {pitting|O in:e}. No {mass|O}.\n\nPlan: {rest|A}.',
  );
  await view.type('2', 'i', '1', 'shift+g');
  expect(confirmed(view.note, 'links')).toEqual(['Exam ⊃ rash', 'Exam ⊃ pallor', 'Exam ⊃ edema']);
  await view.type('u', '3', 'v');
  expect(confirmed(view.note, 'links')).toEqual(['Exam ⊃ rash', 'Exam ⊃ pallor', 'Exam ⊃ edema', 'Exam ⊃ mass']);
  await view.type('3', 'shift+i');
  expect(confirmed(view.note, 'links')).not.toContain('Exam ⊃ pallor');
});

test('in blind mode, B on a plain word marks it and sets its DocTimeRel, as one step', async () => {
  const view = await open(NOTE, { settings: { blind: true } });
  await view.type('right', 'right', 't', 'right', 'right', 'shift+right', 'b');
  expect(shown(view.note)).toEqual(['May', 'chest scan B']);
  await view.type('ctrl+z');
  expect(shown(view.note)).toEqual(['May']);
  await view.type('ctrl+shift+z');
  expect(shown(view.note)).toEqual(['May', 'chest scan B']);
});

test('part of a word, and two stretches, can be selected', async () => {
  const view = await open('For 3months, left and right arm.', { settings: { blind: true } });
  await view.type('right', 'right', 'alt+shift+right', 't', 'right', 'right', 'space', 'right', 'right', 'right', 'e');
  expect(shown(view.note)).toEqual(['months', 'left … arm']);
});

test('X on a plain word rejects nothing, and the keys after a refusal are dropped', async () => {
  const view = await open();
  await view.type('right', 'x', 'enter', 'enter');
  expect([view.state.complaint.message, view.state.message]).toEqual([
    'Move to a marked word first.',
    '2 keys that you typed after it did nothing.',
  ]);
  expect([confirmed(view.note), view.note.work.decisions.rejectedEntities]).toEqual([[], []]);
});

test('a doubled X spares a confirmed item until it is moved to', async () => {
  const view = await open();
  await view.type('down', '2', 'y', '1', 'x', 'x');
  expect(confirmed(view.note)).toEqual(['fever O']);
  await view.type('1', 'x');
  expect(confirmed(view.note)).toEqual([]);
});

test('an action on an item that is gone decides nothing, and says so', async () => {
  const view = await open();
  view.note.edit({ op: 'reject', keys: [view.state.place.key] });
  const { work } = view.note;
  await view.type('x');
  expect([view.note.work === work, view.state.complaint.message]).toEqual([
    true,
    'That is no longer there, so nothing was decided.',
  ]);
});

test('an action is drawn ahead as not yet saved, and taken back if it fails', async () => {
  const view = await open();
  const before = view.state;
  view.host.act = () => Promise.reject(new Error('The disk is full.'));
  view.controller.push({ key: 'enter' });
  expect([view.state.unsaved.length, view.state.drawing.sentences[0].state, view.focus]).toEqual([
    5,
    'reviewed',
    'pain',
  ]);
  await view.controller.idle;
  expect(view.state).toMatchObject({
    drawing: before.drawing,
    place: before.place,
    unsaved: undefined,
    complaint: { message: 'The disk is full.' },
  });
});

test.each(['enter', 'y', 'x', '3 x', '2 j x', '2 a', '2 j shift+b'])(
  'what is drawn ahead is what comes: %s',
  async (typed) => {
    const keys = typed.split(' ');
    const view = await open();
    await view.type(...keys.slice(0, -1));
    const seen = ({ drawing, place }) => [
      place.key,
      drawing.sentences,
      drawing.items.map(({ key, values = [] }) => [key, values.map(({ words }) => words)]),
    ];
    view.controller.push({ key: keys.at(-1) });
    const ahead = seen(view.state);
    await view.controller.idle;
    expect(seen(view.state)).toEqual(ahead);
  },
);

test('keys that were typed ahead of the first edit wait for the name', async () => {
  const { note } = await suggesting(NOTE, { settings: { annotator: '' } });
  const view = arcView(note, async (prompter) => {
    if (!note.hasName) note.configure(parseSettings({ annotator: await prompter.input('Your name', 'login') }));
    return true;
  });
  await view.type('enter', 'enter');
  expect([view.state.choosing.typed, confirmed(note)]).toEqual(['login', []]);
  await view.send({ answer: 'bo' });
  expect([view.state.drawing.annotator, note.view.reviewed]).toEqual(['bo', [true, true, false]]);
});

test('a completed note says so with its cure, and Undo still works after reopening', async () => {
  const view = await open();
  await view.type('x', 'enter', 'enter', 'enter', 'shift+c');
  expect(view.state.drawing.lock).toMatchObject({ cure: 'reopen' });
  await view.send({ action: { name: 'reopen' } });
  await view.type('u', 'u', 'u', 'u');
  expect([confirmed(view.note), shown(view.note)[0]]).toEqual([[], '?May']);
});

describe('the annotator is told', () => {
  test.each([
    [
      'of the links that go with an entity',
      ['enter', 'up', '2', 'x'],
      'Deleted “scan”, and with it 2 links. U undoes it.',
    ],
    ['of the link that is rejected', ['2', 'j', 'x'], 'Rejected “May contains scan”. U undoes it.'],
    ['of the link that I makes', ['down', 'i', ' ', ...'may', 'enter'], 'Linked “May contains pain”.'],
    ['of the end that takes a value', ['2', 'j', 'a'], 'The DocTimeRel of “scan” is now after. The link is as it was.'],
    ['of a span over a sentence end', ['3', '.', '.'], 'That span runs over the end of its sentence. U undoes it.'],
    [
      'of an ALINK on a time',
      ['2', 'l', ' ', 'm', 'a', 'y', 'enter', ...'init', 'enter'],
      'An ALINK joins two events, and this one has a time. U undoes it.',
    ],
  ])('%s', async (_, keys, message) => {
    const view = await open();
    await view.type(...keys);
    expect(view.state.message).toBe(message);
  });
});

test('a cycle is marked on its arcs, and its first fix deletes the newest link wherever that stands', async () => {
  const CYCLE = 'A {stay|B #a in:c}, a {scan|B #b in:a} and a {mass|B #c in:b}.';
  const { note } = await suggesting(CYCLE, { files: { 'Temporal-Relation.ann.inprogress': CYCLE } });
  const [oldest] = note.work.annotations.links;
  note.edit({ op: 'repair', action: 'renumber', id: oldest.id, origin: oldest.origin });
  const view = arcView(note);
  expect(view.state.drawing.problems).toMatchObject([{ code: 'cycle', keys: { length: 3 } }]);
  await view.type('f8', 'ctrl+.', '1');
  expect([confirmed(note, 'links'), view.state.drawing.problems]).toEqual([['stay ⊃ scan', 'scan ⊃ mass'], []]);
});

test('every action can be reached from the list of keys, and five keys are always in view', async () => {
  expect(BINDINGS.map(({ title }) => title)).toEqual(
    expect.arrayContaining(Object.values(ACTIONS).map(({ title }) => title)),
  );
  const view = await open();
  for (const keys of [
    [],
    ['j', 'j'],
    ['right'],
    ['?', ...'accept the rest', 'enter'],
    ['enter'],
    ['enter'],
    ['shift+c'],
  ]) {
    await view.type(...keys);
    expect(keysThatMatter(view.state.drawing, view.state.place)).toHaveLength(5);
  }
  expect(view.note.state).toBe('completed');
});

test.each([
  ['AZERTY', { key: 'a', code: 'KeyQ' }, 'a'],
  ['AZERTY', { key: 'é', code: 'Digit2' }, '2'],
  ['AZERTY', { key: '2', code: 'Digit2', shiftKey: true }, '2'],
  ['AZERTY', { key: ',', code: 'KeyM' }, ','],
  ['AZERTY', { key: '.', code: 'Comma', shiftKey: true }, '.'],
  ['AZERTY', { key: '<', code: 'IntlBackslash' }, 'shift+,'],
  ['AZERTY', { key: '?', code: 'KeyM', shiftKey: true }, '?'],
  ['AZERTY', { key: 'z', code: 'KeyW', ctrlKey: true }, 'ctrl+z'],
  ['German', { key: ':', code: 'Period', shiftKey: true }, 'shift+.'],
  ['Russian', { key: 'ч', code: 'KeyX' }, 'x'],
  ['AZERTY', { key: '?', code: 'KeyM', keyCode: 188, shiftKey: true }, '?'],
  ['Dvorak', { key: ',', code: 'KeyW', keyCode: 188 }, ','],
  ['Dvorak', { key: 'w', code: 'Comma' }, 'w'],
  ['Dvorak', { key: ';', code: 'KeyZ' }, ''],
  ['German', { key: '@', code: 'KeyQ', getModifierState: (name) => name === 'AltGraph' }, ''],
  ['Hebrew', { key: '/', code: 'KeyQ' }, 'q'],
  ['Hebrew', { key: "'", code: 'KeyW' }, 'w'],
  ['Hebrew', { key: 'ת', code: 'Comma' }, ','],
  ['Hebrew', { key: '>', code: 'Comma', shiftKey: true }, 'shift+,'],
  ['Greek', { key: ';', code: 'KeyQ' }, 'q'],
  ['Greek', { key: ':', code: 'KeyQ', shiftKey: true }, 'shift+q'],
  ['Arabic', { key: 'لا', code: 'KeyB' }, 'b'],
  ['Arabic', { key: '\u0652', code: 'KeyX', shiftKey: true }, 'shift+x'],
  ['Arabic', { key: '}', code: 'KeyC', shiftKey: true }, 'shift+c'],
  ['Arabic', { key: '~', code: 'KeyZ', shiftKey: true }, 'shift+z'],
  ['Arabic', { key: ',', code: 'Comma', shiftKey: true }, 'shift+,'],
  ['Arabic', { key: '.', code: 'Period', shiftKey: true }, 'shift+.'],
  ['Arabic', { key: '؟', code: 'Slash', shiftKey: true }, '?'],
  ['Hindi', { key: '\u094b', code: 'KeyA' }, 'a'],
  ['Hindi', { key: '\u0902', code: 'KeyX' }, 'x'],
  ['Hindi', { key: '२', code: 'Digit2' }, '2'],
  ['Thai', { key: '\u0e34', code: 'KeyB' }, 'b'],
  ['Thai', { key: '/', code: 'Digit2' }, '2'],
  ['Thai', { key: '๐', code: 'KeyQ', shiftKey: true }, 'shift+q'],
  ['Thai', { key: ')', code: 'KeyX', shiftKey: true }, 'shift+x'],
  ['Thai', { key: '?', code: 'KeyM', keyCode: 77, shiftKey: true }, 'shift+m'],
  ['Mac', { key: 'z', code: 'KeyZ', metaKey: true, shiftKey: true }, 'ctrl+shift+z'],
  ['Caps Lock', { key: 'X', code: 'KeyX' }, 'x'],
])('%s: %j is %s', (_, press, name) => {
  expect(keyOf(press).key).toBe(name);
});
