// What live learning and retraining win back where a project has another guideline: npm run bench:learning -- --help
import { Command } from 'commander';
import { readPublicNotes } from '../models/publicNotes';
import { fixesPerLink, scoreEntities } from '../server/core/scoring/scoring';
import { countWords } from '../server/core/text/words';
import { Random } from '../server/model/network/random';
import type { LabelledNote } from '../server/model/network/targets';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { answersOf, decoded, scoresOf } from '../server/model/training/assess';
import { LiveLearning } from '../server/project/learning/liveLearning';
import { ModelVersions } from '../server/project/models/modelVersions';
import { retrain } from '../server/project/retraining/retrain';
import { GUIDELINES, rewritten, TUNED_ON } from './guidelines';
import { addGoldNote, addNote, ANNOTATOR, readGold, scratchFolder } from './workspace';

const options = new Command('bench:learning')
  .description('Learn from some corrected notes, and score others. Prints a JSON line for each run.')
  .option('--public <texts>', "learn from models/labels' dev notes, and score its test notes")
  .option('--tuning', 'score the other dev notes in their place, by the guidelines that settings are chosen on')
  .option('--guidelines <names>', `of ${Object.keys(GUIDELINES).join(', ')}`)
  .option('--train <folder>', 'in place of --public, gold notes that stand in for corrections')
  .option('--score <folder>', 'with --train, gold notes to score')
  .option('--words <counts>', 'numbers of corrected words', '2000')
  .option('--seeds <seeds>', 'each draws the notes and seeds the training', '1,2,3')
  .option('--methods <names>', 'of live, retrain, silver, pretrain', 'live,retrain')
  .option('--settings <json>', "over retraining's own", '{}')
  .parse()
  .opts<
    Record<'train' | 'score' | 'words' | 'seeds' | 'methods' | 'settings', string> &
      Partial<Record<'public' | 'tuning' | 'guidelines', string>>
  >();

type Figures = Record<string, number>;

const withPlainNames = (notes: LabelledNote[]): LabelledNote[] =>
  notes.map((note, i) => ({ ...note, name: `note${i}` }));
const [pool, test] = options.public
  ? (['dev', 'test'] as const).map((split) => withPlainNames(readPublicNotes(options.public as string, split)))
  : [await readGold(options.train), await readGold(options.score)];
const usual = options.tuning
  ? ['same', ...TUNED_ON]
  : Object.keys(GUIDELINES).filter((name) => !TUNED_ON.includes(name));
const guidelines = options.guidelines?.split(',') ?? (options.public ? usual : ['same']);
const starter = await Predictor.open(await loadModel(STARTER_MODEL), 'cpu', { cachedWords: Infinity });

/** Fixes are counted at the editor's thresholds, and F1 at those of `predict`. */
async function measure(model: Pick<LiveLearning, 'predictor' | 'adaptation'>, notes: LabelledNote[]): Promise<Figures> {
  const answers = await answersOf(model.predictor, notes);
  const fixes = fixesPerLink(decoded(answers, model.adaptation?.thresholds.forEffort));
  const hasPermanence = 'Permanence' in model.predictor.model.config.labels.properties;
  const permanence = scoreEntities(decoded(answers), 'EVENT', 'Permanence').f1;
  return { ...scoresOf(answers), fixes, ...(hasPermanence && { permanence }) };
}

/** A retrained model is scored alone, whatever its trial says. */
async function learn(
  method: string,
  folder: string,
  seed: number,
  scored: LabelledNote[],
): Promise<[Figures, object?]> {
  const learner = { folder, annotator: ANNOTATOR, pass: '', encoding: 'utf-8' };
  if (method === 'live') {
    const live = new LiveLearning(starter, learner);
    await live.update();
    return [await measure(live, scored)];
  }
  const [silver, pretrain, settings] = [
    method === 'silver',
    method === 'pretrain',
    JSON.parse(options.settings) as object,
  ];
  const start = performance.now();
  const { name, verdict } = await retrain({ ...learner, silver, pretrain, liveLearning: true, seed, settings }, 'cpu');
  const seconds = Math.round((performance.now() - start) / 1000);
  await using predictor = await Predictor.open(await loadModel(new ModelVersions(folder).folderOf(name)), 'cpu');
  return [await measure({ predictor }, scored), { verdict, seconds }];
}

async function runAll(guideline: string, words: number, seed: number): Promise<void> {
  const order = new Random(seed).shuffled(pool);
  let total = 0;
  const corrected = order.filter(({ text }) => total + countWords(text) <= words && (total += countWords(text)));
  const others = order.filter((note) => !corrected.includes(note));
  const original = options.tuning ? others : test;
  const scored = original.map((note) => rewritten(note, GUIDELINES[guideline]));
  const [best, before] = [
    await measure({ predictor: starter }, original),
    await measure({ predictor: starter }, scored),
  ];
  const print = (method: string, figures: object): void => {
    const rounded = (_: string, value: unknown): unknown =>
      typeof value === 'number' ? Number(value.toFixed(4)) : value;
    console.log(
      JSON.stringify({ guideline, words: total, notes: corrected.length, seed, method, ...figures }, rounded),
    );
  };
  print('none', before);
  for (const method of options.methods.split(',')) {
    const folder = scratchFolder();
    for (const note of corrected) addGoldNote(folder, rewritten(note, GUIDELINES[guideline]));
    for (const note of others) addNote(folder, note);
    const [after, more] = await learn(method, folder, seed, scored);
    const lost = ['contains', 'docTimeRel', 'event'].filter((task) => best[task] > before[task]);
    const wonBack = lost.map((task) => [task, (after[task] - before[task]) / (best[task] - before[task])] as const);
    print(method, { ...after, wonBack: Object.fromEntries(wonBack), ...more });
  }
}

const numbers = (list: string): number[] => list.split(',').map(Number);
for (const guideline of guidelines)
  for (const words of numbers(options.words))
    for (const seed of numbers(options.seeds)) await runAll(guideline, words, seed);
