// An action changes what it was aimed at, and says what it did.
import { expect, test } from 'vitest';
import { OFF_SCREEN } from '../../src/arcs/aim';
import { rowsOf } from '../../src/arcs/choosing';
import { itemOf, wordsOfEnds } from '../../src/arcs/items';
import { showsWordsOf, topToActOn } from '../../src/arcs/viewport';
import { completedByTwo, judging } from '../support/adjudication';
import { arcView } from '../support/arcs';
import { makeTask, scratch } from '../support/files';
import { openNote, scriptedModel, shown, suggesting } from '../support/notes';

async function open(markup, options) {
  const { note } = await suggesting(markup, options);
  return Object.assign(arcView(note), { note });
}

test.each([
  ['scan before polyps', 'scan before polyps', 'scan > polyps'],
  ['polyps before scan', 'polyps before scan', 'polyps > scan'],
  ['before scan', 'polyps before scan', 'polyps > scan'],
  ['scan init', 'scan INITIATES polyps', 'scan > polyps'],
])('"%s" in the list of links makes that link, which takes the focus', async (typed, link, focus) => {
  for (const from of ['1', '2']) {
    const view = await open('A {scan|B} showed {polyps|B}.');
    await view.type(from, 'l', '1', ...typed, 'enter');
    expect([shown(view.note, 'links'), view.focus]).toEqual([[link], focus]);
  }
});

test("typing a link's own words does not offer its reverse", async () => {
  const view = await open('A {scan|B #s} showed {polyps|B after:s}.');
  await view.type('2', 'j', 'r', ...'scan before polyps');
  expect(rowsOf(view.state.choosing)).toEqual([]);
});

test('two ends with the same word are told apart', async () => {
  const view = await open('{Pain|B} came, and then more {pain|O}.');
  await view.type('l', '1', ...'pain 2nd before', 'enter');
  const { drawing, place } = view.state;
  expect([view.focus, wordsOfEnds(drawing, itemOf(drawing, place.key))]).toEqual([
    'pain > Pain',
    ['pain (2nd)', 'Pain (1st)'],
  ]);
});

test.each(['b', 'o', 'a', 'shift+b', 'd', 'p', '.', 'shift+,'])(
  '%s on a disputed link changes nothing',
  async (key) => {
    const said = (link) => `A {scan|BO #s} found {small polyps|BO ${link}:s} there.`;
    const { note, view } = await judging(completedByTwo(said('in'), said('after')));
    const { work } = note;
    expect(view.focus).toBe('scan > small polyps');
    await view.type(key);
    expect([note.work === work, view.state.complaint.message]).toEqual([
      true,
      expect.stringContaining('this is a link'),
    ]);
  },
);

test("a resize says that it changed a time's value, and those that count from it", async () => {
  const view = await open('On {March 3, 2014|DATE} she fell. {Two days later|DATE} she came.');
  await view.type('enter', 'enter', 'up', 'shift+.');
  expect(view.state.message).toMatch(/^“March 3,” is now .+, and was 2014-03-03\. 1 other value changed with it\.$/);
});

test('what the model suggests anew for a resized event is said', async () => {
  const [before, after] = ['A chest {scan|B}.', 'A {chest scan|A}.'].map((markup) => scriptedModel(markup));
  const model = { ...before, relate: (_, [{ span }]) => (span[0].start === 2 ? after : before).relate() };
  const view = arcView(await openNote(makeTask(scratch(), 'note', 'A chest scan.'), model));
  await view.type(',');
  expect(view.state.message).toBe('“chest scan” is now after, and was before.');
});

function scrolled(view, viewport) {
  view.host.reveal = (place, scope) => {
    const { top } = viewport;
    viewport.top = topToActOn(view.layout, view.state.drawing, place, scope, viewport);
    return viewport.top !== top;
  };
  return viewport;
}

test.each(['enter', 'x', 'y', 'a', 'i', '.'])('%s on what is scrolled away only brings it back', async (key) => {
  const view = await open('She has {pain|O}.\n'.repeat(12));
  const { work } = view.note;
  const viewport = scrolled(view, { top: 300, height: 200 });
  await view.type(key);
  expect([view.note.work === work, view.state.message, viewport.top]).toEqual([true, OFF_SCREEN, 0]);
  await view.type(key, ...(key === 'i' ? ['1'] : []));
  expect(view.note.work).not.toBe(work);
});

test('Enter shows every row of a sentence that is taller than the screen, before it accepts it', async () => {
  const view = await open(`She has ${'a slight and rather longstanding {rash|O}, '.repeat(24)}only.`);
  const viewport = scrolled(view, { top: 0, height: 200 });
  const unseen = new Set(view.layout.rows.keys());
  for (let presses = 0; presses < 10 && !view.note.view.reviewed[0]; presses++) {
    view.layout.rows.forEach((row, i) => showsWordsOf(viewport, row) && unseen.delete(i));
    await view.type('enter');
  }
  expect([view.layout.height > 400, view.note.view.reviewed, unseen.size]).toEqual([true, [true], 0]);
});

test('Complete names the problem that is left, and goes to it', async () => {
  const CYCLE = 'She came.\nA {stay|B #a in:b} and a {scan|B #b in:a}.\nShe left.';
  const view = await open(CYCLE, { files: { 'Temporal-Relation.ann.inprogress': CYCLE } });
  await view.type('enter', 'enter', 'enter', 'shift+c');
  const [problem] = view.state.drawing.problems;
  expect(view.state.choosing.choices[0]).toMatchObject({
    label: 'Keep working',
    description: `Problem: ${problem.message}`,
  });
  await view.type('enter');
  expect([view.state.place.key, view.state.message]).toEqual([problem.keys[0], problem.message]);
});
