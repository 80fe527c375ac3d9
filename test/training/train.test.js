import { expect, test } from 'vitest';
import { withoutFactors } from '../../server/model/network/lowRank';
import { isPretrained } from '../../server/model/network/model';
import { loadBase, loadModel, saveModel } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { assess } from '../../server/model/training/assess';
import { pretrain } from '../../server/model/training/pretrain';
import { trainingSettings } from '../../server/model/training/settings';
import { makeSilver } from '../../server/model/training/silver';
import { train } from '../../server/model/training/train';
import { sayLinks, scratch } from '../support/files';
import { labelled, TINY_MODERN_BERT, TOY_SETTINGS, toyNotes, writeTinyBert } from '../support/tinyBert';

const base = await loadBase(writeTinyBert());
const settingsWith = (settings) => trainingSettings.parse({ ...TOY_SETTINGS, ...settings });
const run = (settings, more) =>
  train({
    name: 'toy',
    base,
    notes: toyNotes(16),
    dev: toyNotes(3, 1),
    seed: 1,
    device: 'cpu',
    settings: settingsWith(settings),
    ...more,
  });
const trained = await run({}, { notes: toyNotes(32), dev: toyNotes(8, 1) });

test('learns every task, moves the whole encoder, and keeps its scores through a save', async () => {
  const folder = scratch();
  saveModel(folder, trained.model);
  const { scores } = await assess(await loadModel(folder), toyNotes(6, 2), 'cpu');
  for (const score of Object.values(scores)) expect(score).toBeGreaterThan(0.9);
  for (const [name, weight] of Object.entries(base.weights))
    expect(trained.model.weights[name], name).not.toEqual(weight);
});

test('ModernBERT learns by a low rank, and its difference rebuilds it from the checkpoint', async () => {
  const modern = await loadBase(TINY_MODERN_BERT);
  const settings = { rank: 4, frozenLayers: 1, epochs: 10, learningRate: 0.02, architecture: { sharedLayers: 3 } };
  const { model, difference } = await run(settings, { base: modern, notes: toyNotes(32), dev: [] });
  const folder = scratch();
  saveModel(folder, model);
  const { scores } = await assess(await loadModel(folder), toyNotes(6, 2), 'cpu');
  for (const score of Object.values(scores)) expect(score).toBeGreaterThan(0.9);
  expect(Object.keys(difference).filter((name) => isPretrained(name) || name.includes('layer.0'))).toEqual([]);
  expect(model.weights['encoder.layer.1.mlp.Wo.weight']).not.toEqual(modern.weights['encoder.layer.1.mlp.Wo.weight']);
  expect(withoutFactors({ ...modern.weights, ...difference })).toEqual(model.weights);
});

test('the seed decides the result, and an interrupted run resumes to the same weights', async () => {
  const whole = await run({ epochs: 4 });
  expect((await run({ epochs: 4 }, { seed: 2 })).history).not.toEqual(whole.history);

  const checkpoints = { folder: scratch(), everySeconds: 0 };
  const interrupt = ({ epoch }) => {
    if (epoch === 3) throw new Error('interrupted');
  };
  await expect(run({ epochs: 4 }, { checkpoints, onProgress: interrupt })).rejects.toThrow('interrupted');
  const resumedAt = [];
  const resumed = await run({ epochs: 4 }, { checkpoints, onResume: (epoch) => resumedAt.push(epoch) });
  await run({ epochs: 1 }, { checkpoints, onResume: (epoch) => resumedAt.push(epoch) });
  expect(resumedAt).toEqual([2]);
  expect(resumed.history).toEqual(whole.history);
  expect(resumed.model.weights).toEqual(whole.model.weights);
});

test('a model that does not learn to find entities scores 0 on them', async () => {
  const { scores } = await run({ epochs: 1, lossWeights: { tags: 0 } });
  expect(scores).toMatchObject({ event: 0, timex: 0 });
});

test('stops early when dev gets no better, and keeps the best epoch', async () => {
  const { history, bestEpoch } = await run({ epochs: 100, patience: 2 }, { base: trained.model });
  expect(history.length).toBeLessThan(100);
  expect(history.length).toBe(bestEpoch + 2);
});

test("a child keeps its parent's labels and head rows, adds new ones, and leaves frozen layers alone", async () => {
  const notes = [labelled('{scan|BO #s} and {biopsy|B after:s}')];
  const { model } = await run(
    { epochs: 1, headLearningRate: 1e-9, frozenLayers: 1 },
    { base: trained.model, notes, dev: [] },
  );
  const parent = trained.model.weights;
  expect(model.config.labels.linkTypes).toEqual(['CONTAINS', 'BEFORE']);
  expect(model.config.labels.properties.DocTimeRel).toEqual([
    ...trained.model.config.labels.properties.DocTimeRel,
    'BEFORE/OVERLAP',
  ]);
  expect([...model.weights['head.pairs.weight'].data.subarray(0, 48)]).toEqual(
    [...parent['head.pairs.weight'].data].map((value) => expect.closeTo(value, 5)),
  );
  const moved = Object.keys(parent).filter(
    (name) => isPretrained(name) && model.weights[name].data.some((value, i) => value !== parent[name].data[i]),
  );
  expect(new Set(moved.map((name) => name.slice(0, 15)))).toEqual(new Set(['encoder.layer.1']));
});

test('silver data holds confident links, covers nothing, and never a rejected link', async () => {
  const teacher = await Predictor.open(trained.model, 'cpu');
  const { text } = toyNotes(1, 5)[0];
  const label = (rejectedLinks, threshold = 0.6) =>
    makeSilver(teacher, [{ name: 'n', text, rejectedLinks, rejectedEntities: [] }], { threshold, weight: 0.3 });
  const [silver] = await label([]);
  expect(silver).toMatchObject({ coverage: { stretches: [] }, silver: { weight: 0.3 } });
  expect(sayLinks(silver.annotations, text).sort()).toEqual(sayLinks(toyNotes(1, 5)[0].annotations, text).sort());
  const [best] = (await teacher.annotate('n', text)).links();
  expect((await label([best]))[0].annotations.links).toHaveLength(1);
  expect(await label([], 1)).toEqual([]);
});

test('pre-training learns to fill in masked words, and leaves the heads as they were', async () => {
  const losses = [];
  const settings = settingsWith({ pretraining: { epochs: 20, learningRate: 0.003 } });
  const model = await pretrain({
    base: trained.model,
    texts: toyNotes(30).map(({ text }) => text),
    settings,
    seed: 1,
    device: 'cpu',
    onProgress: ({ loss }) => losses.push(loss),
  });
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  expect(mean(losses.slice(-15))).toBeLessThan(0.8 * mean(losses.slice(0, 15)));
  expect(Object.keys(model.weights)).toEqual(Object.keys(trained.model.weights));
  expect(model.weights['head.tags.weight']).toBe(trained.model.weights['head.tags.weight']);
  expect(model.weights['encoder.layer.0.output.dense.weight']).not.toEqual(
    trained.model.weights['encoder.layer.0.output.dense.weight'],
  );
});

test('with shared layers, one window teaches tags and links, and the shapes of words are learned', async () => {
  const markup = 'He had {MASS|O #m} and no mass. She {will|O asp initiates:s} have a {scan|A #s}.';
  const notes = [...toyNotes(32), ...Array.from({ length: 8 }, () => labelled(markup))];
  const swapped = labelled('He had mass and no {MASS|O}.');
  const architecture = { pairHidden: 16, sharedLayers: 1, wordShapes: true, dateSides: true, chains: true };
  const { model } = await run({ architecture }, { notes: [...notes, ...Array(6).fill(swapped)], dev: [] });
  const folder = scratch();
  saveModel(folder, model);
  const saved = await loadModel(folder);
  const { scores } = await assess(saved, toyNotes(6, 2), 'cpu');
  for (const score of Object.values(scores)) expect(score).toBeGreaterThan(0.9);

  const predictor = await Predictor.open(saved, 'cpu');
  const spans = async (text) => (await predictor.tag(text)).mentions.map(({ span: [{ start }] }) => start);
  expect(await spans('He had mass and no MASS.')).toEqual([19]);
  expect(await spans('He had MASS and no mass.')).toEqual([7]);
  const { links } = (await predictor.annotate('note', labelled(markup).text)).annotations();
  expect(links.map(({ kind, type }) => `${kind} ${type}`)).toEqual(['ALINK INITIATES']);
  await expect(run({ architecture: { sharedLayers: 2 } })).rejects.toThrow("below the encoder's 2 layers");
});
