// Trains the starter model from the corpus beside it: npm run starter [-- <output folder>]
import { join } from 'node:path';
import { announceDevice } from '../server/cli/options';
import { trainingReporter } from '../server/cli/progress';
import { locateBase } from '../server/runtime/hub';
import { STARTER_MODEL } from '../server/runtime/install';
import { loadBase, loadModel, saveModel } from '../server/runtime/modelFolder';
import { assess } from '../server/training/assess';
import { cardFiles, makeCard } from '../server/training/card';
import { removeCheckpoint } from '../server/training/checkpoint';
import { trainingSettings } from '../server/training/settings';
import { readStarterCorpus } from '../server/training/starterCorpus';
import { train, type TrainingRun } from '../server/training/train';

const BASE = 'sentence-transformers/all-MiniLM-L6-v2';
const SETTINGS = {
  epochs: 12,
  patience: 10,
  averaging: 0,
  batchTokens: 1024,
  learningRate: 2e-4,
  wordDropout: 0.08,
  taggingShare: 0.5,
};

const ABOUT = `
It learned only from the synthetic notes in [the starter corpus](../corpus/README.md), which are model-labelled: no
person wrote or checked their labels. Its dev and test notes come from the same source, so expect lower scores on real
notes. It has seen no patient data, and no text or label of THYME or E3C.

The encoder and tokenizer come from [${BASE}](https://huggingface.co/${BASE}) (Apache-2.0). This model and its corpus
are under the project's Apache-2.0 licence. \`npm run starter\` trains it again.
`;

const out = process.argv[2] ?? STARTER_MODEL;
const corpus = readStarterCorpus();
const run: TrainingRun = {
  name: 'starter',
  base: await loadBase(await locateBase(BASE), BASE),
  notes: corpus.train,
  dev: corpus.dev,
  settings: trainingSettings.parse(SETTINGS),
  seed: 1,
  device: await announceDevice('auto'),
  checkpoints: { folder: join(out, 'checkpoint'), everySeconds: 60 },
  ...trainingReporter(),
};
const trained = await train(run);
saveModel(out, trained.model);
removeCheckpoint(join(out, 'checkpoint'));

const card = makeCard(run, trained, { training: corpus.train, dev: corpus.dev, test: corpus.test });
const { scores: test } = await assess(await loadModel(out), corpus.test, run.device);
saveModel(out, trained.model, cardFiles({ ...card, scores: { ...card.scores, test } }, ABOUT));
