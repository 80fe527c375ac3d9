// A few corrected notes of the starter's own corpus, under another guideline, change suggestions for words never corrected.
import { beforeAll, expect, test } from 'vitest';
import { GUIDELINES, rewritten } from '../../bench/guidelines';
import { resolveLinks } from '../../server/core/annotation/annotations';
import { spanText } from '../../server/core/text/span';
import { withTerms } from '../../server/model/live/inherited';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadModel, saveModel } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { teacherOf, withFittedTerms } from '../../server/project/retraining/teacher';
import { scratch } from '../support/files';
import { labelled } from '../support/tinyBert';

let starter;
beforeAll(async () => {
  starter = await Predictor.open(await loadModel(STARTER_MODEL), 'cpu', { cachedWords: Infinity });
});
const NOTES = readStarterCorpus('hospital').dev.filter(({ name }) => /^(typed|dictated|forms)_/.test(name));

function said({ text, annotations }) {
  const words = ({ span }) => spanText(span, text);
  return [
    ...annotations.entities.map((entity) => `${words(entity)} ${entity.properties.DocTimeRel ?? ''}`.trim()),
    ...resolveLinks(annotations).map(({ source, link, target }) => `${words(source)} ${link.type} ${words(target)}`),
  ];
}

async function beforeAndAfter(guideline, text) {
  const { predictor } = await teacherOf(
    starter,
    NOTES.map((note) => rewritten(note, guideline)),
  );
  const saidBy = async (model) => said({ text, annotations: (await model.annotate('new', text)).annotations() });
  return [await saidBy(starter), await saidBy(predictor)];
}

test('a guideline rewrites words, values and links', () => {
  const note = labelled('{Today|DATE #t} her {exam|O #e in:t} {shows|O evid} no chest {pain|O neg in:e}.');
  expect(said(rewritten(note, GUIDELINES.same))).toEqual(said(note));
  expect(said(rewritten(note, GUIDELINES.findings))).toEqual([
    'Today',
    'exam OVERLAP',
    'pain BEFORE',
    'Today CONTAINS exam',
  ]);
  expect(said(rewritten(note, GUIDELINES.sites))).toContain('exam CONTAINS chest pain');
});

test('which values an event has can decide whether it is marked, and what its DocTimeRel is', async () => {
  const text = 'She has tinnitus. She has no photophobia.';
  const isNegated = ({ properties }) => properties.Polarity === 'NEG';
  expect(await beforeAndAfter({ isEvent: (event) => !isNegated(event) }, text)).toEqual([
    ['tinnitus OVERLAP', 'photophobia OVERLAP'],
    ['tinnitus OVERLAP'],
  ]);
  const [, after] = await beforeAndAfter({ values: (event) => isNegated(event) && { DocTimeRel: 'BEFORE' } }, text);
  expect(after).toEqual(['tinnitus OVERLAP', 'photophobia BEFORE']);
});

test('spans grow where the guideline has them wider', async () => {
  const [before, after] = await beforeAndAfter(
    { isWide: ({ before }) => before === 'no' },
    'She has tinnitus, but no photophobia.',
  );
  expect(before).toEqual(['tinnitus OVERLAP', 'photophobia OVERLAP']);
  expect(after).toEqual(['tinnitus OVERLAP', 'no photophobia OVERLAP']);
});

test('two entities become one where the guideline has a single span', async () => {
  const symptoms = 'fever nausea vomiting cough dyspnea headache rash diarrhea dizziness fatigue'.split(' ');
  const { predictor } = await teacherOf(
    starter,
    symptoms.map((word) => labelled(`He {denies ${word}|O neg}.`)),
  );
  const text = 'She denies photophobia.';
  const found = async (model) => (await model.tag(text)).mentions.map(({ span }) => spanText(span, text));
  expect(await found(starter)).toEqual(['denies', 'photophobia']);
  expect(await found(predictor)).toEqual(['denies photophobia']);
});

test('a saved model keeps the term that widens spans, and live learning goes on from it', async () => {
  const wide = NOTES.map((note) => rewritten(note, { isWide: ({ before }) => before === 'no' }));
  const folder = scratch();
  saveModel(folder, withTerms(starter.model, (await teacherOf(starter, wide)).fits));
  const saved = await Predictor.open(await loadModel(folder), 'cpu');
  const text = 'She has no photophobia.';
  for (const model of [saved, (await teacherOf(saved, [labelled('She has a {cough|O}.')])).predictor])
    expect((await model.tag(text)).mentions.map(({ span }) => spanText(span, text))).toEqual(['no photophobia']);
});

test('terms that are fitted after a retraining do what the teacher did, also once they are saved', async () => {
  const notes = NOTES.map((note) => rewritten(note, GUIDELINES.phrases));
  const teacher = await teacherOf(starter, notes);
  const folder = scratch();
  saveModel(folder, await withFittedTerms(starter.model, teacher, notes, 'cpu'));
  const saved = await Predictor.open(await loadModel(folder), 'cpu');
  const text = 'She has headaches, but no photophobia.';
  const found = async (model) => (await model.tag(text)).mentions.map(({ span }) => spanText(span, text));
  expect(await found(starter)).toEqual(['headaches', 'photophobia']);
  expect(await found(saved)).toEqual(['no photophobia']);
});

test('a term is left out once its head has further answers', async () => {
  const { fits } = await teacherOf(
    starter,
    NOTES.map((note) => rewritten(note, GUIDELINES.findings)),
  );
  const { config } = starter.model;
  const labels = { ...config.labels, linkTypes: [...config.labels.linkTypes, 'SIMULTANEOUS'] };
  const kept = (model) => Object.keys(withTerms(model, fits).config.terms);
  expect(kept(starter.model)).toContain('pairs');
  expect(kept({ ...starter.model, config: { ...config, labels } })).toEqual(
    kept(starter.model).filter((head) => head !== 'pairs'),
  );
});

test('a kind of link that the guideline lacks goes, and the others stay', async () => {
  const [before, after] = await beforeAndAfter(
    GUIDELINES.findings,
    'An echocardiogram in May 2019 showed an effusion.',
  );
  expect(before).toContain('echocardiogram CONTAINS effusion');
  expect(after).not.toContain('echocardiogram CONTAINS effusion');
  expect(after).toContain('May 2019 CONTAINS echocardiogram');
});
