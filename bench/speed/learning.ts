// Live learning's updates, as a scripted annotator reviews notes in a small project and in a large one.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Predictor } from '../../server/model/runtime/predictor';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { LiveLearning } from '../../server/project/learning/liveLearning';
import { annotate } from '../annotator/annotator';
import { addGoldNote, addNote, ANNOTATOR, openWith, scratchFolder } from '../workspace';
import type { Setup } from './model';
import { milliseconds, percentile } from './timing';

const REVIEWED_NOTES = 6;
/** The most that the annotator leaves it between two sentences, in milliseconds. */
const PACE = 2000;

export async function learning({ model, device }: Setup): Promise<object> {
  const { train, test } = readStarterCorpus();
  const predictor = await Predictor.open(model, device, { cachedWords: 200_000 });
  const [small, large] = [5, 5000].map((notes) => {
    const folder = scratchFolder();
    for (let i = 0; i < notes; i++) addGoldNote(folder, { ...train[i % train.length], name: `note${i}` });
    return folder;
  });
  // Other notes are reviewed without learning first, so that the script's own memory does not count.
  for (const gold of test.slice(-REVIEWED_NOTES))
    await annotate(openWith({ predictor }, addNote(scratchFolder(), gold)), gold.annotations, { pointer: true });
  const before = process.memoryUsage.rss();

  const run = async (folder: string): Promise<object> => {
    const learner = { folder, annotator: ANNOTATOR, pass: '', encoding: 'utf-8' };
    const live = new LiveLearning(predictor, learner);
    const start = await milliseconds(() => live.update());
    const updates: number[] = [];
    let megabytes = 0;
    for (const gold of test.slice(0, REVIEWED_NOTES)) {
      const path = addNote(folder, gold);
      const learn = async (): Promise<void> => {
        updates.push(await milliseconds(() => live.update([path])));
        await Promise.race([live.prepare(setImmediate), setTimeout(PACE)]);
        megabytes = Math.max(megabytes, (process.memoryUsage.rss() - before) / 2 ** 20);
      };
      await annotate(openWith(live, path), gold.annotations, { pointer: true, learn });
    }
    const [median, p95] = [0.5, 0.95].map((share) => percentile(updates, share));
    return { start, updates: updates.length, median, p95, longest: Math.max(...updates), addedMegabytes: megabytes };
  };
  const report = { notes5: await run(small), notes5000: await run(large) };
  await predictor.close();
  return report;
}
