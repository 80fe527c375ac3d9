import { join } from 'node:path';
import { expect, test } from 'vitest';
import { standingOf } from '../../server/project/work/standing';
import { Project } from '../../server/project/project';
import { put, scratch } from '../support/files';
import { makeProject } from '../support/projects';

/** A name that starts with a dot is a mark, and any other an Anafora file. All are empty, since only names count. */
function addTask(folder, name, files) {
  put(join(folder, name, name), 'Text');
  for (const file of files) put(join(folder, name, file.startsWith('.') ? file : `${name}.Temporal-${file}.xml`), '');
}

function standings(folder, pass) {
  return Project.open([folder], { pass }).notes.map((task) => standingOf(task, task.scheme.pass));
}

function said(folder, files, pass) {
  addTask(folder, 'note', files.split(' ').filter(Boolean));
  const [{ stage, hasRoom }] = standings(folder, pass);
  return hasRoom ? `${stage}, room` : stage;
}

test.each([
  ['', 'open, room'],
  ['Relation.preannotation.completed', 'open, room'],
  ['Entity.ann.completed Entity.bo.completed Entity.gold.completed', 'open, room'],
  ['Relation.ann.completed', 'open, room'],
  ['Relation.ann.inprogress Relation.ann.completed', 'open, room'],
  ['Relation.ann.inprogress Relation.bo.inprogress', 'annotating'],
  ['Relation.ann.completed Relation.bo.inprogress', 'annotating'],
  ['Relation.ann.completed Relation.bo.completed', 'ready'],
  ['Relation.ann.completed Relation.bo.completed Relation.cy.inprogress', 'ready'],
  ['Relation.ann.completed Relation.bo.completed Relation-Adjudication.jo.inprogress', 'adjudicating'],
  ['Relation.ann.completed Relation.bo.completed Entity-Adjudication.jo.inprogress', 'ready'],
  ['Relation.gold.completed', 'gold'],
  ['Relation-Adjudication.gold.completed', 'gold'],
  ['Relation.gold.completed Relation-Adjudication.jo.completed', 'gold'],
  ['.noassign', 'held'],
  ['.noassign Relation.ann.inprogress', 'held'],
  ['.noassign Relation.ann.completed Relation.bo.completed', 'ready'],
  ['.nolimit Relation.ann.inprogress Relation.bo.inprogress', 'annotating, room'],
  ['.nolimit Relation.ann.completed Relation.bo.completed', 'ready, room'],
  ['.nolimit .noassign Relation.ann.completed Relation.bo.completed', 'ready'],
  ['.nolimit Relation-Adjudication.jo.inprogress', 'adjudicating'],
  ['.nolimit Relation.gold.completed', 'gold'],
])('a note for two with [%s] is %s', (files, expected) => {
  expect(said(scratch(), files)).toBe(expected);
});

const project = (entity, relation) =>
  makeProject(
    `<schema name="Temporal"><mode name="Entity" ${entity}/><mode name="Relation" preannotationFrom="Entity" ${relation}/></schema>`,
    {},
  );

test.each([
  ['', 'open, room'],
  ['Relation.ann.inprogress', 'annotating'],
  ['Relation.ann.completed', 'ready'],
  ['Relation.ann.completed Relation.bo.inprogress', 'annotating'],
  ['.nolimit Relation.ann.inprogress', 'annotating, room'],
])('a note for one with [%s] is %s, by directSetGold as by doubleShare', (files, expected) => {
  const single = scratch();
  put(join(single, 'chronolens.json'), '{ "doubleShare": 0 }');
  expect([said(project('', 'directSetGold="true"'), files), said(single, files)]).toEqual([expected, expected]);
});

test('directSetGold holds for its own mode alone', () => {
  const needed = (pass) => {
    const folder = project('directSetGold="true"', '');
    addTask(folder, 'note', []);
    return standings(folder, pass)[0].needed;
  };
  expect([needed('Temporal-Entity'), needed('Temporal-Relation')]).toEqual([1, 2]);
});

test.each([
  ['', 'held'],
  ['Entity.ann.completed', 'held'],
  ['Entity.preannotation.completed', 'held'],
  ['Entity.gold.completed', 'open, room'],
  ['Relation.preannotation.completed', 'open, room'],
])('under needPreannotation, a note with [%s] is %s', (files, expected) => {
  expect(said(project('', 'needPreannotation="true"'), files)).toBe(expected);
});

test('doubleShare takes about its share of the patients, with all of their notes', () => {
  const folder = scratch();
  put(join(folder, 'chronolens.json'), '{ "doubleShare": 0.25 }');
  for (let i = 0; i < 400; i++) put(join(folder, `n${i}.txt`), 'Text');
  const rows = Array.from({ length: 400 }, (_, i) => `n${i},p${i % 200}`);
  put(join(folder, 'notes.csv'), ['note,patient', ...rows].join('\n'));
  const needed = standings(folder).map((standing) => standing.needed);
  expect(needed.slice(0, 200)).toEqual(needed.slice(200));
  expect(needed.filter((count) => count === 2).length / 400).toBeCloseTo(0.25, 1);
});
