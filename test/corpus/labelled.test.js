import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { exportWork } from '../../server/corpus/export';
import { gatherLabels } from '../../server/corpus/labelled';
import { GOLD, makeTask, put, sayEntities, sayLinks, scratch, xmlOf } from '../support/files';
import { keyboard, shown, suggesting } from '../support/notes';

const NOTE = 'On {May|DATE #d} a {scan|B #s in:d} showed no {mass|B neg in:s}. She has {pain|O}.';
const ONE = 'On May a scan showed no mass. She has {pain|O}.';
const gather = (folder) => gatherLabels([folder], 'utf-8', 'ann');

async function after(...keys) {
  const { note, path } = await suggesting(NOTE);
  await keyboard(note)(...keys);
  return gather(dirname(path));
}

test("gold wins, then the annotator's own; pre-annotation is never a label", () => {
  const folder = scratch();
  makeTask(folder, 'a', NOTE, { [GOLD]: ONE, 'Temporal-Relation.ann.completed': NOTE });
  makeTask(folder, 'b', NOTE, { 'Temporal-Relation.al.completed': NOTE, 'Temporal-Relation.ann.completed': ONE });
  makeTask(folder, 'c', NOTE, { 'Temporal-Relation.preannotation.completed': NOTE });
  makeTask(folder, 'd', NOTE, { 'Temporal-Entity.gold.completed': ONE });
  const { finished, partial, untouched } = gather(folder);
  expect(
    finished.map(({ name, annotations, text, covered }) => [
      name,
      sayEntities(annotations, text),
      covered[0].linkTypes,
    ]),
  ).toEqual([
    ['a', ['pain'], undefined],
    ['b', ['pain'], undefined],
    ['d', ['pain'], []],
  ]);
  expect([partial, untouched.map(({ name }) => name)]).toEqual([[], ['c']]);
});

test('an accepted link teaches itself, but not the unconfirmed attributes of its ends', async () => {
  const [{ annotations, covered, text }] = (await after('3', 'j', 'y')).partial;
  expect(sayLinks(annotations, text)).toEqual(['scan CONTAINS mass']);
  expect(annotations.entities.flatMap(({ properties }) => Object.values(properties)).filter(Boolean)).toEqual([]);
  expect(covered).toEqual([]);
});

test('a review covers its sentence, a rejection teaches, and an undone decision does not', async () => {
  const [note] = (await after('j', 'j', 'x', 'enter', 'x', 'u')).partial;
  expect(note).toMatchObject({
    covered: [{ start: 0, end: 29 }],
    rejectedLinks: [{ source: 'TIMEX3@3,6', target: 'EVENT@9,13' }],
    rejectedEntities: [],
  });
  expect((await after('enter', 'u')).partial).toEqual([]);
});

test('suggestions that Anafora copied into an unfinished file are not labels', () => {
  const path = makeTask(scratch(), 'note', NOTE);
  put(
    `${path}.Temporal-Relation.bo.inprogress.xml`,
    xmlOf(NOTE, 'note', 'preannotation').replaceAll('4@e@note@preannotation', '4@e@note@bo'),
  );
  const [{ annotations, text }] = gather(dirname(path)).partial;
  expect([sayEntities(annotations, text), annotations.links]).toEqual([['pain'], []]);
});

test('they are once their sentence is reviewed, and until then their values show as suggested', async () => {
  const { path, reopen } = await suggesting(NOTE);
  put(`${path}.Temporal-Relation.ann.inprogress.xml`, xmlOf(NOTE, 'note', 'preannotation'));
  await keyboard(await reopen())('enter');
  expect(shown(await reopen(), 'entities')).toEqual(['May', 'scan B', 'mass B neg', 'pain O?']);
  const [{ annotations, text }] = gather(dirname(path)).partial;
  expect([sayEntities(annotations, text), annotations.links.length]).toEqual([['May', 'scan', 'mass'], 2]);
});

test('an export inside the workspace is not learned from twice', async () => {
  const { note, path } = await suggesting(NOTE);
  await keyboard(note)('enter');
  const root = dirname(dirname(path));
  exportWork(root, 'ann', join(root, 'export'), 'utf-8');
  expect(gather(root).partial).toMatchObject([{ covered: [{ start: 0 }] }]);
});

test('a damaged or misaligned note is skipped and named', async () => {
  const folder = scratch();
  put(`${makeTask(folder, 'damaged', NOTE)}.${GOLD}.xml`, '<data>');
  makeTask(folder, 'shifted', `xx${NOTE}`, { [GOLD]: NOTE });
  makeTask(folder, 'sound', NOTE, { [GOLD]: NOTE });
  expect(gather(folder)).toMatchObject({
    finished: [{ name: 'sound' }],
    skipped: [expect.stringMatching(/damaged.*not well-formed/), expect.stringMatching(/shifted.*cut through words/)],
  });

  const { note, path } = await suggesting(NOTE);
  await keyboard(note)('enter');
  appendFileSync(path, '!');
  expect(gather(dirname(path)).skipped).toEqual([expect.stringMatching(/has changed/)]);
});
