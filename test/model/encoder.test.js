import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Graph, sizeOf } from '../../server/model/graph/graph';
import { toOnnx } from '../../server/model/graph/onnx';
import { lookUpRows, makeBatch } from '../../server/model/network/batch';
import { attention } from '../../server/model/network/attention';
import { encoderConfig } from '../../server/model/network/config';
import { encode } from '../../server/model/network/encoder';
import { inferenceScope } from '../../server/model/network/inference';
import { initialWeights, wordEmbeddings } from '../../server/model/network/model';
import { Random } from '../../server/model/network/random';
import { encodeSections, taggingWindows } from '../../server/model/network/windows';
import { locateBase } from '../../server/model/runtime/hub';
import { loadBase } from '../../server/model/runtime/modelFolder';
import { openSession } from '../../server/model/runtime/session';
import { TINY_MODERN_BERT, tinyModel } from '../support/tinyBert';

const random = new Random(1);
const noise = (...dims) => ({ dims, data: Float32Array.from({ length: sizeOf(dims) }, () => random.normal()) });
const largestGap = (a, b) => a.reduce((gap, value, i) => Math.max(gap, Math.abs(value - b[i])), 0);

const readJson = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url), 'utf8'));

async function expectOutputs(model, reference) {
  const { config, tokenizer } = model;
  const weights = initialWeights((scope) => encode(scope, config), model.weights, random);
  for (const name of ['entity.distance_keys', 'entity.distance_values']) weights[name] = noise(...weights[name].dims);
  const scope = inferenceScope(weights);
  const session = await openSession(toOnnx(scope.graph, { hidden: encode(scope, config) }), 'cpu');

  const windows = reference.cases.flatMap(({ text }) =>
    taggingWindows(encodeSections(text, tokenizer, config)[0], config, { overlap: 0 }),
  );
  const {
    ids,
    inputs,
    sizes: { B, T },
  } = makeBatch(windows, tokenizer, config);
  const { hidden } = await session.run({ ...inputs, words: lookUpRows(wordEmbeddings(model), ids, [B, T]) });
  reference.cases.forEach((expected, b) => {
    expect([...ids.subarray(b * T, (b + 1) * T)].filter((id) => id >= 0)).toEqual(expected.ids);
    expect(largestGap(expected.hidden, hidden.native.data.subarray(b * T * config.encoder.hidden_size))).toBeLessThan(
      1e-4,
    );
  });
}

// It downloads 90 MB, so it runs only when asked for, as CI does.
test.skipIf(!process.env.CHRONOLENS_TEST_HUB)("with no entity marks, BERT is Hugging Face's", async () => {
  const reference = readJson('bert-reference.json');
  await expectOutputs(await loadBase(await locateBase(reference.model)), reference);
});

test.each([0, 2])("with no entity marks, ModernBERT is Hugging Face's, with %i shared layers", async (sharedLayers) => {
  await expectOutputs(await tinyModel([], { sharedLayers }, TINY_MODERN_BERT), readJson('modernbert/expected.json'));
});

test("a ModernBERT's config reads the same as Transformers 4 and 5 save it, and as we do", () => {
  const { layer_types, rope_parameters, ...older } = readJson('modernbert/config.json');
  const read = encoderConfig.parse({ ...older, layer_types: layer_types.with(2, 'full_attention'), rope_parameters });
  const thetas = { global_attn_every_n_layers: 2, global_rope_theta: 500, local_rope_theta: 20 };
  expect(read).toMatchObject(thetas);
  expect(encoderConfig.parse({ ...older, ...thetas })).toEqual(read);
  expect(encoderConfig.parse(read)).toEqual(read);
  expect(() => encoderConfig.parse({ ...older, mlp_bias: true })).toThrow('with biases cannot be trained');
});

test('entity-aware attention matches a plain loop written from the formula', async () => {
  const K = 2;
  const { config, tokenizer } = await tinyModel([], { maxDistance: K });
  const pieces = [1, 2, 1, 1, 3, 1, 1, 1, 1];
  const entities = [
    { first: 1, last: 1 },
    { first: 4, last: 5 },
  ];
  const window = { words: pieces.map((count) => ({ pieces: Array(count).fill(5) })), entities, offset: 0 };
  const longer = { words: Array(15).fill({ pieces: [5] }), entities: [], offset: 0 };
  const {
    inputs,
    sizes: { B, T },
  } = makeBatch([window, longer], tokenizer, config);
  const [A, D, R] = [2, 3, 2 * K + 1];
  const values = {
    q: noise(B, A, T, D),
    k: noise(B, A, T, D),
    v: noise(B, A, T, D),
    AK: noise(A, R, D),
    AV: noise(A, R, D),
    padding: inputs.padding,
    r: inputs.distances,
  };

  const graph = new Graph();
  const { q, k, v, AK, AV, padding, r } = Object.fromEntries(
    Object.entries(values).map(([name, { dims }]) => [name, graph.input(name, dims)]),
  );
  const session = await openSession(
    toOnnx(graph, { out: attention(q, k, v, padding, { oneHot: r, keys: AK, values: AV }, (x) => x) }),
    'cpu',
  );
  const out = (await session.run(values)).out.native.data;

  const wordOf = ['CLS', ...pieces.flatMap((count, word) => Array(count).fill(word)), pieces.length];
  const entityOf = (token) => entities.find(({ first, last }) => first <= wordOf[token] && wordOf[token] <= last);
  const bucket = (w, { first, last }) =>
    w < first ? Math.min(first - w, K) : w > last ? K + Math.min(w - last, K) : 0;
  const relation = (i, j) => {
    if (i === 0 || j === 0) return undefined;
    if (entityOf(i)) return bucket(wordOf[j], entityOf(i));
    return entityOf(j) && bucket(wordOf[i], entityOf(j));
  };
  const row = (name, head, index, rows = T) =>
    index === undefined
      ? [0, 0, 0]
      : [...values[name].data.subarray((head * rows + index) * D, (head * rows + index + 1) * D)];
  for (let head = 0; head < A; head++) {
    for (let i = 0; i < wordOf.length; i++) {
      const scores = wordOf.map(
        (_, j) =>
          row('q', head, i).reduce(
            (sum, x, d) => sum + x * (row('k', head, j)[d] + row('AK', head, relation(i, j), R)[d]),
            0,
          ) / Math.sqrt(D),
      );
      const total = scores.reduce((sum, score) => sum + Math.exp(score), 0);
      const expected = [0, 1, 2].map((d) =>
        scores.reduce(
          (sum, score, j) =>
            sum + (Math.exp(score) / total) * (row('v', head, j)[d] + row('AV', head, relation(i, j), R)[d]),
          0,
        ),
      );
      expect(largestGap(expected, out.subarray((head * T + i) * D))).toBeLessThan(1e-5);
    }
  }
});
