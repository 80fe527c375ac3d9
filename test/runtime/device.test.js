import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import manifest from '../../package.json';
import { chooseDevice } from '../../server/model/runtime/device';
import { Scorer } from '../../server/model/runtime/scorer';
import { put, scratch } from '../support/files';
import { tinyModel } from '../support/tinyBert';

const fake = vi.hoisted(() => ({ answers: {}, asked: [], version: '1.0.0' }));
vi.mock('node:child_process', async (original) => {
  const { fakeChild } = await import('../support/fakeChild');
  const functionsOf = (die) => ({
    run([kind]) {
      fake.asked.push(kind);
      const answer = fake.answers[kind] ?? { usable: true };
      if (answer === 'hang') return new Promise(() => undefined);
      return answer === 'crash' ? die('SIGSEGV') : answer;
    },
  });
  const fork = (_path, options) => fakeChild(functionsOf, options);
  return { ...(await original()), fork };
});
vi.mock('../../package.json', () => {
  const dependencies = { 'onnxruntime-node': '1.0.0' };
  return {
    default: { dependencies },
    dependencies,
    get version() {
      return fake.version;
    },
  };
});

let cache, folder, driver;
const file = () => join(cache, 'chronolens', 'gpu-verdicts.json');
async function start(choice = 'auto') {
  return { ...(await chooseDevice(choice, folder)), asked: fake.asked.splice(0).join(' ') };
}

beforeEach(() => {
  [cache, folder] = [scratch(), scratch()];
  driver = put(join(scratch(), 'icd.json'), '1');
  put(join(folder, 'model.safetensors'), '1');
  vi.stubEnv('XDG_CACHE_HOME', cache).stubEnv('VK_ICD_FILENAMES', driver);
  fake.answers = { compare: { usable: true, precision: 'fp16' } };
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test('a second start neither races nor compares, and the file names no path', async () => {
  expect(await start()).toEqual({ device: 'gpu', asked: 'race find compare' });
  expect(await start()).toEqual({ device: 'gpu', asked: 'find' });
  expect(readFileSync(file(), 'utf8')).not.toMatch(/[/\\]/);
});

test('a race that ran out of time is lost, and the next start tries nothing', async () => {
  fake.answers.race = 'hang';
  const soon = AbortSignal.timeout(50);
  vi.spyOn(AbortSignal, 'timeout').mockReturnValueOnce(soon);
  const lost = { device: 'cpu', reason: 'the GPU is slower than the CPU here' };
  expect(await start()).toEqual({ ...lost, asked: 'race' });
  expect(await start()).toEqual({ ...lost, asked: '' });
  expect(await start('gpu')).toEqual({ device: 'gpu', asked: 'find' });
});

test('a crash is not remembered', async () => {
  fake.answers.race = 'crash';
  expect(await start()).toMatchObject({ device: 'cpu', reason: 'WebGPU crashed or did not answer' });
  expect((await start()).asked).toBe('race');
});

test('a GPU that has gone is not taken on its old check', async () => {
  await start();
  fake.answers.find = { usable: false, reason: 'WebGPU found no GPU' };
  expect(await start()).toMatchObject({ device: 'cpu', reason: 'WebGPU found no GPU' });
});

test.each([
  [{ usable: true, precision: 'fp32', reason: 'fp16 differs' }, 'gpu'],
  [{ usable: false, reason: 'fp32 differs' }, 'cpu'],
])('every start says why it fell back: %j', async (result, device) => {
  fake.answers.compare = result;
  for (const asked of ['race find compare', 'find'])
    expect(await start()).toEqual({ device, reason: result.reason, asked });
});

test('once fp16 has differed, models are opened in fp32 without trying it', async () => {
  fake.answers.compare = { usable: true, precision: 'fp32', reason: 'fp16 differs' };
  await start();
  const score = vi.spyOn(Scorer.prototype, 'score');
  expect((await Scorer.open(await tinyModel([]), 'gpu')).precision).toBe('fp32');
  expect(score).not.toHaveBeenCalled();
});

test.each([
  ['a new driver', () => put(driver, '22'), 'race find compare'],
  ['a new release', () => (fake.version = '2.0.0'), 'race find compare'],
  ['a new runtime', () => (manifest.dependencies['onnxruntime-node'] = '2.0.0'), 'race find compare'],
  ['eight days', () => vi.setSystemTime(Date.now() + 8 * 24 * 3600 * 1000), 'race find compare'],
  ['a cut-off file', () => put(file(), '{"format":'), 'race find compare'],
  [
    'a file of a later version',
    () => put(file(), JSON.stringify({ ...JSON.parse(readFileSync(file())), formatVersion: 2 })),
    'race find compare',
  ],
  ['new weights', () => put(join(folder, 'model.safetensors'), '22'), 'find compare'],
  ['a named precision', () => vi.stubEnv('CHRONOLENS_PRECISION', 'fp32'), 'find compare'],
])('after %s it asks again, once', async (_, change, asked) => {
  await start();
  change();
  expect((await start()).asked).toBe(asked);
  expect((await start()).asked).toBe('find');
});

test('a cache that cannot be written costs only the asking', async () => {
  put(join(cache, 'chronolens'), 'not a folder');
  for (let i = 0; i < 2; i++) expect(await start()).toEqual({ device: 'gpu', asked: 'race find compare' });
});
