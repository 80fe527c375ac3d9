// Trains the large model: npm run large -- <folder of texts> [<output folder>] [<encoder folder>]
import { join } from 'node:path';
import { writeSafetensors } from '../server/model/checkpoints/safetensors';
import { locateBase } from '../server/model/runtime/hub';
import { INSTALL_ROOT } from '../server/model/runtime/install';
import { loadBase } from '../server/model/runtime/modelFolder';
import { cardFiles } from '../server/model/training/card';
import { removeCheckpoint } from '../server/model/training/checkpoint';
import { saveFiles } from '../server/storage/save';
import { ABOUT_THE_LABELS, follow } from './recipe';
import { readSplits, trainingNotes } from './splits';

const ENCODER = 'answerdotai/ModernBERT-base';
const SETTINGS = {
  architecture: { sharedLayers: 19 },
  rank: 16,
  frozenLayers: 4,
  epochs: 5,
  averaging: 0.3,
  batchTokens: 700,
  learningRate: 7e-4,
  headLearningRate: 7e-4,
  dropout: 0.05,
  wordDropout: 0.03,
  variation: 0.2,
};

const ABOUT = `${ABOUT_THE_LABELS}
This folder holds only its heads and a low-rank difference from [${ENCODER}](https://huggingface.co/${ENCODER})
(Apache-2.0). They are under the project's Apache-2.0 licence. [The recipe](../labels/README.md#training-the-models) trains it again.
`;

const [texts, out = join(INSTALL_ROOT, 'models', 'large'), encoder = ENCODER] = process.argv.slice(2);
if (!texts) throw new Error('Usage: npm run large -- <folder of texts> [<output folder>] [<encoder folder>]');
const splits = readSplits(texts);
const base = await loadBase(await locateBase(encoder), ENCODER);
const notes = trainingNotes(splits);
const { model, difference, card } = await follow({ name: 'large', base, notes, splits, settings: SETTINGS, out });
const files = {
  ...cardFiles(card, ABOUT),
  'difference.safetensors': writeSafetensors(difference, 'F16'),
  'config.json': `${JSON.stringify(model.config, null, 2)}\n`,
};
saveFiles(Object.entries(files).map(([name, content]) => ({ path: join(out, name), content })));
removeCheckpoint(join(out, 'checkpoint'));
