import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entityKey, resolveLinks } from '../../server/core/annotation/annotations';
import { parseMarkup } from '../../server/core/annotation/markup';
import { gatherLabels } from '../../server/project/learning/labelled';
import { linkWords, valueWords } from '../../server/core/editing/wording';
import {} from '../../server/core/editing/view';
import { sentenceAt } from '../../server/core/text/sentences';
import { sentencesOf } from '../../server/core/text/sentences';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { Project } from '../../server/project/project';
import { wordsOfEntity } from '../../src/arcs/items';
import { boxRect, labelRect, right, WORD_HEIGHT } from '../../src/arcs/layout/geometry';
import { layOut } from '../../src/arcs/layout/layout';
import { NAME_HEIGHT, railEndsAt, STRIP_HEIGHT } from '../../src/arcs/layout/railEnds';
import { measure } from '../support/arcs';
import { DATA, hasData } from '../support/files';

const WIDTHS = [440, 733, 918, 1900];

function draw({ text, annotations }, confirmed = false) {
  const sentences = sentencesOf(text).map(({ start, end }) => ({ start, end, state: 'open' }));
  const entities = annotations.entities.map(({ type, span, properties }) => ({
    key: entityKey({ type, span }),
    type,
    span,
    confirmed,
    isTime: type === 'TIMEX3',
    sentence: sentenceAt(sentences, span[0].start),
    values: Object.entries(properties)
      .filter(([, value]) => /BEFORE|OVERLAP|AFTER|NEG|HYPO|EVID|DURATION/.test(value))
      .map(([name, value]) => ({ name, value, words: valueWords(value) })),
  }));
  const links = resolveLinks(annotations).map(({ ref }) => ({
    ...ref,
    key: Object.values(ref).join(),
    words: linkWords(ref.type),
    confirmed,
    score: confirmed ? undefined : 0.6,
  }));
  return {
    text,
    sentences,
    menus: {},
    items: [...new Map([...entities, ...links].map((item) => [item.key, item])).values()],
  };
}

const meet = (a, b) => a.x < right(b) - 0.01 && b.x < right(a) - 0.01 && a.y < b.y + b.height && b.y < a.y + a.height;

/** Empty for a sound layout. */
function faultsOf(drawing, width) {
  const { rows, arcs } = layOut(drawing, measure, width);
  const words = rows.flatMap((row) =>
    row.tokens.map(({ x, width, text }) => ({ x, width, y: row.textTop, height: WORD_HEIGHT, text })),
  );
  const values = rows.flatMap((row) =>
    row.labels.map((label) => ({ ...labelRect(label, row), text: `values of ${label.entity.key}` })),
  );
  const written = [
    ...words,
    ...values,
    ...arcs.map(({ label, link }) => ({ ...label, text: `label of ${link.key}` })),
  ].sort((a, b) => a.y - b.y);
  const faults = [];
  written.forEach((a, i) => {
    for (let j = i + 1; j < written.length && written[j].y < a.y + a.height; j++)
      if (meet(a, written[j])) faults.push(`${a.text} meets ${written[j].text}`);
  });
  for (const word of [...words, ...values])
    if (word.x < 0 || right(word) > width) faults.push(`${word.text} is cut off`);

  const boxes = rows.flatMap((row) => row.boxes.map((box) => ({ ...boxRect(box, row), key: box.entity.key })));
  const standsOn = (key, { x, y }) =>
    boxes.some((box) => box.key === key && box.y === y && box.x <= x && x <= right(box));
  for (const { link, points } of arcs) {
    if (!standsOn(link.source, points[0]) || !standsOn(link.target, points.at(-1)))
      faults.push(`${link.key} misses an end`);
    for (const [i, to] of points.slice(1).entries()) {
      const from = points[i];
      const line = {
        x: Math.min(from.x, to.x) - 1,
        y: Math.min(from.y, to.y),
        width: Math.abs(to.x - from.x) + 2,
        height: Math.abs(to.y - from.y),
      };
      if (from.x !== to.x && from.y !== to.y) faults.push(`${link.key} runs aslant`);
      for (const word of [...words, ...values])
        if (meet(line, word)) faults.push(`${link.key} runs through ${word.text}`);
    }
  }
  const drawn = new Set([...boxes.map(({ key }) => key), ...arcs.map(({ link }) => link.key)]);
  for (const { key } of drawing.items) if (!drawn.has(key)) faults.push(`${key} is not drawn`);
  if (words.map(({ text }) => text).join('') !== drawing.text.replace(/[\s\p{Cf}]/gu, ''))
    faults.push('words are lost');
  return faults;
}

function expectSound(notes) {
  for (const note of notes)
    for (const width of WIDTHS) expect(faultsOf(draw(note), width), `${note.name} at ${width}`).toEqual([]);
}

test("no label meets another and no arc runs through a word, in the starter's notes", () => {
  expectSound(readStarterCorpus().test);
});

test.skipIf(!hasData)('nor in real case reports with their human labels', async () => {
  expectSound((await gatherLabels(Project.open([join(DATA, 'e3c', 'train')]))).finished);
});

const WORDS = [
  'a',
  'I',
  'scan',
  'March 3, 2019',
  'esophagogastroduodenoscopy',
  'x'.repeat(90),
  '120/80',
  'דוד כהן',
  'محمد',
  '😀',
  '<b>',
  'Done.',
  '\n',
  '\n\n',
  ',',
  '(no',
];
const TYPES = ['CONTAINS', 'CONTAINS', 'CONTAINS', 'BEFORE', 'BEGINS-ON', 'CONTAINS-SUBEVENT'];

/** Spans of any length anywhere, so that they overlap, nest, cut words and cross sentences. */
function randomNotes(texts) {
  const range = fc.tuple(fc.nat(), fc.oneof({ weight: 5, arbitrary: fc.nat(8) }, fc.nat(150)));
  const entity = fc.tuple(
    fc.array(range, { minLength: 1, maxLength: 2 }),
    fc.subarray(['BEFORE/OVERLAP', 'NEG', 'HYPOTHETICAL']),
  );
  const link = fc.tuple(fc.nat(), fc.constantFrom(...TYPES), fc.nat());
  const many = { size: 'max', maxLength: 40 };
  return fc
    .tuple(texts, fc.array(entity, { ...many, minLength: 1 }), fc.array(link, many))
    .map(([text, spans, ends]) => {
      const edges = [0, ...[...text.matchAll(/./gsu)].map(({ index, 0: character }) => index + character.length)];
      const rangeOf = ([from, length]) => {
        const first = from % (edges.length - 1);
        return { start: edges[first], end: edges[Math.min(edges.length - 1, first + 1 + length)] };
      };
      const entities = spans.map(([ranges, values], id) => ({
        id,
        type: 'EVENT',
        span: ranges.map(rangeOf).sort((a, b) => a.start - b.start),
        properties: { ...values },
      }));
      const links = ends.map(([source, type, target]) => ({
        kind: 'TLINK',
        source: source % entities.length,
        type,
        target: target % entities.length,
      }));
      return { name: 'random', text, annotations: { entities, links } };
    });
}

test('nor with random spans and links, in random text', () => {
  const texts = fc
    .array(fc.constantFrom(...WORDS), { size: 'max', maxLength: 80 })
    .map((words) => `Note ${words.join(' ')}`);
  fc.assert(
    fc.property(randomNotes(texts), (note) => expectSound([note])),
    { seed: 2020, numRuns: 150 },
  );
});

test.skipIf(!hasData)("nor with random spans and links, in clinicians' notes", () => {
  const folder = join(DATA, 'unlabelled', 'primock57');
  const texts = readdirSync(folder)
    .filter((name) => name.endsWith('.txt'))
    .map((name) => readFileSync(join(folder, name), 'utf8'));
  fc.assert(
    fc.property(randomNotes(fc.constantFrom(...texts)), (note) => expectSound([note])),
    { seed: 2020, numRuns: 40 },
  );
});

test('40 links from one container, in a sentence of 2,000 characters, take one lane', () => {
  const note = parseMarkup(
    `The {exam|O #e} showed ${'a slight and rather longstanding but painless {rash|O in:e}, '.repeat(40)}only.`,
  );
  expectSound([note]);
  const { rows, arcs } = layOut(draw(note), measure, 918);
  expect([note.text.length > 2000, arcs.length, Math.max(...rows.map(({ lanes }) => lanes))]).toEqual([true, 40, 1]);
});

test('every branch of a named link has its name, beside its own arrow', () => {
  const note = parseMarkup('The {surgery|B #s} came, then {pain|B after:s}, {flu|B after:s} and {gout|B after:s}.');
  const { arcs } = layOut(draw(note), measure, 918);
  expect(arcs.map(({ isNamed }) => isNamed)).toEqual([true, true, true]);
  for (const { label, own } of arcs) expect([own[0].x < label.x, right(label) < own[1].x]).toEqual([true, true]);
});

/** The level and upright pieces of a line, a little thickened. */
const piecesOf = (line) =>
  line.slice(1).map(({ x, y }, i) => ({
    x: Math.min(x, line[i].x) - 0.4,
    y: Math.min(y, line[i].y) - 0.4,
    width: Math.abs(x - line[i].x) + 0.8,
    height: Math.abs(y - line[i].y) + 0.8,
  }));

test.each([626, 1266])("at %i px, each rail that leaves the screen leads to its own source's name alone", (width) => {
  let most = 0;
  for (const note of readStarterCorpus().test) {
    const drawing = draw(note);
    const layout = layOut(drawing, measure, width);
    const railed = layout.arcs.filter(({ points }) => points.length > 4);
    for (const y of layout.rows.flatMap(({ textTop }) => [textTop - 3, textTop + 20]))
      for (const edge of ['top', 'bottom']) {
        const { ends, height } = railEndsAt(drawing, layout, measure, edge, y);
        const cut = y + (edge === 'top' ? 1 : -1) * (height - STRIP_HEIGHT);
        most = Math.max(most, ends.length);
        for (const { link, points } of railed.filter(({ points }) => points[2].y < cut !== points[3].y < cut)) {
          const { words, line, x, width: room } = ends.find(({ line }) => line[0].x === points[2].x);
          const isNamed = words.slice(2).startsWith(wordsOfEntity(drawing, link.source));
          if (!isNamed || line.at(-1).x < x || line.at(-1).x > x + room || x + room > width) expect.fail(words);
        }
        const shapes = ends.map(({ line, x, width }) => [...piecesOf(line), { x, width, y: 0, height: NAME_HEIGHT }]);
        const crosses = (own, i) => shapes.slice(0, i).some((other) => other.some((a) => own.some((b) => meet(a, b))));
        if (shapes.some(crosses)) expect.fail(`Lines cross in ${note.name} at ${y}`);
      }
  }
  expect(most).toBeGreaterThan(2);
});

test('confirming moves nothing', () => {
  const [note] = readStarterCorpus().test;
  const geometryOf = (confirmed) => {
    const { rows, arcs } = layOut(draw(note, confirmed), measure, 918);
    return [rows.map(({ textTop, tokens }) => [textTop, tokens.map(({ x }) => x)]), arcs.map(({ points }) => points)];
  };
  expect(geometryOf(true)).toEqual(geometryOf(false));
});

test('a name in Hebrew reads from right to left', () => {
  const [{ tokens }] = layOut(draw(parseMarkup('Seen by דוד כהן today')), measure, 918).rows;
  expect(tokens.toSorted((a, b) => a.x - b.x).map(({ text }) => text)).toEqual(['Seen', 'by', 'כהן', 'דוד', 'today']);
});
