import { rmdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { Command } from 'commander';
import { plural } from '../base/plural';
import { gatherLabels, readUnlabelled, type Gathered } from '../corpus/labelled';
import type { LabelledNote } from '../model/targets';
import { listNotes } from '../project/listing';
import { passOver } from '../project/passedOver';
import type { DeviceChoice } from '../runtime/device';
import { locateBase } from '../runtime/hub';
import { STARTER_MODEL } from '../runtime/install';
import { loadBase, saveModel } from '../runtime/modelFolder';
import { Predictor } from '../runtime/predictor';
import { ifPossible } from '../storage/patience';
import { makeFolder } from '../storage/save';
import { cardFiles, countData, makeCard, renderCard } from '../training/card';
import { removeCheckpoint } from '../training/checkpoint';
import { pretrain } from '../training/pretrain';
import { trainingSettings } from '../training/settings';
import { makeSilver, type UnlabelledNote } from '../training/silver';
import { setAside } from '../training/split';
import { train, type TrainingRun } from '../training/train';
import { announceDevice, deviceOption, encodingOption, say, sayPassedOver, seedOption } from './options';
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

/** Notes with skipped sentences can teach, but cannot score a model. */
function readCompleted(folder: string, encoding: string, forScoring: boolean): Pick<Gathered, 'finished' | 'skimmed'> {
  const { finished, skimmed, partial, untouched, passedOver } = gatherLabels([folder], encoding);
  sayPassedOver([
    ...passedOver,
    ...passOver([...partial, ...untouched], 'Nobody has completed that.'),
    ...passOver(forScoring ? skimmed : [], 'A note that was completed with sentences skipped cannot score a model.'),
  ]);
  if (finished.length === 0 && (forScoring || skimmed.length === 0))
    throw new Error(`${folder} has no note with a completed Temporal file by a person beside it.`);
  return { finished, skimmed };
}

/** A note that is also among the labelled ones is left out, so that dev stays unseen. */
function readOthers(folder: string | undefined, labelled: readonly LabelledNote[], encoding: string): UnlabelledNote[] {
  if (!folder) return [];
  const { tasks, passedOver } = listNotes(folder);
  const texts = new Set(labelled.map(({ text }) => text));
  const all = readUnlabelled(tasks, encoding, passedOver);
  const notes = all.filter(({ text }) => !texts.has(text));
  sayPassedOver([
    ...passedOver,
    ...passOver(
      all.filter(({ text }) => texts.has(text)),
      'That is among the labelled notes.',
    ),
  ]);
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
  const { finished, skimmed } = readCompleted(folder, options.encoding, false);
  const { kept, aside: dev } = options.dev
    ? { kept: finished, aside: readCompleted(options.dev, options.encoding, true).finished }
    : setAside(finished, DEV_SHARE);
  const notes = [...kept, ...skimmed];
  const [forSilver, forPretraining] = [options.silver, options.pretrain].map((other) =>
    readOthers(other, [...notes, ...dev], options.encoding),
  );
  const source = options.from ?? STARTER_MODEL;
  const baseFolder = await locateBase(source, (id) => say(`Downloading ${id}.`));
  if (resolve(baseFolder) === resolve(options.out))
    throw new Error('--out must not be the folder of the model that training starts from.');
  let base = await loadBase(baseFolder, baseFolder === source ? basename(resolve(source)) : source);
  makeFolder(options.out);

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
  saveModel(options.out, trained.model, cardFiles(card));
  for (const round of ['teacher', 'model']) removeCheckpoint(join(checkpointFolder, round));
  ifPossible(() => rmdirSync(checkpointFolder));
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
