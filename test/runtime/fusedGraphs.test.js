// The fused graphs against the plain ones, all run on the CPU. webgpu.test.js runs the GPU's on WebGPU.
import ort from 'onnxruntime-node';
import { expect, test, vi } from 'vitest';
import { toOnnx } from '../../server/model/graph/onnx';
import { makeBatch } from '../../server/model/network/batch';
import { jointLoss, onePass } from '../../server/model/network/heads';
import { graphOnIndices } from '../../server/model/network/indices';
import { initialWeights, WORD_EMBEDDINGS } from '../../server/model/network/model';
import { Random } from '../../server/model/network/random';
import { SKETCH } from '../../server/model/network/sketch';
import { Scorer } from '../../server/model/runtime/scorer';
import { download, openSession } from '../../server/model/runtime/session';
import { Dataset } from '../../server/model/training/dataset';
import { pretrain } from '../../server/model/training/pretrain';
import { trainingSettings } from '../../server/model/training/settings';
import { Stepper } from '../../server/model/training/stepper';
import { withRank } from '../../server/model/training/trainingGraph';
import { scratch } from '../support/files';
import { TINY_MODERN_BERT, tinyModel, toyNotes, writeTinyBert } from '../support/tinyBert';

/** Each run's inputs. */
const fed = [];
const create = ort.InferenceSession.create.bind(ort.InferenceSession);
vi.spyOn(ort.InferenceSession, 'create').mockImplementation(async (onnx, options) => {
  const session = await create(onnx, { ...options, executionProviders: ['cpu'], preferredOutputLocation: undefined });
  const run = session.run.bind(session);
  session.run = (feeds) => (fed.push(feeds), run(feeds));
  return session;
});

const notes = toyNotes(2);
const random = new Random(1);
const largestGap = (a, b) => a.reduce((gap, value, i) => Math.max(gap, Math.abs(value - b[i])), 0);

async function modelWith(architecture, folder) {
  const base = await tinyModel(notes, { wordShapes: true, dateSides: true, chains: true, ...architecture }, folder);
  const config = { ...base.config, temperatures: { tags: 1.5, pairs: 0.7, siblings: 2, DocTimeRel: 3 } };
  const weights = initialWeights((scope) => onePass(scope, config), base.weights, random);
  for (const { data } of Object.values(weights)) data.forEach((value, i) => (data[i] = value + 0.2 * random.normal()));
  return { ...base, config, weights };
}

function windowOf(length, entities = []) {
  const word = (_, n) => ({ text: 'a', pieces: Array(1 + (n % 2)).fill(5 + random.below(9)), shape: random.below(16) });
  return { words: Array.from({ length }, word), entities, offset: 0 };
}

// Entities that are nested, that touch, that end the window, and one of a type that the model lacks.
const windows = [
  windowOf(14, [
    { type: 'TIMEX3', first: 0, last: 3, side: -1 },
    { type: 'EVENT', first: 2, last: 2 },
    { type: 'TIMEX3', first: 3, last: 3, side: 0 },
    { type: 'OTHER', first: 4, last: 4 },
    { type: 'TIMEX3', first: 12, last: 13, side: 1 },
  ]),
  windowOf(5, [{ type: 'EVENT', first: 1, last: 2 }]),
  windowOf(9, [
    { type: 'EVENT', first: 1, last: 1 },
    { type: 'EVENT', first: 7, last: 7 },
  ]),
];

test.each(['mean', 'cls'])(
  'what is built from indices is what the CPU is sent, with the context %s',
  async (context) => {
    const { tokenizer, config } = await modelWith({ context });
    const { inputs } = makeBatch([...windows, windowOf(3)], tokenizer, config);
    const graph = graphOnIndices();
    const built = [...graph.builders.keys()].map((name) => {
      const { dims } = inputs[name];
      const value = graph.input(name, [...dims.slice(0, -1).map((_, axis) => `${name} ${axis}`), dims.at(-1)]);
      return [name, value];
    });
    const outputs = await (await openSession(toOnnx(graph, Object.fromEntries(built)), 'cpu')).run(inputs);
    expect(built).toHaveLength(13);
    for (const [name] of built) {
      const { dims, data } = await download(outputs[name]);
      expect(dims, name).toEqual(inputs[name].dims);
      expect(largestGap(inputs[name].data, data), name).toBe(0);
    }
  },
);

test.each([
  ['shared layers', { sharedLayers: 1, breaks: 3 }],
  ['the published head', { pairHidden: 0 }],
  ['no distances and no context', { maxDistance: 0, context: 'none' }],
  ['one pass for each pair', { pairTags: 'words', context: 'cls' }],
  ['ModernBERT', { sharedLayers: 2 }, TINY_MODERN_BERT],
])('the fused graphs score as the plain ones do, with %s', async (_, architecture, folder) => {
  const model = await modelWith(architecture, folder);
  const [cpu, gpu] = await Promise.all(
    ['cpu', 'gpu'].map((device) => Scorer.open(model, device, { precision: 'fp32' })),
  );
  for (const batch of [windows, [windowOf(6)]]) {
    const [expected, found] = [await cpu.score(batch), await gpu.score(batch)];
    expected.forEach((heads, b) => {
      expect(Object.keys(found[b]).sort()).toEqual(Object.keys(heads).sort());
      for (const head in heads) expect(largestGap(heads[head], found[b][head]), head).toBeLessThan(1e-5);
    });
  }
});

test.each([0, 1])(
  'the int8 graphs score a padded batch nearly as fp32 does, with %i shared layers',
  async (sharedLayers) => {
    const model = await modelWith({ sharedLayers });
    const [plain, int8] = await Promise.all(
      ['fp32', 'int8'].map((precision) => Scorer.open(model, 'cpu', { precision })),
    );
    for (const batch of [windows, [windowOf(14), windowOf(2)]]) {
      const [expected, found] = [await plain.score(batch), await int8.score(batch)];
      expected.forEach((heads, b) => {
        expect(Object.keys(found[b]).sort()).toEqual(Object.keys(heads).sort());
        for (const head in heads) expect(largestGap(heads[head], found[b][head]), head).toBeLessThan(0.06);
      });
    }
  },
);

test("in a wide encoder, one token's huge activation does not drown the others in int8", async () => {
  const H = 392;
  const base = await tinyModel(notes, {}, writeTinyBert(scratch(), H));
  const weights = initialWeights((scope) => onePass(scope, base.config), base.weights, random);
  for (const [name, { data }] of Object.entries(weights))
    if (/^encoder.*(query|key|value|dense)\.weight$/.test(name)) data.forEach((value, i) => (data[i] = 0.2 * value));
  // The first unit of the first layer fires for [CLS] alone, and nothing reads it.
  const layer = (name) => weights[`encoder.layer.0.${name}`].data;
  weights[WORD_EMBEDDINGS].data[base.tokenizer.cls * H] = 100;
  layer('intermediate.dense.weight')[0] = 200;
  layer('intermediate.dense.bias')[0] = -1200;
  for (let row = 0; row < H; row++) layer('output.dense.weight')[row * 2 * H] = 0;

  const window = windowOf(12);
  const sketches = async (precision) =>
    (await (await Scorer.open({ ...base, weights }, 'cpu', { precision })).score([window]))[0][SKETCH];
  const [exact, rough] = [await sketches('fp32'), await sketches('int8')];
  expect(Math.hypot(...exact.map((value, i) => value - rough[i])) / Math.hypot(...exact)).toBeLessThan(0.1);
});

test('only indices are sent, and shared vectors are made once until newer ones push them out', async () => {
  const model = await modelWith({ sharedLayers: 1 });
  const gpu = await Scorer.open(model, 'gpu', { precision: 'fp32', sharedWindows: 3 });
  const encoded = () => fed.splice(0).flatMap(({ ids }) => (ids ? [ids.dims[0]] : []));
  fed.length = 0;
  const [, , together] = await Promise.all([gpu.score([windows[2]]), gpu.score([windows[1]]), gpu.score(windows)]);
  const floats = fed.flatMap((feeds) => Object.keys(feeds).filter((name) => feeds[name].type !== 'int32'));
  expect(new Set(floats)).toEqual(new Set(['vectors', 'a', 'b']));
  expect(encoded()).toEqual([1, 1, 1]);

  await gpu.score([windowOf(4)]);
  const again = await gpu.score(windows);
  expect(encoded()).toEqual([1, 1]);
  const expected = await (await Scorer.open(model, 'cpu', { precision: 'fp32' })).score(windows);
  for (const found of [together, again])
    expected.forEach(({ pairs }, b) => expect(largestGap(pairs, found[b].pairs)).toBeLessThan(1e-5));
});

test.each([
  ['frozen layers', {}],
  ["ModernBERT's low-rank factors", { rank: 2 }, TINY_MODERN_BERT],
])(
  'steps on packed weights give the state that the CPU gives, with %s and across a restart',
  async (_, more, folder) => {
    const model = await modelWith({ sharedLayers: 1 }, folder);
    const settings = trainingSettings.parse({ frozenLayers: 1, weightDecay: 1, learningRate: 0.001, ...more });
    const loss = (scope) => jointLoss(onePass(scope, model.config));
    const objective = withRank({ loss, lookups: ['words'], sharedLayers: 1 }, settings);
    const initial = initialWeights(objective.loss, model.weights, random);
    const dataset = new Dataset(notes, model, settings);
    const step = dataset.step(dataset.epoch(random)[0], random);
    const stepped = async (state, device) => {
      const stepper = await Stepper.open(
        objective,
        { ...state, tensors: { ...initial, ...state.tensors } },
        settings,
        device,
      );
      for (const seed of [1, 2]) await stepper.step(step, 1, new Random(seed));
      return stepper.state();
    };
    const begun = await stepped({ steps: 0 }, 'cpu');
    const [cpu, gpu] = [await stepped(structuredClone(begun), 'cpu'), await stepped(structuredClone(begun), 'gpu')];
    expect(Object.keys(gpu.tensors).sort()).toEqual(Object.keys(cpu.tensors).sort());
    for (const [name, { dims, data }] of Object.entries(cpu.tensors)) {
      expect(gpu.tensors[name].dims).toEqual(dims);
      expect(largestGap(data, gpu.tensors[name].data), name).toBeLessThan(2e-5);
    }
  },
);

test('pre-training moves the encoder and the word embeddings as on the CPU', async () => {
  const settings = trainingSettings.parse({ pretraining: { epochs: 2, learningRate: 0.001 } });
  const run = { base: await modelWith({}), texts: notes.map(({ text }) => text), settings, seed: 1 };
  const [cpu, gpu] = [await pretrain({ ...run, device: 'cpu' }), await pretrain({ ...run, device: 'gpu' })];
  expect(largestGap(cpu.weights[WORD_EMBEDDINGS].data, run.base.weights[WORD_EMBEDDINGS].data)).toBeGreaterThan(5e-4);
  for (const [name, { data }] of Object.entries(cpu.weights))
    expect(largestGap(data, gpu.weights[name].data), name).toBeLessThan(2e-5);
});
