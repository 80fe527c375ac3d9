import { mkdir, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { Command } from 'commander';
import { gatherLabels, readUnlabelled } from '../corpus/labelled';
import { plural } from '../messages/plural';
import type { LabelledNote } from '../model/targets';
import { findTasks, hasNote } from '../project/tasks';
import type { DeviceChoice } from '../runtime/device';
import { locateBase } from '../runtime/hub';
import { STARTER_MODEL } from '../runtime/install';
import { loadBase, saveModel } from '../runtime/modelFolder';
import { Predictor } from '../runtime/predictor';
import { countData, makeCard, renderCard, saveCard } from '../training/card';
import { pretrain } from '../training/pretrain';
import { trainingSettings } from '../training/settings';
import { makeSilver, type UnlabelledNote } from '../training/silver';
import { setAside } from '../training/split';
import { train, type TrainingRun } from '../training/train';
import { announceDevice, deviceOption, encodingOption, say, seedOption } from './options';
import { progressBar, trainingReporter } from './progress';
import { readSettingsFile } from './settingsFile';

interface Options {
  out: string;
  dev?: string;
  from?: string;
  silver?: string;
  pretrain?: string;
  config?: string;
  seed: number;
  device: DeviceChoice;
  encoding: string;
}

const DEV_SHARE = 0.15;

function readFinished(folder: string, encoding: string): LabelledNote[] {
  const { finished, skipped } = gatherLabels([folder], encoding);
  skipped.forEach((line) => say(line));
  if (finished.length === 0)
    throw new Error(`${folder} has no note with a completed Temporal file by a person beside it.`);
  return finished;
}

/** A note that is also among the labelled ones is left out, so that dev stays unseen. */
function readOthers(folder: string | undefined, labelled: readonly LabelledNote[], encoding: string): UnlabelledNote[] {
  if (!folder) return [];
  const skipped: string[] = [];
  const texts = new Set(labelled.map(({ text }) => text));
  const notes = readUnlabelled(findTasks(folder).filter(hasNote), encoding, skipped).filter(
    ({ text }) => !texts.has(text),
  );
  skipped.forEach((line) => say(line));
  if (notes.length === 0) throw new Error(`${folder} has no notes besides the labelled ones.`);
  return notes;
}

/** A first model, trained on the labelled notes alone, is the teacher. */
async function labelSilver(run: TrainingRun, notes: readonly UnlabelledNote[]): Promise<LabelledNote[]> {
  const teacher = await Predictor.open((await train(run)).model, run.device);
  say(`Labelling ${plural(notes.length, 'note')} as silver data, then training again with it.`);
  return makeSilver(teacher, notes, run.settings.silver).finally(() => teacher.close());
}

async function run(folder: string, options: Options): Promise<void> {
  const settings = trainingSettings.parse(readSettingsFile(options.config));
  const all = readFinished(folder, options.encoding);
  const { kept: notes, aside: dev } = options.dev
    ? { kept: all, aside: readFinished(options.dev, options.encoding) }
    : setAside(all, DEV_SHARE);
  const [forSilver, forPretraining] = [options.silver, options.pretrain].map((other) =>
    readOthers(other, [...all, ...dev], options.encoding),
  );
  const source = options.from ?? STARTER_MODEL;
  const baseFolder = await locateBase(source, (id) => say(`Downloading ${id}.`));
  if (resolve(baseFolder) === resolve(options.out))
    throw new Error('--out must not be the folder of the model that training starts from.');
  let base = await loadBase(baseFolder, baseFolder === source ? basename(resolve(source)) : source);
  await mkdir(options.out, { recursive: true });

  say(`Training from ${base.config.name} on ${plural(notes.length, 'note')}, with ${dev.length} for dev.`);
  const [device, { seed }] = [await announceDevice(options.device), options];
  if (options.pretrain)
    base = await pretrain({
      base,
      texts: forPretraining.map(({ text }) => text),
      settings,
      seed,
      device,
      onProgress: progressBar(),
    });
  const checkpointFolder = join(options.out, 'checkpoint');
  const runOn = (labelled: LabelledNote[], round: string): TrainingRun => ({
    name: basename(resolve(options.out)),
    base,
    notes: labelled,
    dev,
    settings,
    seed,
    device,
    checkpoints: { folder: join(checkpointFolder, round), everySeconds: 30 },
    ...trainingReporter(),
  });
  const silver = options.silver ? await labelSilver(runOn(notes, 'teacher'), forSilver) : [];
  const training = runOn([...notes, ...silver], 'model');
  const trained = await train(training);

  const made = makeCard(training, trained, { training: notes, silver, dev });
  const card = options.pretrain ? { ...made, data: { ...made.data, 'pre-training': countData(forPretraining) } } : made;
  await saveCard(options.out, card);
  await saveModel(options.out, trained.model);
  await rm(checkpointFolder, { recursive: true, force: true });
  process.stdout.write(renderCard(card));
}

export const trainCommand: Command = new Command('train')
  .description('Train a model on completed Anafora tasks. The same command resumes an interrupted run.')
  .argument('<folder>', 'notes with completed Temporal files beside them')
  .requiredOption('--out <dir>', 'where to write the model')
  .option('--dev <folder>', 'notes for early stopping and thresholds (default: some are set aside)')
  .option('--from <dir|hub-id>', 'a Chronolens model, or a BERT checkpoint in safetensors (default: the starter)')
  .option('--silver <folder>', 'unlabelled notes for a round of self-training')
  .option('--pretrain <folder>', 'unlabelled notes for masked-language-model training first')
  .option('--config <file>', 'training settings as JSON; see docs/training.md')
  .addOption(seedOption())
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
