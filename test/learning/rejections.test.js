import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { suggesterOf } from '../../bench/workspace';
import { Rejections } from '../../server/model/live/rejections';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { LiveLearning } from '../../server/project/learning/liveLearning';
import { ModelVersions } from '../../server/project/models/modelVersions';
import { retrain } from '../../server/project/retraining/retrain';
import { put, scratch } from '../support/files';
import { keyboard, keyOf, openNote } from '../support/notes';

const LATER = [
  'The patient denies any chest pain, shortness of breath or palpitations.',
  'ROS: Denies fever.',
  'She smokes, but she adamantly denies alcohol use.',
  'DENIES SUICIDAL IDEATION',
  'He denies that he fell.',
].join('\n');

let starter;
beforeAll(async () => {
  starter = await Predictor.open(await loadModel(STARTER_MODEL), 'cpu', { cachedWords: 10_000 });
});

const learnerIn = (folder) => ({ folder, annotator: 'ann', pass: '', encoding: 'utf-8' });
const wordsOf = async (predictor) =>
  (await predictor.tag(LATER)).mentions.map(({ span: [{ start, end }] }) => LATER.slice(start, end).toLowerCase());

async function learnedOn(predictor, folder) {
  const live = new LiveLearning(predictor, learnerIn(folder));
  await live.update();
  return live.predictor;
}

/** Each line is a note, in which `edit` is made and the rest accepted. */
async function reviewed(lines, edit, folder = scratch(), model = starter) {
  for (const line of lines) {
    const note = await openNote(
      put(join(folder, `${line.replaceAll(/\W/g, '')}.txt`), line),
      suggesterOf({ predictor: model }),
    );
    note.edit(edit(note));
    await note.settled();
    await keyboard(note)('enter');
  }
  return folder;
}

const DENIALS = ['He denies nausea.', 'She denies cough.', 'Patient denies headache.', 'He also denies rash.'];
const rejectDenies = (note) => ({ op: 'reject', keys: [keyOf(note, 'denies')] });

test.each([
  ['--', false],
  ['---', true],
  ['+++++---', false],
  ['+++++----', true],
  ['---------+', false],
  ['-+-+-+-+-', false],
])('after rejecting (-) and keeping (+) as in %s, a word is gone: %s', (history, isGone) => {
  const rejections = Rejections.of();
  rejections.count([...history].map((sign) => ({ words: 7, isKept: sign === '+' })));
  expect(rejections.gone).toEqual(isGone ? [7] : []);
});

test('a word that was rejected again and again is gone in any sentence, and the rest stay', async () => {
  const before = await wordsOf(starter);
  expect(before.filter((word) => word === 'denies').length).toBeGreaterThan(3);
  const after = await wordsOf(await learnedOn(starter, await reviewed(DENIALS, rejectDenies)));
  expect(after).toEqual(before.filter((word) => word !== 'denies'));
});

test('it stays gone after a retraining that failed to learn it, until it is marked by hand', async () => {
  const folder = await reviewed(DENIALS, rejectDenies);
  const settings = { epochs: 1, frozenLayers: 6, learningRate: 1e-9, headLearningRate: 1e-9 };
  await retrain({ ...learnerIn(folder), silver: false, pretrain: false, seed: 1, settings }, 'cpu');
  const retrained = await Predictor.open(await loadModel(new ModelVersions(folder).folderOf('v1')), 'cpu');
  expect(await wordsOf(retrained)).not.toContain('denies');
  expect(await wordsOf(await learnedOn(retrained, folder))).not.toContain('denies');

  await reviewed(
    ['He denies itching.'],
    () => ({ op: 'addEntity', entity: { type: 'EVENT', span: [{ start: 3, end: 9 }] } }),
    folder,
    retrained,
  );
  expect(await wordsOf(await learnedOn(retrained, folder))).toContain('denies');
});

test('a link that was rejected again and again is gone, and other links of its words stay', async () => {
  const lines = ['CT showed a mass.', 'The CT showed a large mass.', 'A CT found a mass.'];
  const folder = await reviewed(lines, (note) => ({
    op: 'reject',
    keys: note.view.items.filter(({ key }) => key.includes(`|CONTAINS|${keyOf(note, 'mass')}`)).map(({ key }) => key),
  }));
  const text = 'Yesterday her CT revealed a liver mass.';
  const linksOf = async (predictor) => {
    const words = (key) => text.slice(...key.split('@')[1].split(','));
    const { relating } = await predictor.annotate('later', text);
    return relating.links.map(({ source, type, target }) => `${words(source)} ${type} ${words(target)}`);
  };
  expect(await linksOf(starter)).toContain('CT CONTAINS mass');
  const after = await linksOf(await learnedOn(starter, folder));
  expect(after).not.toContain('CT CONTAINS mass');
  expect(after).toContain('Yesterday CONTAINS CT');
});
