// What corrections of the Experiencer teach, live and in a retraining.
import { expect, test } from 'vitest';
import { likeliestValues } from '../../server/core/annotation/candidates';
import { sentencesOf } from '../../server/core/text/sentences';
import { loadBase } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { withExperiencerHead } from '../../server/model/training/experiencerHead';
import { buildModel } from '../../server/model/training/pipeline';
import { trainingSettings } from '../../server/model/training/settings';
import { study } from '../../server/project/learning/study';
import { labelled, TOY_SETTINGS, writeTinyBert } from '../support/tinyBert';

/** In the tiny vocabulary, "he" is the relative. The patient's events say nothing, as in a file from Anafora. */
const notes = ['scan', 'biopsy', 'surgery', 'fever', 'pain', 'mass'].flatMap((event) => [
  labelled(`He had a {${event}|B fam}. She will have a {scan|A}.`),
  labelled(`She will have a {${event}|A}. He had a {mass|B fam}.`),
]);
const bert = await loadBase(writeTinyBert());
const owners = { DocTimeRel: 'EVENT' };
const plan = {
  name: 'toy',
  base: { ...bert, config: { ...bert.config, labels: { ...bert.config.labels, owners } } },
  basePatients: [],
  notes,
  dev: [],
  pretrainOn: [],
  seed: 1,
  device: 'cpu',
  settings: trainingSettings.parse(TOY_SETTINGS),
};
const { model } = await buildModel(plan);
const predictor = await Predictor.open(model, 'cpu');

const UNSAID = 'He had a {biopsy|B}. She will have a {surgery|A}.';
const CORRECTED = `${UNSAID} He had a {pain|B fam}.`;

test('corrections give a head to a model that had none', async () => {
  const { text, annotations } = labelled(UNSAID);
  const { properties } = await predictor.relate(text, annotations.entities);
  expect(Object.values(properties).map((scores) => likeliestValues(scores).Experiencer)).toEqual(['FAMILY', 'PATIENT']);
});

test('notes that do not say give it none', async () => {
  const run = await withExperiencerHead({ ...plan, notes: [labelled(UNSAID)] });
  expect(run.settings.heads).toBeUndefined();
});

test.each([
  ['a file that does not say teaches nothing', UNSAID, [undefined, undefined]],
  ["a corrected one never teaches against the model's relative", CORRECTED, [undefined, 'PATIENT', 'FAMILY']],
])('%s', async (_, markup, expected) => {
  const note = labelled(markup);
  const [retrained] = (await withExperiencerHead({ ...plan, base: model, notes: [note] })).notes;
  expect(retrained.annotations.entities.map(({ properties }) => properties.Experiencer)).toEqual(expected);

  const sentences = sentencesOf(note.text);
  const live = await study(predictor, note, sentences, [...sentences.keys()]);
  const values = model.config.labels.properties.Experiencer;
  expect(live.map(({ rows: { Experiencer } }) => values[Experiencer?.[0].allowed[0]])).toEqual(expected);
});
