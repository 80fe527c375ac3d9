// Seeded random annotators, and random edits by their adjudicator.
import { existsSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EMPTY_DOCUMENT } from '../../server/core/anafora/read';
import { writeAnafora } from '../../server/core/anafora/write';
import { canonicalKey, entityKey, pairKey, resolveLinks, withIds } from '../../server/core/annotation/annotations';
import { completeProperties, THYME } from '../../server/core/annotation/schema';
import { unlessRefused } from '../../server/core/base/refusal';
import { namesToCome } from '../../server/editor/review/teamNotices';
import {
  adjudicationOf,
  beside,
  expectLoadable,
  goldOf,
  judging,
  RELATION,
  structureOf,
} from '../support/adjudication';
import { makeTask, put, readAnnotations, scratch } from '../support/files';

const TEXT = 'aa bb cc dd ee ff gg hh ii jj kk ll';
const at = (list, index) => list[index % list.length];
const mention = (slot, shape) => ({
  type: shape % 7 === 6 ? 'TIMEX3' : 'EVENT',
  span: [{ start: 6 * (slot % 6) + (shape % 5 === 4 ? 3 : 0), end: 6 * (slot % 6) + (shape % 5 < 3 ? 2 : 5) }],
});
const TYPES = ['CONTAINS', 'CONTAINS', 'BEFORE', 'OVERLAP'];
const TIMES = ['BEFORE', 'BEFORE', 'AFTER', 'OVERLAP'];

function annotationsOf({ shapes, links }, annotator) {
  const entities = shapes.flatMap((shape, slot) => {
    const entity = mention(slot, shape);
    const properties = completeProperties(THYME, entity.type, { DocTimeRel: at(TIMES, shape) });
    return shape > 40 && slot > 1 ? [] : [{ ...entity, properties }];
  });
  const refs = links
    .map(([i, j, k]) => ({
      kind: 'TLINK',
      source: entityKey(at(entities, i)),
      type: at(TYPES, k),
      target: entityKey(at(entities, j)),
    }))
    .filter(({ source, target }) => source !== target);
  return withIds(entities, refs, { task: 'note', annotator });
}

function editFrom([kind, i, j, k], { view }) {
  const disputed = [...view.disputes.keys()];
  const [item, entity, other] = [at(view.items, i), at(view.entities, i), at(view.entities, j)];
  if (!item) return { op: 'addEntity', entity: mention(j, k) };
  return [
    { op: 'takeSide', key: at(disputed, i) ?? item.key, side: j % 2 },
    { op: 'takeSide', key: at(disputed, j) ?? item.key, side: i % 2 },
    { op: 'accept', keys: [item.key] },
    item.confirmed ? { op: 'delete', key: item.key } : { op: 'reject', keys: [item.key] },
    { op: 'addEntity', entity: mention(j, k) },
    { op: 'changeEntity', key: entity.key, to: mention(Math.floor(entity.span[0].start / 6), k) },
    { op: 'setProperty', key: entity.key, name: 'DocTimeRel', value: at(TIMES, k) },
    { op: 'setProperty', key: entity.key, name: 'Polarity', value: 'NEG' },
    { op: 'addLink', link: { kind: 'TLINK', source: entity.key, type: at(TYPES, k), target: other.key } },
  ][kind];
}

const content = (annotations) =>
  [
    ...annotations.entities.map((entity) => `${entityKey(entity)} ${Object.values(entity.properties)}`),
    ...new Set(resolveLinks(annotations).map(({ ref }) => canonicalKey(ref))),
  ].sort();

/** Where the adjudicator joined two entities, links that differed may come to agree, and are accepted on reading. */
function whatStands({ view }) {
  const entities = view.entities.map(({ key, confirmed, values }) => [
    key,
    confirmed,
    view.disputes.has(key),
    values.filter((value) => value.confirmed),
  ]);
  return { entities: entities.sort(), linked: [...new Set(view.links.map(({ ref }) => pairKey(ref)))].sort() };
}

const number = fc.integer({ min: 0, max: 50 });
const person = fc.record({
  shapes: fc.array(number, { minLength: 6, maxLength: 6 }),
  links: fc.array(fc.tuple(number, number, number), { minLength: 3, maxLength: 8 }),
});
const edits = fc.array(fc.tuple(fc.nat(8), number, number, number), { minLength: 1, maxLength: 10 });

function completedBy(people) {
  const path = makeTask(scratch(), 'note', TEXT);
  for (const [name, own] of Object.entries(people))
    put(beside(path, `${RELATION}.${name}.completed`), writeAnafora(EMPTY_DOCUMENT, annotationsOf(own, name)));
  return path;
}

/** Makes the edits, opening the note afresh after each, and settles what is left. It counts the edits that were saved. */
async function playRound(path, note, steps, counts) {
  for (const step of steps) {
    if (!unlessRefused(() => note.edit(editFrom(step, note)))) continue;
    counts.saved++;
    expectLoadable(adjudicationOf(path));
    const again = (await judging(path)).note;
    expect(content(again.work.annotations)).toEqual(expect.arrayContaining(content(note.work.annotations)));
    expect(whatStands(again)).toEqual(whatStands(note));
    expect([again.context.contest.annotators, namesToCome(again)]).toEqual([
      note.context.contest.annotators,
      namesToCome(note),
    ]);
    if (step[3] % 2) note = again;
  }

  for (let left = note.view.disputes.size; note.view.disputes.size > 0; left--) {
    expect(left).toBeGreaterThan(0);
    const [[key, { entities, names = [] }]] = note.view.disputes;
    // The gold so far has no values for an entity that the adjudicator only marked.
    const isUndecided = entities?.[0] && names.some((name) => !entities[0].properties[name]);
    note.edit(isUndecided ? { op: 'takeSide', key, side: 1 } : { op: 'accept', keys: [key] });
  }
  if (existsSync(adjudicationOf(path))) expectCompletable(structureOf(adjudicationOf(path)));
  return note;
}

function expectToEndAsChosen(path, note) {
  const chosen = content(note.work.annotations);
  note.complete();
  expect(content(readAnnotations(goldOf(path)))).toEqual(chosen);
  expectLoadable(goldOf(path));
}

test('after any edits the file holds the gold so far and what is open, and one key for each finishes it', async () => {
  const counts = { saved: 0 };
  await fc.assert(
    fc.asyncProperty(person, person, edits, async (ann, bob, steps) => {
      await setImmediate();
      const path = completedBy({ ann, bob });
      expectToEndAsChosen(path, await playRound(path, (await judging(path)).note, steps, counts));
    }),
    { seed: 1, numRuns: 100 },
  );
  expect(counts.saved).toBeGreaterThan(200);
});

test("so it does in a third annotator's round, which shows each of their entities that nobody has ruled on", async () => {
  const counts = { saved: 0, unseen: 0 };
  await fc.assert(
    fc.asyncProperty(person, person, person, edits, edits, async (ann, bob, cy, first, second) => {
      await setImmediate();
      const path = completedBy({ ann, bob, cy });
      const note = await playRound(path, (await judging(path)).note, first, { saved: 0 });
      expect(() => note.complete()).toThrow("cy's work has not been compared");
      const keysOf = (...lists) => lists.flatMap(({ entities }) => entities.map(entityKey));
      const seen = keysOf(note.work.annotations, annotationsOf(ann, 'ann'), annotationsOf(bob, 'bob'));
      note.nextRound();
      expectLoadable(adjudicationOf(path));
      const disputed = [...note.view.disputes.values()].flatMap(({ entities }) => entities?.[1] ?? []).map(entityKey);
      const unseen = keysOf(annotationsOf(cy, 'cy')).filter((key) => !seen.includes(key));
      counts.unseen += unseen.length;
      expect(disputed).toEqual(expect.arrayContaining(unseen));
      expectToEndAsChosen(path, await playRound(path, note, second, counts));
    }),
    { seed: 2, numRuns: 40, endOnFailure: true },
  );
  expect(Math.min(counts.saved, counts.unseen)).toBeGreaterThan(40);
});

test('a third annotator who repeats one of the first two undoes no ruling, and needs no new one', () =>
  fc.assert(
    fc.asyncProperty(person, person, fc.boolean(), edits, async (ann, bob, isAsAnn, steps) => {
      await setImmediate();
      const path = completedBy({ ann, bob, cy: isAsAnn ? ann : bob });
      const { note } = await judging(path);
      for (const step of steps) unlessRefused(() => note.edit(editFrom(step, note)));
      await playRound(path, note, [], {});
      const chosen = content(note.work.annotations);
      note.nextRound();
      expect(content(note.work.annotations)).toEqual(chosen);
      // A value that the gold leaves undecided is shown in every round, and may stay so.
      const undecided = note.work.annotations.entities.filter(({ properties }) =>
        Object.values(properties).includes(''),
      );
      expect(undecided.map(entityKey)).toEqual(expect.arrayContaining([...note.view.disputes.keys()]));
    }),
    { seed: 3, numRuns: 40 },
  ));

/** Anafora keeps what is marked gold, and hands a link whose end lost to the winner of that pair. */
function expectCompletable({ items }) {
  const byId = new Map(items.map((item) => [item.id, item]));
  const survives = (id) => [id, byId.get(id).pair.split(',')[0]].some((each) => byId.get(each)?.mark === 'gold');
  expect(items.filter(({ mark }) => mark === '')).toEqual([]);
  expect(items.filter(({ mark, ends }) => mark === 'gold' && !ends.every(survives))).toEqual([]);
}
