// With a tiny encoder and difference in place of the shipped ones.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { LARGE_PARTS, STARTER_MODEL } from '../../server/model/runtime/install';
import { loadBase, loadModel } from '../../server/model/runtime/modelFolder';
import { megabytesOf, readPin } from '../../server/model/runtime/pinnedEncoder';
import { Predictor } from '../../server/model/runtime/predictor';
import { loadCard } from '../../server/model/training/card';
import { LiveLearning } from '../../server/project/learning/liveLearning';
import { buildLargeModel } from '../../server/project/models/buildLargeModel';
import { getLargeModel } from '../../server/project/models/getLargeModel';
import { ModelVersions } from '../../server/project/models/modelVersions';
import { retrain } from '../../server/project/retraining/retrain';
import { SIGN_IN_PAGE } from '../support/checkpoints';
import { withFault } from '../support/faultyDisk';
import { GOLD, makeTask, put, QUICK_START, scratch, snapshot } from '../support/files';
import { CHANGE, CHANGED, serveEncoder, writeTinyParts } from '../support/largeModel';
import { toyMarkup } from '../support/tinyBert';

const parts = scratch();
const encoder = await writeTinyParts(parts);
const WEIGHTS = readFileSync(join(encoder, 'model.safetensors'));
const HALF = WEIGHTS.subarray(0, WEIGHTS.length / 2);
const ALTERED = Buffer.concat([WEIGHTS.subarray(0, -4), Buffer.alloc(4)]);
let hub, cache, folder, versions;

beforeEach(async () => {
  hub = await serveEncoder(encoder);
  for (const [name, value] of Object.entries({ ...QUICK_START, ...hub.env })) vi.stubEnv(name, value);
  cache = join(hub.env.XDG_CACHE_HOME, 'chronolens', 'lab--tiny');
  versions = new ModelVersions((folder = scratch()));
});
afterEach(() => vi.unstubAllEnvs());

const ignore = () => undefined;
const build = (more) => buildLargeModel({ folder, parts, ...more }, ignore);
const activeFolder = () => versions.folderOf(versions.active);
const state = () => [versions.active, versions.folderOf('base'), versions.choices()];
const UNTOUCHED = ['base', STARTER_MODEL, ['base']];

function copyOf(source) {
  const copy = scratch();
  cpSync(source, copy, { recursive: true });
  return copy;
}

test('the shipped parts name their encoder, and stay within 25 MB', () => {
  expect([readPin(LARGE_PARTS).name, megabytesOf(readPin(LARGE_PARTS))]).toEqual(['answerdotai/ModernBERT-base', 601]);
  const sizes = readdirSync(LARGE_PARTS).map((name) => statSync(join(LARGE_PARTS, name)).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(25e6);
});

test('the encoder is downloaded once, with progress, and the active model is the encoder plus the difference', async () => {
  const progress = [];
  expect(await getLargeModel({ folder, parts }, (each) => progress.push(each))).toBe(true);
  expect(progress).toContainEqual({ stage: 'Downloading model.safetensors of lab/tiny', done: 1 });
  const [{ config, weights }, plain] = [await loadModel(activeFolder()), await loadBase(encoder)];
  expect([config.name, versions.active]).toEqual(['large', 'base']);
  weights[CHANGED].data.forEach((value, i) => expect(value).toBeCloseTo(plain.weights[CHANGED].data[i] + CHANGE, 2));

  hub.asked.length = 0;
  await build({ folder: scratch() });
  rmSync(cache, { recursive: true });
  await build();
  expect(hub.asked).toEqual([]);
});

test("the editor's proxy wins over the environment's", async () => {
  const proxy = await serveEncoder(encoder);
  vi.stubEnv('no_proxy', 'example.invalid').stubEnv('http_proxy', hub.env.HF_ENDPOINT);
  await getLargeModel({ folder, parts, proxy: proxy.env.HF_ENDPOINT }, ignore);
  expect([hub.asked.length, proxy.asked.length]).toEqual([0, 4]);
});

test("a folder needs no network, and git's line ends or an edited config change nothing", async () => {
  const [from, other] = [copyOf(encoder), scratch()];
  const edit = (name, change) => put(join(from, name), change(readFileSync(join(from, name), 'utf8')));
  edit('tokenizer.json', (text) => text.replaceAll('\n', '\r\n'));
  edit('config.json', (text) => text.replace('{', '{"transformers_version":"9",'));
  await build({ from });
  await build({ from: encoder, folder: other });
  expect(snapshot(versions.folderOf('large'))).toEqual(snapshot(new ModelVersions(other).folderOf('large')));
  expect([hub.asked, existsSync(cache)]).toEqual([[], false]);
});

describe.each([
  ['model.safetensors', HALF, /model.safetensors of lab\/tiny: it is cut off .* has \d+ of \d+ bytes/],
  ['model.safetensors', '', /model.safetensors of lab\/tiny: it is cut off/],
  ['model.safetensors', ALTERED, /model.safetensors of lab\/tiny: .* its SHA-256 differs/],
  ['model.safetensors', Buffer.concat([WEIGHTS, HALF]), /model.safetensors of lab\/tiny: it is another file/],
  ['model.safetensors', 'version https://git-lfs.github.com/spec/v1\n', /model.safetensors .* `git lfs pull`/],
  ['tokenizer.json', SIGN_IN_PAGE, /tokenizer.json of lab\/tiny: it is a web page/],
  ['tokenizer.json', undefined, /tokenizer.json of lab\/tiny: (it does not exist|the server has no such file)/],
  ['config.json', SIGN_IN_PAGE, /config.json: it is a web page/],
])('a bad %s (%#)', (name, content, message) => {
  const from = copyOf(encoder);
  if (content === undefined) rmSync(join(from, name));
  else put(join(from, name), content);

  test('in a folder is refused by name', async () => {
    await expect(build({ from })).rejects.toThrow(message);
    expect(state()).toEqual(UNTOUCHED);
  });

  test('from the hub is refused by name, and does not block the next try', async () => {
    hub.answers[name] = (response) => response.writeHead(content === undefined ? 404 : 200).end(content);
    await expect(build()).rejects.toThrow(message);
    expect(state()).toEqual(UNTOUCHED);
    hub.answers = {};
    await build();
    expect(snapshot(cache)).toEqual(snapshot(encoder));
  });

  test('in the cache is downloaded again, without the sound files that are large', async () => {
    cpSync(from, cache, { recursive: true });
    await build();
    expect(new Set(hub.asked)).toEqual(new Set(['config.json', 'tokenizer_config.json', name]));
  });
});

test('a damaged installation is named before anything is downloaded', async () => {
  const damaged = copyOf(parts);
  truncateSync(join(damaged, 'difference.safetensors'), 100);
  await expect(build({ parts: damaged })).rejects.toThrow(
    /cut short.*difference.safetensors.* Install Chronolens again/,
  );
  expect(hub.asked).toEqual([]);
});

describe('an interrupted run', () => {
  const partial = () => readdirSync(cache).filter((name) => name.includes('model.safetensors'));
  const stall = (response) => response.writeHead(200, { 'content-length': WEIGHTS.length }).write(HALF);
  const isMidway = ({ stage, done }) => stage.includes('model.safetensors') && done > 0;

  test('that is cancelled leaves no part of the download', async () => {
    hub.answers['model.safetensors'] = stall;
    const cancel = new AbortController();
    const cancelMidway = (progress) => isMidway(progress) && cancel.abort();
    expect(await getLargeModel({ folder, parts }, cancelMidway, cancel.signal)).toBe(false);
    await expect.poll(partial, { timeout: 20_000 }).toEqual([]);
    expect(state()).toEqual(UNTOUCHED);
  });

  test('keeps a second one out until it is killed, and is cleared away by the next', async () => {
    hub.answers['model.safetensors'] = stall;
    const midway = vi.fn();
    const killed = getLargeModel({ folder, parts }, (progress) => isMidway(progress) && midway());
    await vi.waitUntil(() => midway.mock.calls.length, { timeout: 60_000 });
    await expect(build({ folder: scratch() })).rejects.toThrow(/lab\/tiny is already being downloaded/);
    process.kill(Number.parseInt(readFileSync(join(cache, '.lock'), 'utf8')), 'SIGKILL');
    await expect(killed).rejects.toThrow(/ended early .* The active model is unchanged/);
    expect(state()).toEqual(UNTOUCHED);
    hub.answers = {};
    await build();
    expect(partial()).toEqual(['model.safetensors']);
  });

  test('that fills the disk, while it downloads or saves, says so and leaves no half file', async () => {
    const places = new Set();
    for (let at = 1; ; at = Math.ceil(1.3 * at)) {
      rmSync(cache, { recursive: true, force: true });
      rmSync(join(folder, '.chronolens'), { recursive: true, force: true });
      const { error, struck } = await withFault({ kind: 'full', of: 'writeSync', at }, build);
      if (!struck) break;
      expect(error.message).toMatch(/the disk is full/);
      places.add(error.message.includes(cache) ? 'cache' : 'workspace');
      expect(readdirSync(dirname(versions.folderOf('large')))).toEqual([]);
      if (existsSync(cache)) expect(snapshot(encoder)).toMatchObject(snapshot(cache));
    }
    expect(places).toEqual(new Set(['cache', 'workspace']));
  });
});

describe('as a base', () => {
  beforeEach(() => build({ from: encoder }));
  const addVersion = (name) => versions.add(name, (staging) => put(join(staging, 'config.json'), '{}'));

  test('it takes over from an index of version 1, and a roll back restores both the model and the base', () => {
    addVersion('v1');
    const index = { formatVersion: 1, history: ['v1'], lastNumber: 1, base: encoder };
    put(join(folder, '.chronolens', 'models', 'index.json'), JSON.stringify(index));
    versions.activate('large');
    versions.activate('large');
    expect(state()).toEqual(['base', versions.folderOf('large'), ['v1', 'base']]);
    expect(() => versions.delete('large')).toThrow(/The base model cannot be deleted/);
    versions.rollBack();
    expect(state()).toEqual(['v1', encoder, ['v1', 'large', 'base']]);
  });

  test('it stays the base under later versions, until another is chosen, and can then be deleted', () => {
    versions.activate('large');
    addVersion(versions.nextName);
    versions.activate('v1');
    expect(state()).toEqual(['v1', versions.folderOf('large'), ['v1', 'base']]);
    versions.setBase();
    versions.delete('large');
    expect(state()).toEqual(['v1', STARTER_MODEL, ['v1', 'base']]);
    expect([versions.rollBack(), activeFolder()]).toEqual(['base', STARTER_MODEL]);
    expect(() => versions.rollBack()).toThrow(/no earlier model/);
    expect(() => versions.activate('large')).toThrow(/Get the Large Model/);
  });

  test('a colleague who has the folder at another path gets it too', async () => {
    versions.activate('large');
    const mounted = join(scratch(), 'project');
    renameSync(folder, mounted);
    versions = ModelVersions.near(join(mounted, 'notes'));
    expect((await loadModel(activeFolder())).config.name).toBe('large');
  });

  test('a damaged one is built again', async () => {
    const whole = snapshot(versions.folderOf('large'));
    truncateSync(join(versions.folderOf('large'), 'model.safetensors'), 5000);
    await build();
    expect(snapshot(versions.folderOf('large'))).toEqual(whole);
  });

  test('live learning learns from work that is older than it, and a retraining starts from it', async () => {
    versions.activate('large');
    toyMarkup(3).forEach((markup, i) => makeTask(folder, `n${i}`, markup, { [GOLD]: markup }));
    const learner = { folder, annotator: 'ann', pass: '', encoding: 'utf-8' };
    const predictor = await Predictor.open(await loadModel(activeFolder()), 'cpu');
    expect(await new LiveLearning(predictor, learner).update()).toMatchObject({ notes: 3 });

    const report = await retrain({ ...learner, seed: 1, settings: { epochs: 1, frozenLayers: 0 } }, 'cpu');
    expect(report).toMatchObject({ name: 'v1', previousTitle: 'large' });
    expect(loadCard(versions.folderOf('v1'))).toMatchObject({ parent: 'large', data: { 'rehearsal (synthetic)': {} } });
  });
});

test('the command line gets it, refuses a wrong folder, and goes back to the starter', () => {
  const installed = scratch();
  put(join(installed, 'package.json'), '{ "type": "module" }');
  for (const name of ['cli.js', 'builder.js']) cpSync(join('dist', name), join(installed, 'dist', name));
  cpSync(parts, join(installed, 'models', 'large'), { recursive: true });
  cpSync(join(STARTER_MODEL, 'config.json'), join(installed, 'models', 'starter', 'config.json'));
  const models = (...more) =>
    spawnSync(process.execPath, [join(installed, 'dist', 'cli.js'), 'models', folder, ...more], { encoding: 'utf8' });

  expect(models('--get', 'large', '--from', encoder)).toMatchObject({
    stdout: '* base  large, which every retraining starts from\n',
    stderr: 'Checking the encoder.\nBuilding the model.\n',
  });
  expect(models('--base', 'starter').stdout).toMatch(/^ {2}large not in use.*\n\* base {2}starter/);
  rmSync(versions.folderOf('large'), { recursive: true });
  expect(models('--get', 'large', '--from', STARTER_MODEL)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/chronolens: Cannot use tokenizer.json of lab\/tiny: it is another file/),
  });
  expect(state()).toEqual(UNTOUCHED);
});
