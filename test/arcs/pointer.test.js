// The arc view by pointer: from points of the real layout to the saved work.
import { expect, test } from 'vitest';
import { entityKey } from '../../server/core/annotation/annotations';
import { parseMarkup } from '../../server/core/annotation/markup';
import { doubleClick, drag, rightClick } from '../../src/arcs/gestures';
import { centre, right, WORD_HEIGHT } from '../../src/arcs/layout/geometry';
import { hitAt } from '../../src/arcs/layout/hits';
import { topToReveal } from '../../src/arcs/viewport';
import { arcView } from '../support/arcs';
import { shown, suggesting } from '../support/notes';

const NOTE = 'In {May|DATE #d} a chest {scan|B #s} showed a {mass|B in:d}, a {cyst|B} and fluid.\nShe has {pain|O}.';

async function open(options) {
  const { note } = await suggesting(NOTE, options);
  const view = arcView(note);
  const rowOf = (word) => view.layout.rows.find(({ tokens }) => tokens.some(({ text }) => text === word));
  const hit = (word, xOf = centre) => {
    const row = rowOf(word);
    const token = row.tokens.find(({ text }) => text === word);
    return hitAt(view.layout, { x: xOf(token), y: row.textTop + WORD_HEIGHT / 2 });
  };
  return {
    note,
    view,
    hit,
    arcInto: (word) =>
      hitAt(view.layout, view.layout.arcs.find(({ link }) => link.target === hit(word).entity.key).own[1]),
    drag: (from, to, modifiers) => view.send(drag(view.state.drawing, view.state.place, from, to, modifiers)),
    links: () => shown(note, 'links'),
  };
}

test('a double-click marks a word, and a right-click rejects an entity or a link', async () => {
  const { note, view, hit, arcInto } = await open();
  await view.send(doubleClick(view.state.drawing, hit('fluid')));
  await view.send(rightClick(hit('cyst')));
  await view.send(rightClick(arcInto('mass')));
  expect(shown(note)).toEqual(['?May', '?scan B?', '?mass B?', 'fluid', '?pain O?']);
});

test('a drag makes a CONTAINS link, a drag back reverses it, and a drag to a plain word marks that too', async () => {
  const { hit, drag, links, view } = await open();
  await drag(hit('cyst'), hit('scan'));
  await drag(hit('scan'), hit('cyst'));
  await drag(hit('scan'), hit('fluid'));
  expect(links()).toEqual(['?May ⊃ mass', 'scan ⊃ cyst', 'scan ⊃ fluid']);
  await view.type('u');
  expect([links().length, hit('fluid').on]).toEqual([2, 'word']);
});

test("a dragged link takes the model's likeliest type, and runs back from a time if the model says so", async () => {
  const [may, scan, , , pain] = parseMarkup(NOTE).annotations.entities.map(entityKey);
  const moreLinks = [
    { kind: 'TLINK', source: scan, type: 'BEFORE', target: pain, score: 0.4 },
    { kind: 'TLINK', source: may, type: 'CONTAINS', target: scan, score: 0.4 },
  ];
  const { hit, drag, links } = await open({ moreLinks });
  await drag(hit('scan'), hit('pain'));
  await drag(hit('scan'), hit('May'));
  expect(links()).toEqual(['May ⊃ scan', '?May ⊃ mass', 'scan before pain']);
});

test.each([
  ['TLINK', 'BEFORE', 'before'],
  ['ALINK', 'INITIATES', 'INITIATES'],
])('a drag along a suggested %s %s accepts it, and a drag back says that it reverses it', async (kind, type, words) => {
  const [, source, , target] = parseMarkup(NOTE).annotations.entities.map(entityKey);
  const { hit, drag, links, view } = await open({
    moreLinks: [{ kind, source, type, target, score: 0.9, saves: true }],
  });
  expect(links()).toContain(`?scan ${words} cyst`);
  await drag(hit('scan'), hit('cyst'));
  expect([links(), view.focus]).toEqual([['?May ⊃ mass', `scan ${words} cyst`], 'scan > cyst']);
  await drag(hit('cyst'), hit('scan'));
  expect([links(), view.state.message]).toEqual([
    ['?May ⊃ mass', `cyst ${words} scan`],
    `Reversed “scan ${words} cyst” to “cyst ${words} scan”. U undoes it.`,
  ]);
});

test('a line that several links share stands for none of them', async () => {
  const { note } = await suggesting('In {May|DATE #d} she came.\nShe had {pain|B in:d}.\nShe had {fever|B in:d}.');
  const { layout } = arcView(note);
  const [near, far] = layout.arcs.map(({ rail }) => hitAt(layout, { x: rail.x, y: rail.to - 20 }).link);
  expect([near, far]).toEqual([undefined, layout.arcs[1].link]);
});

test('a drag past the end of a line, or with Shift, takes the whole run', async () => {
  const { hit, drag, links, view } = await open();
  await drag(
    hit('scan'),
    hit('fluid', (token) => right(token) + 80),
  );
  expect(links()).toEqual(['scan ⊃ mass', '?May ⊃ mass', 'scan ⊃ cyst']);
  await view.type('u');
  await drag(hit('mass'), hit('pain'), { run: true });
  expect(links()).toEqual(['?May ⊃ mass', 'mass ⊃ cyst', 'mass ⊃ pain']);
});

test('dragging an arc gives it another container, and dragging an edge resizes', async () => {
  const { hit, drag, links, arcInto } = await open();
  await drag(arcInto('mass'), hit('scan'));
  await drag(
    hit('scan', ({ x }) => x - 3),
    hit('chest'),
  );
  expect(links()).toEqual(['chest scan ⊃ mass']);
});

test('a dragged phrase is marked by T, and a click on a labelled word answers a question', async () => {
  const { note, view, hit, drag, links } = await open();
  await drag(hit('and'), hit('fluid'));
  await view.type('t', 'down', 'i');
  await view.send({ place: { sentence: 0, key: hit('fluid').entity.key } });
  expect([note.work.annotations.entities[0].type, links().at(-1)]).toEqual(['TIMEX3', 'and fluid ⊃ pain']);
});

test('the sheet scrolls only for a sentence that is off screen', async () => {
  const { view } = await open();
  const { layout, state } = view;
  const topFor = (height) => topToReveal(layout, state.drawing, { sentence: 1 }, { top: 0, height });
  expect([topFor(layout.height), topFor(layout.height - 1) > 0]).toEqual([0, true]);
});
