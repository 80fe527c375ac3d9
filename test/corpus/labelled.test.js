import { appendFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { gatherLabels } from '../../server/project/learning/labelled';
import { Project } from '../../server/project/project';
import { GOLD, makeTask, put, sayEntities, sayLinks, scratch, xmlOf } from '../support/files';
import { keyboard, openNote, scriptedModel, shown, suggesting } from '../support/notes';
import { exportWork } from '../support/projects';

const NOTE = 'On {May|DATE #d} a {scan|B #s in:d} showed no {mass|B neg in:s}. She has {pain|O}.';
const ONE = 'On May a scan showed no mass. She has {pain|O}.';
const gather = (folder) => gatherLabels(Project.open([folder]), 'ann');

async function after(...keys) {
  const { note, path } = await suggesting(NOTE);
  await keyboard(note)(...keys);
  return await gather(dirname(path));
}

test("gold wins, then the annotator's own; pre-annotation is never a label", async () => {
  const folder = scratch();
  makeTask(folder, 'a', NOTE, { [GOLD]: ONE, 'Temporal-Relation.ann.completed': NOTE });
  makeTask(folder, 'b', NOTE, { 'Temporal-Relation.al.completed': NOTE, 'Temporal-Relation.ann.completed': ONE });
  makeTask(folder, 'c', NOTE, { 'Temporal-Relation.preannotation.completed': NOTE });
  makeTask(folder, 'd', NOTE, { 'Temporal-Entity.gold.completed': ONE });
  const { finished, partial, untouched } = await gather(folder);
  expect(
    finished.map(({ name, annotations, text, coverage }) => [
      name,
      sayEntities(annotations, text),
      coverage.stretches[0].linkTypes,
    ]),
  ).toEqual([
    ['a', ['pain'], undefined],
    ['b', ['pain'], undefined],
    ['d', ['pain'], []],
  ]);
  expect([partial, untouched.map(({ name }) => name)]).toEqual([[], ['c']]);
});

test('an accepted link teaches itself, but not the unconfirmed attributes of its ends', async () => {
  const [{ annotations, coverage, text }] = (await after('3', 'j', 'y')).partial;
  expect(sayLinks(annotations, text)).toEqual(['scan CONTAINS mass']);
  expect(annotations.entities.flatMap(({ properties }) => Object.values(properties)).filter(Boolean)).toEqual([]);
  expect(coverage.stretches).toEqual([]);
});

test('a review covers its sentence, a rejection teaches, and an undone decision does not', async () => {
  const [note] = (await after('j', 'j', 'x', 'enter', 'x', 'u')).partial;
  expect(note).toMatchObject({
    coverage: { stretches: [{ start: 0, end: 29 }] },
    rejectedLinks: [{ source: 'TIMEX3@3,6', target: 'EVENT@9,13' }],
    rejectedEntities: [],
  });
  expect((await after('enter', 'u')).partial).toEqual([]);
});

test('suggestions that Anafora copied into an unfinished file are not labels', async () => {
  const path = makeTask(scratch(), 'note', NOTE);
  put(
    `${path}.Temporal-Relation.bo.inprogress.xml`,
    xmlOf(NOTE, 'note', 'preannotation').replaceAll('4@e@note@preannotation', '4@e@note@bo'),
  );
  const [{ annotations, text }] = (await gather(dirname(path))).partial;
  expect([sayEntities(annotations, text), annotations.links]).toEqual([['pain'], []]);
});

test('they are once their sentence is reviewed, and until then their values show as suggested', async () => {
  const { path, reopen } = await suggesting(NOTE);
  put(`${path}.Temporal-Relation.ann.inprogress.xml`, xmlOf(NOTE, 'note', 'preannotation'));
  await keyboard(await reopen())('enter');
  expect(shown(await reopen(), 'entities')).toEqual(['May', 'scan B', 'mass B neg', 'pain O?']);
  const [{ annotations, text }] = (await gather(dirname(path))).partial;
  expect([sayEntities(annotations, text), annotations.links.length]).toEqual([['May', 'scan', 'mass'], 2]);
});

test('an export inside the workspace is not learned from twice', async () => {
  const { note, path } = await suggesting(NOTE);
  await keyboard(note)('enter');
  const root = dirname(dirname(path));
  await exportWork(root, 'ann', join(root, 'export'), 'utf-8');
  expect((await gather(root)).partial).toMatchObject([{ coverage: { stretches: [{ start: 0 }] } }]);
});

test('a damaged or misaligned note is skipped and named', async () => {
  const folder = scratch();
  put(`${makeTask(folder, 'damaged', NOTE)}.${GOLD}.xml`, '<data>');
  makeTask(folder, 'shifted', `xx${NOTE}`, { [GOLD]: NOTE });
  makeTask(folder, 'sound', NOTE, { [GOLD]: NOTE });
  expect(await gather(folder)).toMatchObject({
    finished: [{ name: 'sound' }],
    passedOver: [
      { name: 'damaged', reason: expect.stringMatching(/not well-formed/) },
      { name: 'shifted', reason: expect.stringMatching(/cut through words/) },
    ],
  });

  const { note, path } = await suggesting(NOTE);
  await keyboard(note)('enter');
  appendFileSync(path, '!');
  expect((await gather(dirname(path))).passedOver).toEqual([
    { name: 'note', reason: expect.stringMatching(/has changed/) },
  ]);
});

test('what was skipped in completing a note teaches nothing, while a file with no such record covers its whole note', async () => {
  const { note, path } = await suggesting(NOTE);
  await keyboard(note)('enter', 'shift+c', '>anyway');
  const pain = note.context.text.indexOf('pain');
  const { finished, skimmed } = await gather(dirname(path));
  expect([finished, skimmed[0].coverage.hasEntitiesAt(3), skimmed[0].coverage.hasEntitiesAt(pain)]).toEqual([
    [],
    true,
    false,
  ]);

  rmSync(`${path}.ann.decisions.jsonl`);
  expect((await gather(dirname(path))).finished[0].coverage.isWhole).toBe(true);
});

test('nor does it when the relation pass starts from that entity pass', async () => {
  const { note, path } = await suggesting(NOTE, { settings: { pass: 'Temporal-Entity' } });
  await keyboard(note)('enter', 'shift+c', '>anyway');
  await keyboard(await openNote(path, scriptedModel(NOTE)))('c');
  const [{ coverage, text }] = (await gather(dirname(path))).partial;
  expect([coverage.hasEntitiesAt(3), coverage.hasEntitiesAt(text.indexOf('pain'))]).toEqual([true, false]);
});

test('a review says nothing of links to an entity that was marked after it, until it is done again', async () => {
  const { note, path, reopen } = await suggesting(NOTE);
  await keyboard(note)('enter', 'enter', 'shift+k', 'e', '>showed', 'enter');
  const end = (word) => {
    const start = note.context.text.indexOf(word);
    return { key: `EVENT@${start},${start + word.length}`, start };
  };
  const ruledOut = async () => {
    const [{ coverage }] = (await gather(dirname(path))).partial;
    return [
      ['scan', 'pain'],
      ['showed', 'mass'],
      ['showed', 'pain'],
    ].map(([a, b]) => coverage.hasLinksBetween(end(a), end(b), 'CONTAINS'));
  };
  expect(await ruledOut()).toEqual([true, true, false]);
  await keyboard(await reopen())('shift+j', 'enter');
  expect(await ruledOut()).toEqual([true, true, true]);
});
