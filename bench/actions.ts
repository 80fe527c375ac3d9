// Counts the actions that take raw notes to their gold:
// npm run bench:actions -- <gold folder> <model folder> [--pointer] [--blind] [--adapt [--only-thresholds]]
// With --public, the gold is the test set of models/labels, and the first folder holds its texts.
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { readPublicNotes } from '../models/publicNotes';
import { scoreNotes, type NotePair } from '../server/core/scoring/scoring';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { LiveLearning } from '../server/project/learning/liveLearning';
import { annotate } from './annotator/annotator';
import type { Counts, Purpose } from './annotator/screen';
import { addNote, ANNOTATOR, openWith, readGold, scratchFolder } from './workspace';

/** Anafora's manual lists five actions for a link. Three for an entity (select, type, DocTimeRel) is an estimate. */
const ANAFORA = { link: 5, entity: 3 };

const {
  values: { pointer, blind, public: isPublic, adapt, 'only-thresholds': onlyThresholds },
  positionals: [goldFolder, modelFolder],
} = parseArgs({
  options: {
    pointer: { type: 'boolean' },
    blind: { type: 'boolean' },
    public: { type: 'boolean' },
    adapt: { type: 'boolean' },
    'only-thresholds': { type: 'boolean' },
  },
  allowPositionals: true,
});
const predictor = await Predictor.open(await loadModel(modelFolder), 'cpu', { cachedWindows: 500 });
const folder = scratchFolder();
const learner = { folder, annotator: ANNOTATOR, pass: '', encoding: 'utf-8' };
const live = adapt ? new LiveLearning(predictor, modelFolder, learner, { onlyThresholds }) : undefined;
const keys: Counts = { moving: 0, accepting: 0, entities: 0, docTimeRel: 0, links: 0 };
const results: NotePair[] = [];
for (const gold of isPublic ? readPublicNotes(goldFolder, 'test') : await readGold(goldFolder)) {
  const path = addNote(folder, { ...gold, name: basename(gold.name, '.txt') });
  const note = openWith(live ?? { predictor }, path, blind);
  const learn = live && (() => live.update([path]));
  const counts = await annotate(note, gold.annotations, { pointer, learn });
  await learn?.();
  for (const kind of Object.keys(keys) as Purpose[]) keys[kind] += counts[kind];
  results.push({ name: gold.name, reference: gold.annotations, predicted: note.work.annotations });
}

const { eventSpan, timex3Span, eventDocTimeRel, containsClosure } = scoreNotes(results);
const total = Object.values(keys).reduce((a, b) => a + b);
const [entities, links] = [eventSpan.reference + timex3Span.reference, containsClosure.reference];
const anafora = ANAFORA.entity * entities + ANAFORA.link * links;
const reached = {
  event: eventSpan.f1,
  timex: timex3Span.f1,
  docTimeRel: eventDocTimeRel.f1,
  contains: containsClosure.f1,
};
console.log(
  JSON.stringify(
    { notes: results.length, entities, links, keys, total, anafora, ratio: total / anafora, reached },
    null,
    2,
  ),
);
