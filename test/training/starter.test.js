import { expect, test } from 'vitest';
import { findProblems } from '../../server/core/annotation/checks';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { assess } from '../../server/model/training/assess';
import { countData, loadCard } from '../../server/model/training/card';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';

test.each(['corpus', 'treatments'])('the notes of %s pass every check', (folder) => {
  const notes = Object.values(readStarterCorpus(folder)).flat();
  expect(new Set(notes.map(({ name }) => name)).size).toBe(notes.length);
  expect(
    notes.flatMap(({ name, annotations, text }) =>
      findProblems(annotations, text).map(({ message }) => `${name}: ${message}`),
    ),
  ).toEqual([]);
});

test("the starter's card tells the truth about its synthetic data and scores", async () => {
  const card = loadCard(STARTER_MODEL);
  const { test: heldOut } = readStarterCorpus('hospital');
  expect(card.data['hospital test']).toEqual(countData(heldOut));
  const { scores } = await assess(await loadModel(STARTER_MODEL), heldOut, 'cpu');
  for (const [task, score] of Object.entries(card.scores['hospital test']))
    expect(scores[task], task).toBeCloseTo(score, 2);
});
