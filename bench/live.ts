// What live learning adds: npm run bench:live -- --help
import { Command } from 'commander';
import { readPublicNotes } from '../models/publicNotes';
import { fixesPerLink, scoreLinks, type NotePair } from '../server/core/scoring/scoring';
import { sentencesOf } from '../server/core/text/sentences';
import type { LabelledSentence } from '../server/model/live/labelledSentences';
import { OnlineLearner } from '../server/model/live/onlineLearner';
import { Random } from '../server/model/network/random';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { assessRunning, withoutAnswers } from '../server/model/training/assess';
import { study } from '../server/project/learning/study';
import { readGold } from './workspace';

const options = new Command('bench:live')
  .description('Learn live from some reviewed notes, and score others. Prints a JSON line for each run.')
  .option('--train <folder>', 'gold notes that stand in for reviews')
  .option('--score <folder>', 'gold notes to score on')
  .option('--public <texts>', 'in place of both, the dev and test notes of models/labels')
  .option('--after <counts>', 'numbers of reviewed notes', '0,1,5,10,20,29')
  .option('--sentences', '--after counts sentences')
  .option('--seeds <seeds>', 'each gives an order of the notes', '1,2,3')
  .parse()
  .opts<Record<'train' | 'score' | 'after' | 'seeds', string> & { public?: string; sentences?: boolean }>();

const [pool, scored] = options.public
  ? [readPublicNotes(options.public, 'dev'), readPublicNotes(options.public, 'test')]
  : [await readGold(options.train), await readGold(options.score)];
const predictor = await Predictor.open(await loadModel(STARTER_MODEL), 'cpu', { cachedWords: Infinity });
const { config } = predictor.model;

async function measure(learner: OnlineLearner): Promise<Record<string, number>> {
  const adaptation = learner.learned.length > 0 ? learner.adaptation() : undefined;
  const adapted = predictor.adapted(adaptation);
  const inEditor: NotePair[] = [];
  for (const { name, text, annotations } of scored) {
    const prediction = await adapted.annotate(name, text, withoutAnswers(annotations));
    inEditor.push({
      name,
      reference: annotations,
      predicted: prediction.annotations(adaptation?.thresholds.forEffort),
    });
  }
  const { scores } = await assessRunning(adapted, scored);
  return { ...scores, fixes: fixesPerLink(inEditor), recall: scoreLinks(inEditor, 'CONTAINS').recall };
}

const byNote: LabelledSentence[][] = [];
for (const note of pool) {
  const sentences = sentencesOf(note.text);
  byNote.push(await study(predictor, note, sentences, [...sentences.keys()]));
}
for (const seed of options.seeds.split(',').map(Number)) {
  const order = new Random(seed).shuffled(byNote);
  const learner = OnlineLearner.of(config);
  for (const count of options.after.split(',').map(Number)) {
    const sentences = options.sentences ? order.flat().slice(0, count) : order.slice(0, count).flat();
    for (const sentence of sentences.slice(learner.learned.length)) learner.learn(sentence);
    const figures = Object.entries(await measure(learner)).map(
      ([name, value]) => [name, Number(value.toFixed(4))] as const,
    );
    const after = { [options.sentences ? 'sentences' : 'notes']: count };
    console.log(JSON.stringify({ ...after, seed, extra: 'live', ...Object.fromEntries(figures) }));
  }
}
