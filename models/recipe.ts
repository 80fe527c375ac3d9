// Trains the starter model: npm run starter -- <folder of texts> <parent model> [<output folder>]
// models/labels/README.md says what the first two are.
import { join } from 'node:path';
import { announceDevice } from '../server/cli/options';
import { trainingReporter } from '../server/cli/progress';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadModel, saveModel } from '../server/model/runtime/modelFolder';
import { assess } from '../server/model/training/assess';
import { cardFiles, makeCard } from '../server/model/training/card';
import { removeCheckpoint } from '../server/model/training/checkpoint';
import { trainingSettings } from '../server/model/training/settings';
import { readStarterCorpus } from '../server/model/training/starterCorpus';
import { train, type TrainingRun } from '../server/model/training/train';
import { readPublicNotes } from './publicNotes';

const ENCODER = 'sentence-transformers/all-MiniLM-L6-v2';
const SETTINGS = {
  architecture: {
    windowWords: 96,
    windowEntities: 40,
    overlap: 0.5,
    taggingOverlap: 0.5,
    sharedLayers: 4,
    wordShapes: true,
    dateSides: true,
    chains: true,
  },
  epochs: 8,
  patience: 8,
  averaging: 0.4,
  batchTokens: 1024,
  learningRate: 2e-4,
  warmUp: 0.05,
  wordDropout: 0.06,
  variation: 0.3,
  lossWeights: { docTimeRel: 1, attributes: 0.5 },
};

/** The kinds of synthetic note that the parent has not learned. The others are drawn only so that it keeps them. */
const NEW_KINDS = /^(shorthand|deidentified|numbers)_/;
const REHEARSED_SHARE = 0.2;

const ABOUT = `
It learned from [public notes](../labels/README.md) that people wrote, and from [synthetic ones](../corpus/README.md). All
are model-labelled: no person wrote or checked the labels. \`test\` and \`dev\` below are public notes from the sources that
it learned from, so expect lower scores on a project's own. [Accuracy](../../docs/accuracy.md) has each source apart. It has seen
no text or label of THYME, and none of E3C's labelled set.

The public notes are from PriMock57 (Papadopoulos Korfiatis et al. 2022), ACI-Bench (Yim et al. 2023) and MTS-Dialog (Ben Abacha
et al. 2023), each CC BY 4.0, and from open-access case reports collected by E3C (Magnini et al. 2020), each CC BY by its authors.

Its parent is the first release's starter, which learned the synthetic notes alone. The encoder and tokenizer come from
[${ENCODER}](https://huggingface.co/${ENCODER}) (Apache-2.0). This model is under the
project's Apache-2.0 licence. [The recipe](../labels/README.md#training-the-starter) trains it again.
`;

const [texts, parent, out = STARTER_MODEL] = process.argv.slice(2);
if (!parent) throw new Error('Usage: npm run starter -- <folder of texts> <parent model> [<output folder>]');
const corpus = readStarterCorpus();
const [training, dev, test] = (['train', 'dev', 'test'] as const).map((split) => readPublicNotes(texts, split));
const synthetic = corpus.train.map((note) => (NEW_KINDS.test(note.name) ? note : { ...note, share: REHEARSED_SHARE }));
const run: TrainingRun = {
  name: 'starter',
  base: await loadModel(parent),
  notes: [...training, ...synthetic],
  dev,
  settings: trainingSettings.parse(SETTINGS),
  seed: 1,
  device: await announceDevice('auto'),
  checkpoints: { folder: join(out, 'checkpoint'), everySeconds: 60 },
  ...trainingReporter(),
};
const trained = await train(run);
saveModel(out, trained.model);

const saved = await loadModel(out);
const card = makeCard(run, trained, {
  test,
  dev,
  training,
  'synthetic test': corpus.test,
  'synthetic training': synthetic,
});
const scores = {
  test: (await assess(saved, test, run.device)).scores,
  ...card.scores,
  'synthetic test': (await assess(saved, corpus.test, run.device)).scores,
};
saveModel(out, trained.model, cardFiles({ ...card, parent: ENCODER, scores }, ABOUT));
removeCheckpoint(join(out, 'checkpoint'));
