import { expect, test } from 'vitest';
import { adamW, clipFactor, stepCorrection } from '../../server/model/graph/adamw';
import { gradients } from '../../server/model/graph/gradients';
import { Graph } from '../../server/model/graph/graph';
import { toOnnx } from '../../server/model/graph/onnx';
import { lookUpRows } from '../../server/model/network/batch';
import { jointLoss, onePass } from '../../server/model/network/heads';
import { withFactors } from '../../server/model/network/lowRank';
import { initialWeights, WORD_EMBEDDINGS } from '../../server/model/network/model';
import { Random } from '../../server/model/network/random';
import { openSession } from '../../server/model/runtime/session';
import { Dataset } from '../../server/model/training/dataset';
import { trainingSettings } from '../../server/model/training/settings';
import { labelled, TINY_MODERN_BERT, tinyModel, toyNotes } from '../support/tinyBert';

test.each([
  ['the deeper head', { breaks: 3 }],
  ['the published head', { pairHidden: 0, typeEmbeddings: false }],
  ['ModernBERT and low-rank factors', { sharedLayers: 2 }, TINY_MODERN_BERT],
])('every gradient of the whole model matches finite differences, with %s', async (_, architecture, folder) => {
  // One note is partly labelled, so the loss over sets of labels is covered too.
  const partial = labelled('{May|DATE} {scan|B}');
  const rejectedLinks = [{ kind: 'TLINK', source: 'TIMEX3@0,3', type: 'CONTAINS', target: 'EVENT@4,8' }];
  const notes = [...toyNotes(2), { ...partial, covered: [], rejectedLinks }];
  const model = await tinyModel(notes, architecture, folder);
  const random = new Random(1);
  const build = (scope) =>
    jointLoss(
      onePass(
        withFactors(scope, 2, (name) => /mlp/.test(name)),
        model.config,
      ),
    );
  const { [WORD_EMBEDDINGS]: table, ...weights } = initialWeights(build, model.weights, random);
  for (const { data } of Object.values(weights)) data.forEach((value, i) => (data[i] = value + 0.1 * random.normal()));
  const dataset = new Dataset(notes, model, trainingSettings.parse({ batchTokens: 1000 }));
  const step = dataset.step(dataset.epoch(random)[0], random);
  const values = { ...weights, words: lookUpRows(table, step.lookups.words.ids, step.lookups.words.dims) };

  const graph = new Graph();
  const loss = build({ graph, weight: (name, dims) => graph.input(name, dims), dropout: (x) => x });
  const found = gradients(
    loss,
    Object.keys(values).map((name) => graph.inputs.get(name)),
  );
  expect([...found.keys()].sort()).toEqual(Object.keys(values).sort());
  const session = await openSession(
    toOnnx(graph, { loss, ...Object.fromEntries([...found].map(([name, value]) => [`d ${name}`, value])) }),
    'cpu',
  );
  const run = (changed) => session.run({ ...step.inputs, ...values, ...changed });
  const analytic = await run();

  const STEP = 0.01;
  for (const [name, { dims, data }] of Object.entries(values)) {
    const gradient = analytic[`d ${name}`].native.data;
    const norm = Math.hypot(...gradient) || 1;
    // Along the gradient, where the signal is largest, plus a random direction, which would show a missing term.
    const direction = gradient.map((value) => value / norm + random.normal() / Math.sqrt(data.length));
    const lossAt = async (sign) =>
      (await run({ [name]: { dims, data: data.map((value, i) => value + sign * STEP * direction[i]) } })).loss.native
        .data[0];
    const measured = ((await lossAt(1)) - (await lossAt(-1))) / (2 * STEP);
    const predicted = gradient.reduce((sum, value, i) => sum + value * direction[i], 0);
    expect(Math.abs(measured - predicted), name).toBeLessThan(0.005 * Math.abs(predicted) + 1e-4);
  }
});

test('AdamW and clipping follow their formulas', async () => {
  const graph = new Graph();
  const [weight, m, v, gradient] = ['weight', 'm', 'v', 'gradient'].map((name) => graph.input(name, [1, 2]));
  const next = adamW({ weight, m, v }, gradient, graph.input('step', []), graph.scalar(1 - 0.1 * 0.01));
  const session = await openSession(
    toOnnx(graph, { w2: next.weight, m2: next.m, v2: next.v, clip: clipFactor([gradient], 1) }),
    'cpu',
  );
  const row = (...numbers) => ({ dims: [1, 2], data: Float32Array.from(numbers) });
  let state = { weight: row(1, 0), m: row(0, 0), v: row(0, 0) };
  let [w, mean, square] = [1, 0, 0];
  for (const [t, g] of [
    [1, 3],
    [2, -0.3],
    [3, 0.6],
  ]) {
    const { w2, m2, v2, clip } = await session.run({
      ...state,
      gradient: row(g, (4 * g) / 3),
      step: { dims: [], data: Float32Array.of(0.1 * stepCorrection(t)) },
    });
    state = { weight: w2, m: m2, v: v2 };
    [mean, square] = [0.9 * mean + 0.1 * g, 0.999 * square + 0.001 * g * g];
    w -= 0.1 * (0.01 * w + mean / (1 - 0.9 ** t) / Math.sqrt(square / (1 - 0.999 ** t)));
    expect(w2.native.data[0]).toBeCloseTo(w, 5);
    expect(clip.native.data[0]).toBeCloseTo(Math.min(1, 3 / (5 * Math.abs(g))), 5);
  }
});
