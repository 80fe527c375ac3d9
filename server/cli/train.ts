import { readFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { Command } from 'commander';
import { messageOf } from '../annotation/errors';
import { plural } from '../annotation/wording';
import type { LabelledNote } from '../model/targets';
import type { DeviceChoice } from '../runtime/device';
import { locateBase } from '../runtime/hub';
import { describeIssue, loadBase, saveModel } from '../runtime/modelFolder';
import { makeCard, renderCard, saveCard } from '../training/card';
import { trainingSettings, type TrainingSettings } from '../training/settings';
import { setAside } from '../training/split';
import { train, type TrainingRun } from '../training/train';
import { STARTER_MODEL } from '../runtime/install';
import { finishedFile, readFinished } from '../workspace/labelled';
import { findTasks, hasNote } from '../workspace/tasks';
import { announceDevice, deviceOption, encodingOption, say, seedOption } from './options';
import { trainingReporter } from './progress';

interface Options {
  out: string;
  dev?: string;
  from?: string;
  config?: string;
  seed: number;
  device: DeviceChoice;
  encoding: string;
}

const DEV_SHARE = 0.15;

function readSettings(path: string | undefined): TrainingSettings {
  try {
    return trainingSettings.parse(path ? JSON.parse(new TextDecoder().decode(readFileSync(path))) : {});
  } catch (error) {
    throw new Error(`Cannot use the settings in ${path}: ${describeIssue(error)}.`, { cause: error });
  }
}

function readFolder(folder: string, encoding: string): LabelledNote[] {
  const notes = findTasks(folder).filter(hasNote).flatMap((task) => {
    const file = finishedFile(task);
    try {
      return file ? [readFinished(task, file, encoding)] : [];
    } catch (error) {
      say(`Skipped ${task.name}. ${messageOf(error)}`);
      return [];
    }
  });
  if (notes.length === 0) throw new Error(`${folder} has no note with a completed Temporal file by a person beside it.`);
  return notes;
}

async function run(folder: string, options: Options): Promise<void> {
  const settings = readSettings(options.config);
  const all = readFolder(folder, options.encoding);
  const { kept: notes, aside: dev } = options.dev ? { kept: all, aside: readFolder(options.dev, options.encoding) } : setAside(all, DEV_SHARE);
  const source = options.from ?? STARTER_MODEL;
  const baseFolder = await locateBase(source, (id) => say(`Downloading ${id}.`));
  if (resolve(baseFolder) === resolve(options.out)) throw new Error('--out must not be the folder of the model that training starts from.');
  const base = await loadBase(baseFolder, baseFolder === source ? basename(resolve(source)) : source);
  await mkdir(options.out, { recursive: true });

  say(`Training from ${base.config.name} on ${plural(notes.length, 'note')}, with ${dev.length} for dev.`);
  const checkpoints = { folder: join(options.out, 'checkpoint'), everySeconds: 30 };
  const device = await announceDevice(options.device);
  const training: TrainingRun = { name: basename(resolve(options.out)), base, notes, dev, settings, seed: options.seed, device, checkpoints, ...trainingReporter() };
  const trained = await train(training);
  const card = makeCard(training, trained);
  await saveCard(options.out, card);
  await saveModel(options.out, trained.model);
  await rm(checkpoints.folder, { recursive: true, force: true });
  process.stdout.write(renderCard(card));
}

export const trainCommand: Command = new Command('train')
  .description('Train a model on completed Anafora tasks. The same command resumes an interrupted run.')
  .argument('<folder>', 'notes with completed Temporal files beside them')
  .requiredOption('--out <dir>', 'where to write the model')
  .option('--dev <folder>', 'notes for early stopping and thresholds (default: some are set aside)')
  .option('--from <dir|hub-id>', 'a Chronolens model, or a BERT checkpoint in safetensors (default: the starter)')
  .option('--config <file>', 'training settings as JSON; see docs/training.md')
  .addOption(seedOption())
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
