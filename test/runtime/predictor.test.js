import ort from 'onnxruntime-node';
import { afterEach, expect, test, vi } from 'vitest';
import { modelConfig } from '../../server/model/network/config';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { Turns } from '../../server/model/runtime/turns';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';

const model = await loadModel(STARTER_MODEL);
const text = readStarterCorpus()
  .test.map((note) => note.text)
  .join('\n')
  .slice(0, 7000);
const predictor = await Predictor.open(model, 'cpu');
const { mentions } = await predictor.tag(text);
const relating = await predictor.relate(text, mentions);

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['int8', 0.02],
  ['fp16', 0.002],
])('%s gives nearly the scores of fp32', async (precision, tolerance) => {
  const scores = async (options) => {
    const { properties } = await (await Predictor.open(model, 'cpu', options)).relate(text.slice(0, 500), mentions);
    return Object.values(properties).flatMap(({ DocTimeRel = {} }) => Object.values(DocTimeRel));
  };
  const [exact, rough] = [await scores({ precision: 'fp32' }), await scores({ precision })];
  const error = exact.reduce((sum, score, i) => sum + Math.abs(score - rough[i]), 0) / exact.length;
  expect(error).toBeGreaterThan(0);
  expect(error).toBeLessThan(tolerance);
});

test('no thread goes on spinning once a run is over, where it would take a core from the next pass', async () => {
  vi.stubEnv('CHRONOLENS_THREADS', '2');
  const create = vi.spyOn(ort.InferenceSession, 'create');
  await (await Predictor.open(model, 'cpu')).annotate('', 'She had a scan in May.');
  const wanted = { intraOpNumThreads: 2, extra: { session: { force_spinning_stop: '1' } } };
  expect(create.mock.calls.map(([, options]) => options)).toMatchObject([wanted, wanted, wanted]);
  create.mockRestore();
});

test('an unknown precision is refused', async () => {
  vi.stubEnv('CHRONOLENS_PRECISION', 'int4');
  await expect(Predictor.open(model, 'cpu')).rejects.toThrow('must be one of int8, fp16, fp32');
});

test('part of a note gets the entities that the whole gives it, and no window runs twice', async () => {
  const editing = await Predictor.open(model, 'cpu', { cachedWords: 10_000 });
  const score = vi.spyOn(editing.scorer, 'score');
  const runs = () => score.mock.calls.splice(0).flatMap(([windows]) => windows).length;

  const part = await editing.tag(text, { within: { start: 600, end: 900 } });
  expect(part.mentions).toEqual(mentions.filter(({ span: [{ start }] }) => start >= 600 && start < 900));
  const first = runs();
  expect((await editing.tag(text)).mentions).toEqual(mentions);
  expect(runs()).toBeGreaterThan(first);
  await editing.tag(text);
  expect(runs()).toBe(0);

  expect(await editing.relate(text, mentions)).toEqual(relating);
  expect(runs()).toBeGreaterThan(6);
  await editing.relate(text, mentions.toSpliced(20, 1));
  expect([1, 2]).toContain(runs());
});

test('a background job gives way, and a cancelled one ends at its next batch', async () => {
  const [turns, log] = [new Turns(), []];
  const job = (id, background) =>
    turns.run(id, background, async (beforeBatch) => {
      for (let batch = 0; batch < 3; batch++) {
        await beforeBatch();
        log.push(id);
        await new Promise(setImmediate);
      }
    });
  const jobs = [job(1, true), job(2, false), job(3, false)];
  turns.cancel(3);
  expect((await Promise.allSettled(jobs)).map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected']);
  expect(log).toEqual([1, 2, 3, 2, 2, 1, 1]);
});

test("a model's entity threshold decides how much it marks, and is 0.5 where its config has none", async () => {
  const { entityThreshold, ...rest } = model.config;
  expect(modelConfig.parse(rest).entityThreshold).toBe(0.5);
  const eager = await Predictor.open({ ...model, config: { ...rest, entityThreshold: 0.02 } }, 'cpu');
  const marked = (await eager.tag(text)).mentions;
  expect(marked.length).toBeGreaterThan(mentions.length);
  expect(Math.min(...marked.map(({ score }) => score))).toBeLessThan(entityThreshold / 2);
});
