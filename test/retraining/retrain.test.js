// With a tiny base model, so that whole retrainings take seconds.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pullFor, repeatsFor } from '../../server/project/retraining/recipe';
import { retrain } from '../../server/project/retraining/retrain';
import { whileRetraining } from '../../server/project/retraining/retrainLock';
import { startRetraining } from '../../server/project/retraining/startRetraining';
import { loadBase, loadModel, saveModel } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { withoutAnswers } from '../../server/model/training/assess';
import { loadCard } from '../../server/model/training/card';
import { trainingSettings } from '../../server/model/training/settings';
import { planTrials } from '../../server/model/training/gate';
import { train } from '../../server/model/training/train';
import { LiveLearning } from '../../server/project/learning/liveLearning';
import { ModelVersions } from '../../server/project/models/modelVersions';
import { cli, GOLD, makeTask, put, readAnnotations, scratch, snapshot } from '../support/files';
import { labelled, TOY_SETTINGS, toyMarkup, toyNotes, writeTinyBert } from '../support/tinyBert';

const baseFolder = scratch();
const base = await train({
  name: 'toy',
  base: await loadBase(writeTinyBert()),
  notes: toyNotes(16),
  dev: [],
  seed: 1,
  device: 'cpu',
  settings: trainingSettings.parse(TOY_SETTINGS),
});
saveModel(baseFolder, base.model);

/** This project holds that symptoms are BEFORE/OVERLAP, which the base model has never heard of. */
const ownConvention = (markup) => markup.replace('|O neg', '|BO neg');

function workspace(count, label = ownConvention) {
  const folder = scratch();
  toyMarkup(count, 3).forEach((markup, i) => makeTask(folder, `n${i}`, markup, { [GOLD]: label(markup, `n${i}`) }));
  const versions = new ModelVersions(folder);
  versions.setBase(baseFolder);
  const request = (more) => ({
    folder,
    annotator: 'ann',
    encoding: 'utf-8',
    silver: false,
    pretrain: false,
    seed: 1,
    settings: { ...TOY_SETTINGS, frozenLayers: 0, epochs: 15, silver: { threshold: 0.6 } },
    ...more,
  });
  return { folder, versions, request };
}

test('a better model learns from every note and becomes active, and the next is tried only on new patients', async () => {
  const { folder, versions, request } = workspace(24);
  put(`${makeTask(folder, 'broken', 'x')}.${GOLD}.xml`, '<data>');
  const first = await retrain(request(), 'cpu');
  expect(first).toMatchObject({
    name: 'v1',
    previous: 'base',
    verdict: 'better',
    skipped: [expect.stringMatching(/^Skipped broken/)],
  });
  expect(first.learnedFrom.length).toBe(24);
  expect(loadCard(versions.folderOf('v1')).data).toMatchObject({ training: { notes: 24 }, 'held out': { notes: 8 } });
  expect(first.mistakes.after).toBeLessThan(first.mistakes.before);
  expect(first.examples).toContainEqual({
    note: expect.stringMatching(/^n\d+$/),
    sentence: ['He had no ', expect.any(String), '.'],
    about: expect.stringMatching(/^DocTimeRel of/),
    wanted: 'BEFORE/OVERLAP',
    before: 'OVERLAP',
    after: 'BEFORE/OVERLAP',
  });
  const docTimeRel = first.tasks.find(({ task }) => task === 'docTimeRel');
  expect(docTimeRel.new - docTimeRel.old).toBeGreaterThan(0.25);
  expect(versions.active).toBe('v1');
  expect(readFileSync(join(folder, '.chronolens', '.gitignore'), 'utf8')).toMatch(/^\*$/m);

  toyMarkup(20, 4).forEach((markup, i) => makeTask(folder, `raw${i}`, markup));
  toyMarkup(5, 5).forEach((markup, i) => makeTask(folder, `new${i}`, markup, { [GOLD]: ownConvention(markup) }));
  const silverOut = scratch();
  const second = await retrain(request({ silver: true, silverOut, pretrain: true }), 'cpu');
  expect([second.previous, second.learnedFrom.length]).toEqual(['v1', 29]);
  const card = loadCard(versions.folderOf('v2'));
  expect([card.parent, Object.keys(card.data)]).toEqual(['toy', ['training', 'silver', 'pre-training', 'held out']]);
  expect(card.data['held out'].notes).toBe(5);
  const [silver] = readdirSync(silverOut);
  expect(
    readAnnotations(join(silverOut, silver, `${silver}.Temporal-Relation.preannotation.completed.xml`)).links[0].id,
  ).toMatch(/@preannotation$/);
});

test('what is left out is named, however many notes that is', async () => {
  const { folder, request } = workspace(30);
  put(join(folder, 'chronolens.json'), '{ "testShare": 0.6 }');
  toyMarkup(9, 4).forEach((markup, i) => makeTask(folder, `raw${i}`, markup));
  makeTask(folder, 'begun1', 'No labels.', { 'Temporal-Relation.ann.inprogress': 'No labels.' });
  const { learnedFrom, skipped } = await retrain(request({ settings: { epochs: 1 } }), 'cpu');
  const leftOut = skipped.flatMap((line) => /^Skipped (.*?)\. /.exec(line)[1].split(', '));
  expect(leftOut.length).toBeGreaterThan(12);
  expect([...learnedFrom, ...leftOut].sort()).toEqual(
    ['begun1', ...Array.from({ length: 30 }, (_, i) => `n${i}`)].sort(),
  );
});

test('a property that the project sets, and the base lacks, is learned', async () => {
  const { folder, versions, request } = workspace(12, (markup) => markup);
  for (const name of readdirSync(folder).filter((each) => each.startsWith('n'))) {
    const path = join(folder, name, `${name}.${GOLD}.xml`);
    const events = readFileSync(path, 'utf8').split('<entity>');
    const degreeOf = (xml) => `<Degree>${xml.includes('>NEG<') ? 'LITTLE' : 'N/A'}</Degree><Polarity>`;
    put(
      path,
      events
        .map((xml) => xml.replace(/<Degree>.*?<\/Degree>/, '').replace('<Polarity>', degreeOf(xml)))
        .join('<entity>'),
    );
  }
  expect((await retrain(request(), 'cpu')).newProperties).toEqual(['Degree']);
  const predictor = await Predictor.open(await loadModel(versions.folderOf('v1')), 'cpu');
  const { entities } = (await predictor.annotate('new', 'He had no fever. On May she had a scan.')).annotations();
  expect(entities.map(({ properties }) => properties.Degree)).toEqual(['LITTLE', undefined, 'N/A']);
});

test('a worse model is kept, but does not become active', async () => {
  const notes = toyNotes(18).map((note, i) => ({ ...note, name: `n${i}` }));
  const [heldOut] = planTrials(notes, notes, () => false).folds;
  const { versions, request } = workspace(18, (markup, name) =>
    heldOut.some((note) => note.name === name) ? markup : ownConvention(markup),
  );
  expect(await retrain(request(), 'cpu')).toMatchObject({
    verdict: 'worse',
    reason: expect.stringMatching(/^It would not help yet.* at: DocTimeRel/),
  });
  expect([versions.names(), versions.active]).toEqual([['v1'], 'base']);
});

test('live learning has all that it had once a retrained model is active', async () => {
  const { folder, versions, request } = workspace(6, (markup) => markup.replace('|O neg', '|A neg'));
  const valuesBy = async (predictor) => {
    const values = [];
    for (const { text, annotations } of toyNotes(8, 9)) {
      const { entities } = (await predictor.annotate('new', text, withoutAnswers(annotations))).annotations();
      const denied = annotations.entities.findIndex(({ properties }) => properties.Polarity === 'NEG');
      values.push(entities[denied].properties.DocTimeRel);
    }
    return values;
  };
  const suggested = async (name) => {
    const predictor = await Predictor.open(await loadModel(versions.folderOf(name)), 'cpu');
    const live = new LiveLearning(predictor, { folder, annotator: 'ann', pass: '', encoding: 'utf-8' });
    expect(await live.update()).toMatchObject({ notes: 6 });
    return { alone: await valuesBy(predictor), live: await valuesBy(live.predictor) };
  };
  const before = await suggested('base');
  expect(before.alone).not.toContain('AFTER');
  expect(before.live.filter((value) => value === 'AFTER').length).toBeGreaterThan(5);
  await retrain(request({ settings: { epochs: 1, learningRate: 1e-9, headLearningRate: 1e-9 } }), 'cpu');
  versions.activate('v1');
  const learned = Array(8).fill('AFTER');
  expect(await suggested('v1')).toEqual({ alone: learned, live: learned });
});

test('with too few notes to judge, the user chooses, and can switch, roll back and delete', () => {
  const { folder } = workspace(3);
  const again = (...more) => cli('retrain', folder, '--annotator', 'ann', '--device', 'cpu', ...more).stdout;
  const models = (...more) =>
    cli('models', folder, ...more)
      .stdout.split('\n')
      .filter(Boolean)
      .map((line) => line.slice(0, 6).trim());
  expect(again()).toMatch(/notes: n0, n1, n2\.[^]*cannot be judged yet: it takes 2 more[^]*toy stays active/);
  expect(again('--activate')).toMatch(/v2 is now the active model/);
  expect(cli('predict', join(folder, 'n0', 'n0'), '--device', 'cpu', '--out', scratch()).stderr).toMatch(
    /with the model v2/,
  );
  expect(models('--use', 'v1')).toEqual(['v2', '* v1', 'base']);
  expect(cli('models', folder, '--delete', 'v1').stderr).toMatch(/v1 is the active model/);
  expect(models('--roll-back')).toEqual(['* v2', 'v1', 'base']);
  expect(models('--roll-back', '--delete', 'v2')).toEqual(['v1', '* base']);
  expect(again()).toMatch(/^Trained v3/);
});

test('a cancelled run, and one that fills the disk, leave the models as they were', async () => {
  const { folder, versions, request } = workspace(40);
  const before = snapshot(folder);
  const cancel = new AbortController();
  expect(
    await startRetraining(request(), 'cpu', ({ secondsLeft }) => secondsLeft > 0 && cancel.abort(), cancel.signal),
  ).toBeNull();
  expect(snapshot(folder)).toEqual(before);

  const fill = (staging) => {
    put(join(staging, 'model.safetensors'), 'half');
    throw Object.assign(new Error(), { code: 'ENOSPC' });
  };
  expect(() => versions.add('v1', fill)).toThrow(/the disk is full/);
  expect([snapshot(folder), existsSync(versions.folderOf('v1'))]).toEqual([before, false]);
});

test("a workspace gets its own models, and leaves its parent folder's alone", async () => {
  const { folder: parent, versions, request } = workspace(3);
  await retrain(request(), 'cpu');
  const folder = join(parent, 'inner');
  toyMarkup(3, 4).forEach((markup, i) => makeTask(folder, `m${i}`, markup, { [GOLD]: markup }));
  const own = new ModelVersions(folder);
  own.setBase(baseFolder);
  await retrain(request({ folder }), 'cpu');
  expect([versions.names(), own.names()]).toEqual([['v1'], ['v1']]);
});

test('a second retraining of a workspace is refused until the first has ended', async () => {
  const { folder } = workspace(3);
  const again = () => cli('retrain', folder, '--annotator', 'ann', '--device', 'cpu');
  expect(await whileRetraining(folder, async () => again())).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('A retraining is already running'),
  });
  expect(again().status).toBe(0);
});

test("setting one loss weight leaves retraining's others", async () => {
  const { versions, request } = workspace(3);
  await retrain(request({ settings: { epochs: 1, lossWeights: { tags: 2 } } }), 'cpu');
  expect(loadCard(versions.folderOf('v1')).settings.lossWeights).toMatchObject({ tags: 2, links: 5 });
});

test("a base model trained on the project's notes is not judged on them", async () => {
  const { folder, versions, request } = workspace(20);
  const trained = join(scratch(), 'own');
  const config = put(join(scratch(), 'settings.json'), JSON.stringify({ ...TOY_SETTINGS, epochs: 1 }));
  cli('train', folder, '--from', baseFolder, '--out', trained, '--config', config, '--device', 'cpu');
  const quick = request({ settings: { epochs: 1 } });
  expect((await retrain(quick, 'cpu')).tasks).not.toEqual([]);
  versions.setBase(trained);
  expect(await retrain(quick, 'cpu')).toMatchObject({ verdict: 'undecided', tasks: [] });
});

test('the gate compares with live learning, and with the model alone when that cannot be had', async () => {
  const { folder, versions, request } = workspace(30, (markup) => markup.replace('|O neg', '|A neg'));
  const quick = request({ liveLearning: true, settings: { epochs: 1, learningRate: 1e-9, headLearningRate: 1e-9 } });
  const docTimeRel = ({ tasks }) => tasks.find(({ task }) => task === 'docTimeRel');
  const first = await retrain(quick, 'cpu');
  expect(first).toMatchObject({ withLiveLearning: true, reason: expect.stringMatching(/with live learning/) });
  // The network has learned nothing, so the new model has this from its terms.
  expect(docTimeRel(first)).toMatchObject({ old: 1, new: 1 });

  versions.activate('base');
  put(join(folder, '.chronolens', 'live', 'ann.json'), '{');
  const second = await retrain(quick, 'cpu');
  expect(second).toMatchObject({ name: 'v2', withLiveLearning: false });
  expect(docTimeRel(second).old).toBeLessThan(0.9);
});

test('the weights stay near the base only while the corrections are few, and agree with it', () => {
  const pull = (words, ...changed) => pullFor([labelled('pain '.repeat(words))], changed);
  expect([pull(100), pull(4500), pull(50_000)]).toEqual([0.85, 0.6, 0.1]);
  expect([pull(100, 'DocTimeRel'), pull(100, 'DocTimeRel', 'pairs')]).toEqual([0.7, 0.1]);
});

test('an epoch repeats a few corrections, and never many', () => {
  const repeats = (words) => repeatsFor([labelled('pain '.repeat(words))], 100);
  expect([5, 250, 1000, 50_000].map(repeats)).toEqual([6, 4, 1, 1]);
});

test('the command line quotes no note', () => {
  const { stdout, stderr } = cli('retrain', workspace(3).folder, '--annotator', 'ann', '--device', 'cpu', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ notes: 3, learnedFrom: ['n0', 'n1', 'n2'] });
  expect(stdout + stderr).not.toMatch(/fever|pain|mass/);
});
