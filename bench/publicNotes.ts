// Scores a model on the model-labelled public notes of models/labels, each source apart:
// npm run bench:public -- <folder of texts> [<model folder>] [--dev]
import { parseArgs } from 'node:util';
import { readPublicNotes } from '../models/publicNotes';
import {
  linkKey,
  resolveLinks,
  tlinkRefs,
  type Annotations,
  type LinkRef,
} from '../server/core/annotation/annotations';
import { Closure } from '../server/core/annotation/closure';
import { addTo } from '../server/core/base/collections';
import { fixesPerLink, scoreEntities, scoreLinks, type NotePair } from '../server/core/scoring/scoring';
import type { Prediction } from '../server/model/network/prediction';
import type { LabelledNote } from '../server/model/network/targets';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { withoutAnswers } from '../server/model/training/assess';
import { markdownTable } from '../server/model/training/card';

/** A note's labels beside what was suggested with its entities given, and from its raw text. */
interface Result {
  readonly given: NotePair;
  readonly raw: NotePair;
}

const BANDS = [0.95, 0.85, 0.7, 0.5, 0];

function pairOf({ name, annotations }: LabelledNote, predicted: Annotations): NotePair {
  return { name, reference: annotations, predicted };
}

function scoreValue(notes: readonly NotePair[], property: string, value: string): number {
  const having = ({ entities }: Annotations): Annotations => ({
    entities: entities.filter(({ properties }) => properties[property] === value),
    links: [],
  });
  const narrowed = notes.map(({ name, reference, predicted }) => ({
    name,
    reference: having(reference),
    predicted: having(predicted),
  }));
  return scoreEntities(narrowed, 'EVENT').f1;
}

function row(title: string, results: readonly Result[]): string[] {
  const [given, raw] = [results.map((result) => result.given), results.map((result) => result.raw)];
  const figures = [
    scoreLinks(given, 'CONTAINS').f1,
    scoreLinks(raw, 'CONTAINS').f1,
    fixesPerLink(given),
    scoreEntities(given, 'EVENT', 'DocTimeRel').f1,
    scoreEntities(raw, 'EVENT').f1,
    scoreEntities(raw, 'TIMEX3').f1,
    scoreValue(given, 'Polarity', 'NEG'),
    scoreValue(given, 'ContextualModality', 'HYPOTHETICAL'),
  ];
  return [title, ...figures.map((figure) => figure.toFixed(3))];
}

function printScores(title: string, results: readonly Result[]): void {
  const sources = new Map<string, Result[]>();
  for (const result of results) addTo(sources, result.given.name.split('/')[0], result);
  const header = [
    title,
    'CONTAINS',
    'From raw text',
    'Fixes per link',
    'DocTimeRel',
    'EVENT',
    'TIMEX3',
    'NEG',
    'HYPOTHETICAL',
  ];
  const rows = [row('All', results), ...[...sources].map(([source, some]) => row(source, some))];
  console.log(`${markdownTable(header, rows)}\n`);
}

function isRight(link: LinkRef, gold: Annotations): boolean {
  return link.kind === 'TLINK'
    ? new Closure(tlinkRefs(gold).filter(({ type }) => type === link.type)).has(link)
    : resolveLinks(gold).some(({ ref }) => linkKey(ref) === linkKey(link));
}

/** How often a suggested link is right, by the score that it is shown with and by its type. */
function printReliability(notes: readonly LabelledNote[], predictions: readonly Prediction[]): void {
  const groups = new Map<string, boolean[]>();
  notes.forEach(({ annotations }, i) => {
    for (const link of predictions[i].links()) {
      const right = isRight(link, annotations);
      addTo(groups, `From ${BANDS.find((least) => link.score >= least)}`, right);
      addTo(groups, link.type, right);
    }
  });
  const rows = [...groups].map(([group, all]) => [
    group,
    all.length,
    (all.filter(Boolean).length / all.length).toFixed(2),
  ]);
  console.log(`${markdownTable(['Links', 'Suggested', 'Right'], rows.sort())}\n`);
}

const {
  values: { dev },
  positionals: [texts, modelFolder = STARTER_MODEL],
} = parseArgs({ options: { dev: { type: 'boolean' } }, allowPositionals: true });
const notes = readPublicNotes(texts, dev ? 'dev' : 'test');
const predictor = await Predictor.open(await loadModel(modelFolder), 'cpu');
const [results, predictions]: [Result[], Prediction[]] = [[], []];
for (const note of notes) {
  const given = await predictor.annotate(note.name, note.text, withoutAnswers(note.annotations));
  const raw = await predictor.annotate(note.name, note.text);
  predictions.push(given);
  results.push({ given: pairOf(note, given.annotations()), raw: pairOf(note, raw.annotations()) });
}
printScores('Model', results);
printReliability(notes, predictions);

if (!dev) {
  const second = new Map(readPublicNotes(texts, 'test-second').map(({ name, annotations }) => [name, annotations]));
  const pairs = notes.map((note) => pairOf(note, second.get(note.name) as Annotations));
  printScores(
    'Second labelling',
    pairs.map((pair) => ({ given: pair, raw: pair })),
  );
}
