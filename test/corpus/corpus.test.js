import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import * as files from '../../server/storage/files';
import { notesAfter, UncertaintyOrder } from '../../server/project/progress/nextNote';
import { parseSettings } from '../../server/project/settings';
import { reviewedShare } from '../../server/editor/session/loadNote';
import { Project } from '../../server/project/project';
import { GOLD, makeTask, put, scratch } from '../support/files';
import { keyboard, suggesting } from '../support/notes';
import { listCorpus } from '../support/projects';

const NOTE = 'A {scan|B}. Some {pain|O}.';
const list = (folder) => listCorpus([folder], 'Temporal-Relation', 'ann');

test('states come from file names, and Next Note goes round the open ones', () => {
  const folder = scratch();
  makeTask(folder, 'a', NOTE, { 'Temporal-Relation.ann.inprogress': NOTE, 'Temporal-Relation.bo.completed': NOTE });
  makeTask(folder, 'b', NOTE, { 'Temporal-Relation.ann.inprogress': NOTE, 'Temporal-Relation.ann.completed': NOTE });
  makeTask(folder, 'c', NOTE, {
    'Temporal-Relation.preannotation.completed': NOTE,
    'Temporal-Entity.ann.completed': NOTE,
  });
  makeTask(folder, 'd', NOTE, { [GOLD]: NOTE });
  put(join(folder, 'e', 'loose.txt'), 'Text');
  put(join(folder, 'e', 'other.csv'), 'Text');
  const corpus = list(folder);
  expect(corpus.map(({ name, state, others }) => [name, state, ...others].join(' '))).toEqual([
    'a inprogress bo',
    'b completed',
    'c new',
    'd gold gold',
    'loose new',
  ]);
  expect(notesAfter(corpus, corpus[2].path).map(({ name }) => name)).toEqual(['loose', 'a']);
  expect(notesAfter(corpus).map(({ name }) => name)).toEqual(['a', 'c', 'loose']);
});

test('5,000 notes are listed without reading one', () => {
  const folder = scratch();
  // None of these could be read as a note or as XML.
  for (let i = 0; i < 5000; i++)
    for (const suffix of ['', '.Temporal-Relation.ann.completed.xml'])
      put(join(folder, `n${i}`, `n${i}${suffix}`), Buffer.of(255));
  const readers = ['readBytes', 'readXml', 'readAnaforaFile'].map((name) => vi.spyOn(files, name));
  expect(list(folder).filter(({ state }) => state === 'completed')).toHaveLength(5000);
  for (const reader of readers) expect(reader).not.toHaveBeenCalled();
});

test('progress is the share of reviewed sentences', async () => {
  const { note, path } = await suggesting(NOTE);
  await keyboard(note)('enter');
  expect(reviewedShare(path, parseSettings({ annotator: 'ann' }))).toBe(0.5);
});

test('by uncertainty, the note with scores nearest one half comes first', async () => {
  const folder = scratch();
  for (const score of ['0.99', '0.55', '0.8']) put(join(folder, `${score}.txt`), score);
  put(join(folder, '0.txt'), Buffer.of(255));
  const model = {
    describe: async () => ({}),
    tag: async (text) => ({ mentions: [{ score: Number(text) }], nearMisses: [] }),
    relate: async () => ({ links: [], properties: {} }),
  };
  expect((await new UncertaintyOrder(model).leastSure(list(folder), Project.open([folder]))).name).toBe('0.55');
});
