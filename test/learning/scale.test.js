import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { OnlineLearner } from '../../server/model/live/onlineLearner';
import { LiveLearning } from '../../server/project/learning/liveLearning';
import { ReviewReader } from '../../server/project/learning/reviewed';
import { formatDecisions } from '../../server/project/work/decisionsFile';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { digest } from '../../server/storage/files';
import { GOLD, makeTask, put, scratch } from '../support/files';

test('of a large project it reads and keeps only the latest notes, and takes older ones back when there is room', async () => {
  const folder = scratch();
  // 1,000 words in 10 sentences.
  const markup = `She had a {biopsy|B}${' and so'.repeat(48)}.\n`.repeat(10);
  const paths = Array.from({ length: 300 }, (_, i) => {
    const path = makeTask(folder, `n${i}`, markup, { [GOLD]: markup });
    utimesSync(join(folder, `n${i}`, `n${i}.${GOLD}.xml`), 1000 + 10 * i, 1000 + 10 * i);
    return path;
  });
  const predictor = await Predictor.open(await loadModel(STARTER_MODEL), 'cpu', { cachedWords: 10_000 });
  const live = new LiveLearning(predictor, { folder, annotator: 'ann', pass: '', encoding: 'utf-8' });
  let pauses = 0;
  expect(await live.update([], async () => void pauses++)).toMatchObject({ notes: 10, sentences: 100, isFull: true });
  // It pauses for each sentence learned, and otherwise for each note read and each window scored.
  expect(pauses - 100).toBeLessThan(100);

  makeTask(folder, 'n299', markup, { 'Temporal-Relation.ann.inprogress': markup });
  expect(await live.update([paths[299]])).toMatchObject({ notes: 10, sentences: 100 });
});

describe('in a project whose sentences all differ', () => {
  const markupOf = (note) =>
    Array.from({ length: 10 }, (_, i) => `She had ${note} and ${i} {biopsies|B}${' and so'.repeat(47)}.\n`).join('');
  const learnerIn = (folder) => ({ folder, annotator: 'ann', pass: '', encoding: 'utf-8' });
  const addGold = (folder, note, seconds) => {
    const path = makeTask(folder, `n${note}`, markupOf(note), { [GOLD]: markupOf(note) });
    utimesSync(`${path}.${GOLD}.xml`, seconds, seconds);
    return path;
  };

  test('the oldest note drops out without all being learned again, and with the same result', async () => {
    const folder = scratch();
    for (let note = 0; note < 10; note++) addGold(folder, note, 1000 + note);
    const predictor = await Predictor.open(await loadModel(STARTER_MODEL), 'cpu', { cachedWords: 200_000 });
    const [live, restarted] = [1, 2].map(() => new LiveLearning(predictor, learnerIn(folder)));
    await live.update();
    await live.prepare();
    const path = addGold(folder, 10, 2000);
    const learn = vi.spyOn(OnlineLearner.prototype, 'learn');
    expect(await live.update([path])).toMatchObject({ notes: 10, sentences: 100 });
    expect(learn).toHaveBeenCalledTimes(20);

    learn.mockClear();
    await Promise.all([live.prepare(), live.update([path])]);
    expect(learn).not.toHaveBeenCalled();
    learn.mockRestore();

    await restarted.update();
    const scoresOf = async ({ predictor }) =>
      JSON.stringify((await predictor.annotate('new', 'He had 2 scans.')).relating);
    expect(await scoresOf(live)).toBe(await scoresOf(restarted));
  });

  test('of a fresh copy, whose files are all new, it reads only the notes that were reviewed last', async () => {
    const folder = scratch();
    for (let note = 0; note < 60; note++) {
      const path = addGold(folder, note, Date.now() / 1000);
      const at = new Date(Date.UTC(2020, 0, 1 + ((note * 7) % 60))).toISOString();
      const review = {
        decision: 'reviewed',
        pass: 'Temporal-Relation',
        start: 0,
        end: 9,
        linkTypes: [],
        at,
        digest: '',
      };
      const text = readFileSync(path, 'utf8');
      put(`${path}.gold.decisions.jsonl`, formatDecisions({ note: digest(text), records: [review] }));
    }
    const reader = new ReviewReader(learnerIn(folder), 0);
    const read = vi.spyOn(reader, 'read');
    const days = (await reader.latest(async () => undefined)).map(({ note }) => (Number(note.name.slice(1)) * 7) % 60);
    expect(days).toEqual([59, 58, 57, 56, 55, 54, 53, 52, 51, 50]);
    expect(read).toHaveBeenCalledTimes(10);
  });
});
