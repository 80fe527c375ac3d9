import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProblems } from '../../server/core/annotation/checks';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { assess } from '../../server/model/training/assess';
import { countData, loadCard } from '../../server/model/training/card';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { readPublicNotes } from '../../models/publicNotes';
import { readSplits } from '../../models/splits';
import { DATA, hasData } from '../support/files';

const read = (split) => readPublicNotes(join(DATA, 'unlabelled'), split);

test.skipIf(!hasData)('the labels fit their texts, pass every check, and share no note between splits', () => {
  const notes = ['train', 'dev', 'test'].flatMap(read);
  expect(new Set(notes.map(({ name }) => name)).size).toBe(notes.length);
  expect(
    notes.filter(({ annotations, text }) => findProblems(annotations, text).length > 0).map(({ name }) => name),
  ).toEqual([]);
});

test.skipIf(!hasData)("the starter's card tells the truth about the public notes", async () => {
  const card = loadCard(STARTER_MODEL);
  const splits = readSplits(join(DATA, 'unlabelled'));
  splits.dev.push(...readStarterCorpus('treatments').dev);
  for (const role of ['public', 'hospital', 'corpus', 'dev', 'test'])
    expect(card.data[role], role).toEqual(countData(splits[role]));
  const { scores } = await assess(await loadModel(STARTER_MODEL), read('test'), 'cpu');
  for (const [task, score] of Object.entries(card.scores.test)) expect(scores[task], task).toBeCloseTo(score, 2);
});
