import { Command, Option } from 'commander';
import { existsSync } from 'node:fs';
import { Refusal } from '../core/base/refusal';
import { getLargeModel } from '../project/models/getLargeModel';
import { listModels } from '../project/models/modelList';
import { LARGE, ModelVersions } from '../project/models/modelVersions';
import { whileRetraining } from '../project/retraining/retrainLock';
import { LARGE_PARTS } from '../model/runtime/install';
import { loadModel } from '../model/runtime/modelFolder';
import { buildReporter } from './progress';

interface Options {
  use?: string;
  rollBack?: boolean;
  delete?: string;
  base?: string;
  get?: string;
  from?: string;
}

async function run(folder: string, options: Options): Promise<void> {
  if (!existsSync(folder)) throw new Refusal(`There is no folder ${folder}.`);
  if (options.from !== undefined && !options.get) throw new Refusal('--from goes with --get large.');
  if (options.get)
    await whileRetraining(folder, () =>
      getLargeModel({ folder, parts: LARGE_PARTS, from: options.from }, buildReporter()),
    );
  if (options.base) {
    const base = options.base === 'starter' ? undefined : options.base;
    if (base) await loadModel(base);
    new ModelVersions(folder).setBase(base);
  }
  const versions = ModelVersions.near(folder);
  if (options.use) versions.activate(options.use);
  if (options.rollBack) versions.rollBack();
  if (options.delete) versions.delete(options.delete);
  for (const { name, active, description } of await listModels(versions))
    process.stdout.write(`${active ? '*' : ' '} ${name.padEnd(6)}${description}\n`);
}

export const modelsCommand: Command = new Command('models')
  .description("List a workspace's models, with * at the active one, after any change asked for.")
  .argument('<folder>', 'the workspace')
  .option('--use <version>', 'make this version, or "base", the active model')
  .option('--roll-back', 'go back to the model that was active before')
  .option('--delete <version>', 'delete a version that is not active')
  .option('--base <dir|starter>', 'choose the model that retraining starts from')
  .addOption(
    new Option('--get <model>', 'download its encoder, build it, and make it the base and the active model').choices([
      LARGE,
    ]),
  )
  .option('--from <dir>', "with --get, a folder that holds the encoder's files, so that nothing is downloaded")
  .action(run);
