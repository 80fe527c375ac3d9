// Seeded random sequences of edits, against a model that suggests densely and often contradicts itself.
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entityKey, linkKey, pairKey } from '../../server/core/annotation/annotations';
import { Closure } from '../../server/core/annotation/closure';
import { Random } from '../../server/model/network/random';
import { makeTask, scratch, snapshot } from '../support/files';
import { openNote, scriptedModel, shown } from '../support/notes';

const TEXT =
  'On {May|DATE #d} a {scan|B #s in:d} showed a {mass|B in:s} and {cyst|B}.\r\nShe has {pain|O} and {fever|O} {today|DATE}. A {biopsy|A} is due.';
const BEGUN = TEXT.replace(/\{(cyst|fever|today|biopsy)\|\w+\}/g, '$1');
const TYPES = ['CONTAINS', 'BEFORE', 'OVERLAP'];

function noisyModel() {
  const model = scriptedModel(TEXT);
  const relate = async (text, mentions) => {
    const pairs = mentions.flatMap((a) => mentions.filter((b) => b !== a).map((b) => [a, b]));
    const links = pairs.flatMap(([a, b]) =>
      TYPES.map((type, t) => ({
        kind: 'TLINK',
        source: entityKey(a),
        type,
        target: entityKey(b),
        score: new Random(a.span[0].start, b.span[0].start, t).next() ** 3,
      })),
    );
    return { ...(await model.relate()), links };
  };
  return { ...model, relate };
}

function editFrom([kind, i, j, k], { view, context }) {
  const at = (list, index) => list[index % list.length];
  const words = [...context.text.matchAll(/\w+/g)].map(({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
  }));
  const mention = { type: at(['EVENT', 'TIMEX3'], k), span: [at(words, j)] };
  if (kind === 0 || view.entities.length === 0) return { op: 'addEntity', entity: mention };
  const [item, entity] = [at(view.items, i), at(view.entities, i)];
  const link = { kind: 'TLINK', source: entity.key, type: at(TYPES, k), target: at(view.entities, j).key };
  const sentence = i % context.sentences.length;
  const someLink = at(view.links, i) ?? item;
  return [
    { op: 'accept', keys: [item.key] },
    {
      op: 'accept',
      keys: view.items.filter((each) => each.sentence === sentence).map(({ key }) => key),
      reviewed: context.sentences[sentence],
    },
    { op: item.confirmed ? 'delete' : 'reject', key: item.key, keys: [item.key] },
    { op: someLink.confirmed ? 'delete' : 'reject', key: someLink.key, keys: [someLink.key] },
    { op: 'changeEntity', key: entity.key, to: mention },
    { op: 'setProperty', key: entity.key, name: 'DocTimeRel', value: at(['BEFORE', 'AFTER', ''], k) },
    { op: 'addLink', link },
    { op: 'changeLink', key: someLink.key, to: link },
  ][kind - 1];
}

/** Follows the edit in a list of rejections that is kept apart from the product's own. */
function track(rejected, edit, before) {
  const item = before.byKey.get(edit.key);
  const to = edit.op === 'changeEntity' && entityKey(edit.to);
  const kept = to
    ? rejected.map((key) =>
        key.includes('|')
          ? key
              .split('|')
              .map((part) => (part === edit.key ? to : part))
              .join('|')
          : key,
      )
    : rejected;
  return ['reject', 'delete', 'changeEntity'].includes(edit.op) || (edit.op === 'changeLink' && item.ref)
    ? [...kept, item.key]
    : kept;
}

function expectSoundSuggestions({ view }, rejected) {
  const confirmed = view.links.filter((link) => link.confirmed).map(({ ref }) => ref);
  const closure = new Closure(confirmed);
  // In the scorer's algebra, a contradiction makes some entity contain itself or come before itself.
  const isCircular = (links) => {
    const closed = new Closure(links);
    return view.entities.some(({ key }) =>
      ['CONTAINS', 'BEFORE'].some((type) => closed.has({ source: key, type, target: key })),
    );
  };
  for (const { ref } of view.links.filter((link) => !link.confirmed)) {
    expect(confirmed.map(pairKey)).not.toContain(pairKey(ref));
    expect(closure.has(ref), `${linkKey(ref)} repeats`).toBe(false);
    if (!isCircular(confirmed)) expect(isCircular([...confirmed, ref]), `${linkKey(ref)} contradicts`).toBe(false);
  }
  expect(view.items.filter((item) => !item.confirmed && rejected.includes(item.key))).toEqual([]);
}

const step = fc.tuple(fc.nat(8), fc.nat(99), fc.nat(99), fc.nat(5));

test.each([
  ['a raw note', {}],
  ['a note in progress', { 'Temporal-Relation.ann.inprogress': BEGUN }],
])(
  'on %s, suggestions stay sound, a reload shows the same, and undoing gives back the first files',
  async (_, files) => {
    let made = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 20, size: 'max' }), async (steps) => {
        const path = makeTask(scratch(), 'note', TEXT, files);
        const first = snapshot(dirname(path));
        const note = await openNote(path, noisyModel());
        let rejected = [];
        for (const numbers of steps) {
          const [edit, before] = [editFrom(numbers, note), note.view];
          try {
            if (note.edit(edit)) [rejected, made] = [track(rejected, edit, before), made + 1];
          } catch (error) {
            expect(error.message).toMatch(/already marked|linked to itself|has no property/);
          }
          expectSoundSuggestions(note, rejected);
          await note.settled();
          expectSoundSuggestions(note, rejected);
        }
        const last = snapshot(dirname(path));
        const reloaded = await openNote(path, noisyModel());
        expect(shown(reloaded, 'entities')).toEqual(shown(note, 'entities'));
        expectSoundSuggestions(reloaded, rejected);

        while (note.undo());
        expect(snapshot(dirname(path))).toEqual(first);
        while (note.redo());
        expect(snapshot(dirname(path))).toEqual(last);
      }),
      { seed: 2020, numRuns: 60 },
    );
    expect(made).toBeGreaterThan(300);
  },
);
