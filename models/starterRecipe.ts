// Trains the starter: npm run starter -- --help
import { Command, Option } from 'commander';
import { join } from 'node:path';
import { locateBase } from '../server/model/runtime/hub';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadBase, saveModel } from '../server/model/runtime/modelFolder';
import { cardFiles } from '../server/model/training/card';
import { removeCheckpoint } from '../server/model/training/checkpoint';
import { withOtherScripts } from './otherScripts';
import { ABOUT_THE_LABELS, follow } from './recipe';
import { readSplits, trainingNotes } from './splits';
import { taughtNotes } from './teacher';

const ENCODER = 'sentence-transformers/all-MiniLM-L6-v2';
const SETTINGS = {
  architecture: { sharedLayers: 4, wordShapes: true },
  averaging: 0.4,
  batchTokens: 1024,
  learningRate: 2.5e-4,
  wordDropout: 0.05,
  variation: 0.25,
};

const ABOUT = `${ABOUT_THE_LABELS}
\`taught\` is the other notes of those sources, as [the large model](../large/README.md) labelled them. The encoder and
tokenizer come from [${ENCODER}](https://huggingface.co/${ENCODER}) (Apache-2.0). This model is under the project's
Apache-2.0 licence. [The recipe](../labels/README.md#training-the-models) trains it again.
`;

const command = new Command('starter')
  .description('Train the starter. An interrupted run resumes.')
  .argument('<texts>', 'the folder of public texts')
  .option('--teacher <dir>', 'a built large model, which labels the texts that have no labels')
  .option('--epochs <count>', 'how long to train', Number, 10)
  .addOption(new Option('--without <part...>', 'to measure what a part gives').choices(['hospital', 'layouts']))
  .option('--out <dir>', 'where the model goes', STARTER_MODEL)
  .parse();
const [texts] = command.args;
const {
  teacher,
  epochs,
  without = [],
  out,
} = command.opts<{ teacher?: string; epochs: number; without?: string[]; out: string }>();

const splits = { ...readSplits(texts), ...(without.includes('hospital') && { hospital: [] }) };
const taught = teacher ? await taughtNotes(teacher, texts, splits) : [];
const { model, card } = await follow({
  name: 'starter',
  base: await loadBase(await locateBase(ENCODER), ENCODER),
  notes: [...trainingNotes(splits), ...taught],
  splits,
  taught,
  settings: { ...SETTINGS, epochs },
  keepsLayouts: without.includes('layouts'),
  out,
});
saveModel(out, await withOtherScripts(model), cardFiles(card, ABOUT));
removeCheckpoint(join(out, 'checkpoint'));
