import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LiveLearning } from '../../server/learning/liveLearning';
import { STARTER_MODEL } from '../../server/runtime/install';
import { loadModel } from '../../server/runtime/modelFolder';
import { Predictor } from '../../server/runtime/predictor';
import { GOLD, makeTask, scratch } from '../support/files';

test('of a large project it reads and keeps only the latest notes, and takes older ones back when there is room', async () => {
  const folder = scratch();
  // 1,000 words in 10 sentences.
  const markup = `She had a {biopsy|B}${' and so'.repeat(48)}.\n`.repeat(10);
  const paths = Array.from({ length: 300 }, (_, i) => {
    const path = makeTask(folder, `n${i}`, markup, { [GOLD]: markup });
    utimesSync(join(folder, `n${i}`, `n${i}.${GOLD}.xml`), 1000 + 10 * i, 1000 + 10 * i);
    return path;
  });
  const predictor = await Predictor.open(await loadModel(STARTER_MODEL), 'cpu', { cachedWindows: 100 });
  const live = new LiveLearning(predictor, STARTER_MODEL, { folder, annotator: 'ann', pass: '', encoding: 'utf-8' });
  let pauses = 0;
  expect(await live.update([], async () => void pauses++)).toMatchObject({ notes: 10, sentences: 100, isFull: true });
  // It pauses for each sentence learned, and otherwise for each note read and each window scored.
  expect(pauses - 100).toBeLessThan(100);

  makeTask(folder, 'n299', markup, { 'Temporal-Relation.ann.inprogress': markup });
  expect(await live.update([paths[299]])).toMatchObject({ notes: 10, sentences: 100 });
});
