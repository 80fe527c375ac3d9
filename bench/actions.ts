// Counts the keys that take raw notes to their gold: npm run bench:actions -- <gold folder> <model folder>
import { scoreNotes, type NotePair } from '../server/scoring/scoring';
import { loadModel } from '../server/runtime/modelFolder';
import { Predictor } from '../server/runtime/predictor';
import { ScriptedAnnotator, type KeyCounts } from './scriptedAnnotator';
import { addNote, openWith, readGold, scratchFolder } from './workspace';

/** Anafora's manual lists five actions for a link. Three for an entity (select, type, DocTimeRel) is an estimate. */
const ANAFORA = { link: 5, entity: 3 };

const [goldFolder, modelFolder] = process.argv.slice(2);
const predictor = await Predictor.open(await loadModel(modelFolder), 'cpu', { cachedWindows: 200 });
const folder = scratchFolder();
const keys: KeyCounts = { moving: 0, accepting: 0, entities: 0, docTimeRel: 0, links: 0 };
const results: NotePair[] = [];
for (const gold of readGold(goldFolder)) {
  const note = openWith(predictor, addNote(folder, gold));
  const annotator = new ScriptedAnnotator(note, gold.annotations);
  await annotator.review();
  for (const kind of Object.keys(keys) as (keyof KeyCounts)[]) keys[kind] += annotator.keys[kind];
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
