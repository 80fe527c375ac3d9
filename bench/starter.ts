// Scores a model on the synthetic, model-labelled checks in models/checks: npm run bench:starter [-- <model folder>]
import { readFileSync } from 'node:fs';
import { entityKey, tlinkRefs, type Annotations } from '../server/core/annotation/annotations';
import { Closure } from '../server/core/annotation/closure';
import { parseMarkupFile, type MarkedNote } from '../server/core/annotation/markup';
import { scoreEntities, scoreLinks, type NotePair } from '../server/core/scoring/scoring';
import { extent, overlaps } from '../server/core/text/span';
import { fullyLabelled } from '../server/model/network/targets';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { assess } from '../server/model/training/assess';
import { readStarterCorpus } from '../server/model/training/starterCorpus';
import { printJson } from './workspace';

const model = await loadModel(process.argv[2] ?? STARTER_MODEL);
const predictor = await Predictor.open(model, 'cpu');
const { test } = readStarterCorpus();
const readCheck = (name: string): MarkedNote[] => parseMarkupFile(readFileSync(`models/checks/${name}.txt`, 'utf8'));
const containment = (annotations: Annotations): Closure =>
  new Closure(tlinkRefs(annotations).filter(({ type }) => type === 'CONTAINS'));
const share = (right: readonly boolean[]): { of: number; right: number } => ({
  of: right.length,
  right: right.filter(Boolean).length / right.length,
});

/** From raw text. A date counts as found if a time expression overlaps it; an event that is missed has no right label. */
async function plainSentences(): Promise<object> {
  const right = { links: [] as boolean[], nonLinks: [] as boolean[], docTimeRel: [] as boolean[] };
  for (const { name, text, annotations } of readCheck('plain-sentences')) {
    const predicted = (await predictor.annotate(name, text)).annotations();
    const [wanted, found] = [containment(annotations), containment(predicted)];
    const [events, dates] = [true, false].map((isEvent) =>
      annotations.entities
        .filter(({ type }) => (type === 'EVENT') === isEvent)
        .map((gold) => ({
          gold,
          match: predicted.entities.find(
            ({ type, span }) => type === gold.type && overlaps(extent(span), extent(gold.span)),
          ),
        })),
    );
    for (const event of events) {
      right.docTimeRel.push(event.match?.properties.DocTimeRel === event.gold.properties.DocTimeRel);
      for (const date of dates) {
        const isLinked = wanted.has({ source: entityKey(date.gold), type: 'CONTAINS', target: entityKey(event.gold) });
        const isSuggested = Boolean(
          date.match &&
          event.match &&
          found.has({ source: entityKey(date.match), type: 'CONTAINS', target: entityKey(event.match) }),
        );
        right[isLinked ? 'links' : 'nonLinks'].push(isLinked === isSuggested);
      }
    }
  }
  return Object.fromEntries(Object.entries(right).map(([kind, outcomes]) => [kind, share(outcomes)]));
}

function agreement(): object {
  const pairs = readCheck('second-labels').map(({ name, annotations }): NotePair => ({
    name,
    reference: test.find((note) => note.name === name)?.annotations as Annotations,
    predicted: annotations,
  }));
  return {
    contains: scoreLinks(pairs, 'CONTAINS').f1,
    docTimeRel: scoreEntities(pairs, 'EVENT', 'DocTimeRel').f1,
    event: scoreEntities(pairs, 'EVENT').f1,
    timex: scoreEntities(pairs, 'TIMEX3').f1,
  };
}

const clinicNotes = readCheck('clinic-notes');
const report = {
  plainSentences: await plainSentences(),
  clinicNotes: (
    await assess(
      model,
      clinicNotes.map(({ name, text, annotations }) => fullyLabelled(name, text, annotations)),
      'cpu',
    )
  ).scores,
  agreement: agreement(),
};
printJson(report);
