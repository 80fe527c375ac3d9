// Trains the starter: npm run starter -- --help
import { Command, Option } from 'commander';
import { join } from 'node:path';
import { locateBase } from '../server/model/runtime/hub';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadBase, loadModel, saveModel } from '../server/model/runtime/modelFolder';
import { cardFiles } from '../server/model/training/card';
import { removeCheckpoint } from '../server/model/training/checkpoint';
import { readStarterCorpus } from '../server/model/training/starterCorpus';
import { withOtherScripts } from './otherScripts';
import { ABOUT_THE_LABELS, follow, type Recipe } from './recipe';
import { apartFrom, readSplits, trainingNotes } from './splits';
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
/** The second stage draws the texts on treatments this often in an epoch, and this share of all else, so as not to forget it. */
const SECOND = {
  settings: { epochs: 4, learningRate: 1.2e-4, headLearningRate: 4e-4, pull: 0.2 },
  draws: 2.5,
  replayed: 0.35,
};

const ABOUT = `${ABOUT_THE_LABELS}
\`taught\` is the other notes of those sources, as [the large model](../large/README.md) labelled them. A second stage
added [synthetic texts on treatments](../treatments/README.md), and this card's settings and epochs are that stage's. The encoder and
tokenizer come from [${ENCODER}](https://huggingface.co/${ENCODER}) (Apache-2.0). This model is under the project's
Apache-2.0 licence. [The recipe](../labels/README.md#training-the-models) trains it again.
`;

const command = new Command('starter')
  .description(
    'Train the starter, in two stages. An interrupted stage resumes: the second, with --from and the output folder.',
  )
  .argument('<texts>', 'the folder of public texts')
  .option('--teacher <dir>', 'a built large model, which labels the texts that have no labels')
  .option('--epochs <count>', 'how long the first stage is', Number, 10)
  .option('--from <dir>', 'a model that has had the first stage')
  .addOption(
    new Option('--without <part...>', 'to measure what a part gives').choices(['hospital', 'layouts', 'treatments']),
  )
  .option('--out <dir>', 'where the model goes', STARTER_MODEL)
  .parse();
const [texts] = command.args;
const {
  teacher,
  epochs,
  from,
  without = [],
  out,
} = command.opts<{ teacher?: string; epochs: number; from?: string; without?: string[]; out: string }>();

const splits = { ...readSplits(texts), ...(without.includes('hospital') && { hospital: [] }) };
const taught = teacher ? await taughtNotes(teacher, texts, splits) : [];
const notes = [...trainingNotes(splits), ...taught];
const recipe = { name: 'starter', splits, more: { taught }, keepsLayouts: without.includes('layouts') };

async function stage(own: Pick<Recipe, 'base' | 'notes' | 'settings'> & Partial<Recipe>): Promise<void> {
  const { model, card } = await follow({ ...recipe, ...own, out });
  saveModel(out, await withOtherScripts(model), cardFiles({ ...card, parent: ENCODER }, ABOUT));
  removeCheckpoint(join(out, 'checkpoint'));
}

if (!from) {
  const base = await loadBase(await locateBase(ENCODER), ENCODER);
  await stage({ base, notes, settings: { ...SETTINGS, epochs } });
}
if (!without.includes('treatments')) {
  const { train, dev, test } = readStarterCorpus('treatments');
  const treatments = apartFrom(splits.heldOut, [...train, ...test]);
  await stage({
    base: await loadModel(from ?? out),
    notes: [
      ...treatments.map((note) => ({ ...note, share: SECOND.draws })),
      ...notes.map((note) => ({ ...note, share: (note.share ?? 1) * SECOND.replayed })),
    ],
    splits: { ...splits, dev: [...splits.dev, ...dev] },
    more: { taught, treatments },
    settings: { ...SETTINGS, ...SECOND.settings },
  });
}
