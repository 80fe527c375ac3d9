import { cpSync, existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { LiveLearning } from '../../server/project/learning/liveLearning';
import { LearningFiles } from '../../server/project/learning/learningFiles';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { suggesterOf } from '../../bench/workspace';
import { cli, GOLD, makeTask, put, scratch } from '../support/files';
import { CORRECTED, DRUG_NOTE, DRUGS } from '../support/learning';
import { keyboard, keyOf, openNote, shown } from '../support/notes';

let predictor;
beforeAll(async () => {
  predictor = await Predictor.open(await loadModel(STARTER_MODEL), 'cpu', { cachedWords: 10_000 });
});

const liveIn = (folder) => new LiveLearning(predictor, { folder, annotator: 'ann', pass: '', encoding: 'utf-8' });
const valueOf = (note, drug) =>
  note.view.byKey.get(keyOf(note, drug)).values.find(({ name }) => name === 'DocTimeRel').value;
const scoresOf = async (live) => JSON.stringify((await live.predictor.annotate('other', DRUG_NOTE)).relating);

async function project(settings) {
  const folder = scratch();
  const path = put(join(folder, 'drugs.txt'), DRUG_NOTE);
  const live = liveIn(folder);
  const note = await openNote(path, suggesterOf(live), settings);
  const press = keyboard(note);
  const learn = async () => {
    const learned = await live.update([path]);
    await note.followLearning();
    return learned;
  };
  const correct = async (drugs) => {
    for (const drug of drugs) {
      note.edit({ op: 'setProperty', key: keyOf(note, drug), name: 'DocTimeRel', value: 'BEFORE/OVERLAP' });
      await press('enter');
    }
    return learn();
  };
  return { folder, path, live, note, press, learn, correct };
}

describe('once a mistake is mended in the first sentences', () => {
  let work, before;
  beforeAll(async () => {
    work = await project();
    before = DRUGS.map((drug) => valueOf(work.note, drug));
    await work.correct(DRUGS.slice(0, CORRECTED));
  });

  test('it is mended further down, but not in the sentence in focus', () => {
    expect(before).toEqual(DRUGS.map(() => 'OVERLAP'));
    const [inFocus, ...later] = DRUGS.slice(CORRECTED).map((drug) => valueOf(work.note, drug));
    expect(inFocus).toBe('OVERLAP');
    expect(later).toEqual(later.map(() => 'BEFORE/OVERLAP'));
  });

  test('it is mended in the next note', async () => {
    const path = put(join(work.folder, 'next.txt'), 'He is maintained on methadone.');
    expect(valueOf(await openNote(path, suggesterOf(work.live)), 'methadone')).toBe('BEFORE/OVERLAP');
  });

  test('it is mended by predict --adapt, and not without', () => {
    const path = put(join(scratch(), 'next.txt'), 'He is maintained on methadone.');
    const adapted = cli('predict', path, '--adapt', work.folder, '--annotator', 'ann');
    expect(adapted.stderr).toContain(`Learned from ${CORRECTED} reviewed sentences of 1 note.`);
    expect(adapted.stdout).toContain('methadone  BEFORE/OVERLAP');
    expect(cli('predict', path).stdout).toContain('methadone  OVERLAP');
    expect(cli('predict', path, '--adapt', work.folder, '--annotator', 'bob')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no sentence reviewed by bob'),
    });
  });

  test('a restart learns the very same from the files, and has it at once from the cache', async () => {
    const expected = await scoresOf(work.live);
    const [rebuilt, cached] = [liveIn(work.folder), liveIn(work.folder)];
    expect(await scoresOf(rebuilt)).not.toBe(expected);
    await rebuilt.update();
    expect(await scoresOf(rebuilt)).toBe(expected);
    rebuilt.saveCache();
    cached.loadCache();
    expect(await scoresOf(cached)).toBe(expected);
    expect(readFileSync(join(work.folder, '.chronolens', '.gitignore'), 'utf8')).toMatch(/^\*$/m);
  });

  test.each([
    ['cut off', (bytes) => bytes.subarray(0, bytes.length >> 1)],
    ['changed', (bytes) => Buffer.from(bytes).fill(7, 200, 210)],
    ['empty', () => ''],
  ])('a cache that is %s is made again', async (_, damage) => {
    const { cache } = new LearningFiles(work.folder, 'ann');
    work.live.saveCache();
    const whole = readFileSync(cache);
    put(cache, damage(whole));
    const live = liveIn(work.folder);
    live.loadCache();
    expect(live.adaptation).toBeUndefined();
    await live.update();
    live.saveCache();
    expect(readFileSync(cache).equals(whole)).toBe(true);
  });

  test('a copy of the folder, whose files all have new times, learns the same', async () => {
    const copy = scratch();
    cpSync(work.folder, copy, { recursive: true });
    const live = liveIn(copy);
    await live.update();
    expect(await scoresOf(live)).toBe(await scoresOf(work.live));
  });
});

test('an undone decision teaches nothing', async () => {
  const { live, note, learn, correct } = await project();
  await correct(DRUGS.slice(0, 3));
  const expected = await scoresOf(live);
  await correct(DRUGS.slice(3, 4));
  expect(await scoresOf(live)).not.toBe(expected);
  note.undo();
  expect(await learn()).toMatchObject({ sentences: 3 });
  expect(await scoresOf(live)).toBe(expected);
});

test('one slip, and sentences accepted unread, leave the suggestions as they were', async () => {
  const { note, press, learn } = await project();
  const rest = () =>
    shown(note)
      .filter((item) => item.startsWith('?'))
      .slice(-3);
  const before = rest();
  note.edit({ op: 'setProperty', key: keyOf(note, DRUGS[0]), name: 'DocTimeRel', value: 'AFTER' });
  for (let i = 0; i < 3; i++) {
    await press('enter');
    await learn();
    expect(rest()).toEqual(before);
  }
});

test('an edit in a sentence that is not reviewed yet teaches nothing new', async () => {
  const { note, learn, correct } = await project();
  const { revision } = await correct(DRUGS.slice(0, 2));
  note.edit({ op: 'reject', keys: [keyOf(note, DRUGS[2])] });
  expect(await learn()).toMatchObject({ revision });
});

test('each review records when it was made, and how many suggestions were kept', async () => {
  const { folder, note, press, learn } = await project();
  note.edit({ op: 'reject', keys: [keyOf(note, DRUGS[0])] });
  await note.settled();
  const kept = note.view.items.filter(({ sentence }) => sentence < 2).length;
  await press('enter', 'enter');
  expect(await learn()).toMatchObject({ sentences: 2, notes: 1, isFull: false, offered: kept + 1, kept });
  const [, at] = /"at":"(.*?)"/.exec(readFileSync(join(folder, 'drugs.ann.decisions.jsonl'), 'utf8'));
  expect(Date.now() - Date.parse(at)).toBeLessThan(60_000);
});

test('starting afresh forgets earlier work, with or without the cache', async () => {
  const { folder, live, learn, correct } = await project();
  await correct(DRUGS.slice(0, CORRECTED));
  live.saveCache();
  const files = new LearningFiles(folder, 'ann');
  files.startAfresh();
  expect(existsSync(files.cache)).toBe(false);
  expect(await learn()).toMatchObject({ sentences: 0 });
  expect(await scoresOf(live)).toBe(await scoresOf({ predictor }));
  await correct([DRUGS[CORRECTED]]);
  expect(await liveIn(folder).update()).toMatchObject({ sentences: 1 });
});

test("it learns from own work and gold, and never from a colleague, a machine or the project's test notes", async () => {
  const folder = scratch();
  const markup = 'She had a {biopsy|B}.';
  const learnedWith = async (name, files) => {
    makeTask(folder, name, markup, Object.fromEntries(files.map((file) => [file, markup])));
    return (await liveIn(folder).update()).notes;
  };
  expect(await learnedWith('theirs', ['Temporal-Relation.bob.completed'])).toBe(0);
  expect(await learnedWith('machine', ['Temporal-Relation.preannotation.completed'])).toBe(0);
  expect(await learnedWith('exercise', [GOLD, 'Temporal-Relation.ann.inprogress'])).toBe(0);
  expect(await learnedWith('gold', [GOLD])).toBe(1);
  expect(await learnedWith('own', ['Temporal-Entity.ann.completed'])).toBe(2);
  put(join(folder, 'gold', `gold.${GOLD}.xml`), '<data><annot');
  expect(await learnedWith('damaged', [])).toBe(1);
  put(join(folder, 'chronolens.json'), '{ "testShare": 0.9999 }');
  expect(await learnedWith('tested', [GOLD])).toBe(0);
});

test('an entity edit does not bring what was learned into the sentence in focus', async () => {
  const { note, correct } = await project();
  await correct(DRUGS.slice(0, CORRECTED));
  note.edit({ op: 'reject', keys: [keyOf(note, DRUGS.at(-1))] });
  await note.settled();
  expect([CORRECTED, CORRECTED + 1].map((i) => valueOf(note, DRUGS[i]))).toEqual(['OVERLAP', 'BEFORE/OVERLAP']);
});

test('a patient who joins the test share is forgotten at once', async () => {
  const { folder, live, correct } = await project();
  await correct(DRUGS.slice(0, 2));
  put(join(folder, 'chronolens.json'), '{ "testShare": 0.9999 }');
  expect(await live.update()).toMatchObject({ sentences: 0 });
});

test('a review without a time counts, but not after a fresh start, though its file is saved again', async () => {
  const { folder, correct } = await project();
  await correct(DRUGS.slice(0, 2));
  const decisions = join(folder, 'drugs.ann.decisions.jsonl');
  put(decisions, readFileSync(decisions, 'utf8').replaceAll(/"at":".*?",/g, ''));
  expect(await liveIn(folder).update()).toMatchObject({ sentences: 2 });
  new LearningFiles(folder, 'ann').startAfresh();
  const later = new Date(Date.now() + 60_000);
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), later, later);
  expect(await liveIn(folder).update()).toMatchObject({ sentences: 0 });
});
