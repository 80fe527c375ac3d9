// Pre-annotating a relation pass from a finished entity pass.
import { expect, test } from 'vitest';
import { cli, makeTask, put, readAnnotations, scratch, xmlOf } from '../support/files';
import { keyboard, openNote, scriptedModel } from '../support/notes';

const ENTITIES = 'On {March 3, 2014|DATE}, she had a {colonoscopy|A neg}.';
const LINKED = 'On {March 3, 2014|DATE #d}, she had a {colonoscopy|B in:d}.';
const idsOf = ({ entities, links }) => [...entities, ...links].map(({ id }) => id);

test("gold entities keep their ids and values, and each annotator's link gets their own id", async () => {
  const folder = scratch();
  const path = makeTask(folder, 'n', ENTITIES, { 'Temporal-Entity.gold.completed': ENTITIES });
  for (let run = 0; run < 2; run++)
    expect(cli('predict', folder, '--keep-entities', '--device', 'cpu', '--out', folder).status).toBe(0);
  const gold = readAnnotations(`${path}.Temporal-Entity.gold.completed.xml`);
  const pre = readAnnotations(`${path}.Temporal-Relation.preannotation.completed.xml`);
  expect([pre.entities, pre.links.map(({ id }) => id)]).toEqual([gold.entities, ['1@r@n@preannotation']]);

  for (const annotator of ['ann', 'bo']) {
    await keyboard(await openNote(path, scriptedModel(LINKED), { annotator }))('enter', 'shift+c');
    const own = readAnnotations(`${path}.Temporal-Relation.${annotator}.completed.xml`);
    const { Value, ...kept } = own.entities[0].properties;
    expect(Value).toBe('2014-03-03');
    expect([own.entities.with(0, { ...own.entities[0], properties: kept }), own.links.map(({ id }) => id)]).toEqual([
      gold.entities,
      [`1@r@n@${annotator}`],
    ]);
  }
});

test('without a finished entity pass, nothing can be kept', () => {
  const folder = scratch();
  makeTask(folder, 'n', ENTITIES);
  expect(cli('predict', folder, '--keep-entities', '--device', 'cpu')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('n has no finished entity pass'),
  });
});

test("what Anafora copied from a pre-annotation takes the annotator's name once they confirm it", async () => {
  const path = makeTask(scratch(), 'n', LINKED);
  const file = put(`${path}.Temporal-Relation.ann.inprogress.xml`, xmlOf(LINKED, 'n', 'preannotation'));
  await keyboard(await openNote(path, scriptedModel(LINKED)))('enter');
  expect(idsOf(readAnnotations(file))).toEqual(['1@e@n@ann', '2@e@n@ann', '1@r@n@ann']);
  expect(readAnnotations(file).links[0]).toMatchObject({ source: '1@e@n@ann', target: '2@e@n@ann' });
});
