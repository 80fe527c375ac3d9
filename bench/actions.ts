// Counts the actions that take raw notes to their gold:
// npm run bench:actions -- <gold folder> <model folder> [--pointer] [--blind] [--adapt [--only-thresholds]]
// With --public, the gold is the test set of models/labels, and the first folder holds its texts.
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { readPublicNotes } from '../models/publicNotes';
import { resolveLinks } from '../server/core/annotation/annotations';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { LiveLearning } from '../server/project/learning/liveLearning';
import { actionsInAnafora, actionsToCheck, BLANK } from './annotator/anafora';
import { annotate, totalOf } from './annotator/annotator';
import { Gold } from './annotator/gold';
import type { Counts, Purpose } from './annotator/screen';
import { addNote, ANNOTATOR, openWith, printJson, readGold, scratchFolder } from './workspace';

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
const predictor = await Predictor.open(await loadModel(modelFolder), 'cpu', { cachedWords: 50_000 });
const folder = scratchFolder();
const learner = { folder, annotator: ANNOTATOR, pass: '', encoding: 'utf-8' };
const live = adapt ? new LiveLearning(predictor, learner, { onlyThresholds }) : undefined;
const actions: Counts = { moving: 0, accepting: 0, entities: 0, values: 0, links: 0 };
const size = { notes: 0, entities: 0, links: 0, linksNotInSchema: 0 };
/** From a blank note; from the suggestions that the note opens with; and that with a look at each entity's values. */
const anafora = { blank: 0, preannotated: 0, preannotatedAndChecked: 0 };
/** What Anafora would still need to reach the gold from the script's result. It should be 0. */
let leftUndone = 0;
for (const labelled of isPublic ? readPublicNotes(goldFolder, 'test') : await readGold(goldFolder)) {
  const path = addNote(folder, { ...labelled, name: basename(labelled.name, '.txt') });
  const note = openWith(live ?? { predictor }, path, { blind });
  await note.settled();
  const gold = new Gold(labelled.annotations, note.context.schema);
  const mending = actionsInAnafora(gold, note.view);
  anafora.blank += actionsInAnafora(gold, BLANK);
  anafora.preannotated += mending;
  anafora.preannotatedAndChecked += mending + actionsToCheck(gold, note.view);

  const learn = live && (() => live.update([path]));
  const counts = await annotate(note, labelled.annotations, { pointer, learn });
  await learn?.();
  for (const kind of Object.keys(actions) as Purpose[]) actions[kind] += counts[kind];
  leftUndone += actionsInAnafora(gold, note.view);
  size.notes++;
  size.entities += gold.entities.size;
  size.links += gold.links.length;
  size.linksNotInSchema += resolveLinks(labelled.annotations).length - gold.links.length;
}

const total = totalOf(actions);
const ratio = Object.fromEntries(Object.entries(anafora).map(([start, count]) => [start, total / count]));
printJson({ ...size, actions, total, anafora, ratio, leftUndone });
