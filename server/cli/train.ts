import { Command } from 'commander';
import { basename, join, resolve } from 'node:path';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import type { LabelledNote } from '../model/network/targets';
import type { DeviceChoice } from '../model/runtime/device';
import { locateBase } from '../model/runtime/hub';
import { STARTER_MODEL } from '../model/runtime/install';
import { loadBase, saveModel } from '../model/runtime/modelFolder';
import { cardFiles, patientsOfModel, renderCard } from '../model/training/card';
import { buildModel, removeCheckpoints, type Plan } from '../model/training/pipeline';
import { trainingSettings } from '../model/training/settings';
import type { UnlabelledNote } from '../model/training/silver';
import { learnedFrom, setAside, sharesKnownPatientWith, sharesPatientWith } from '../model/training/split';
import { passOver } from '../project/files/passedOver';
import {
  accessOfModel,
  gatherLabels,
  learnableNotes,
  readUnlabelled,
  type Gathered,
} from '../project/learning/labelled';
import { Project } from '../project/project';
import { makeFolder } from '../storage/save';
import { announceDevice, deviceOption, encodingOption, say, sayPassedOver, seedOption } from './options';
import { barIfSlow, progressBar, trainingReporter } from './progress';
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
async function readCompleted(folder: string, encoding: string, forScoring: boolean): Promise<Gathered> {
  const gathered = await gatherLabels(Project.open([folder], { encoding, onProgress: barIfSlow() }));
  const { finished, skimmed, partial, untouched, passedOver } = gathered;
  sayPassedOver([
    ...passedOver,
    ...passOver([...partial, ...untouched], 'Nobody has completed that.'),
    ...passOver(forScoring ? skimmed : [], 'A note that was completed with sentences skipped cannot score a model.'),
  ]);
  if (finished.length === 0 && (forScoring || skimmed.length === 0))
    throw new Refusal(`${folder} has no note with a completed Temporal file by a person beside it.`);
  return gathered;
}

/** The notes of dev patients are left out, so that dev stays unseen. */
async function readOthers(
  folder: string | undefined,
  { notes, dev }: Pick<Plan, 'notes' | 'dev'>,
  encoding: string,
): Promise<UnlabelledNote[]> {
  if (!folder) return [];
  const project = Project.open([folder], { encoding });
  const { notes: tasks, passedOver } = learnableNotes(project);
  const texts = new Set([...notes, ...dev].map(({ text }) => text));
  const isDev = sharesKnownPatientWith(dev);
  const isKnown = (note: UnlabelledNote): boolean => texts.has(note.text) || isDev(note);
  const all = await readUnlabelled(project, tasks, passedOver);
  sayPassedOver([...passedOver, ...passOver(all.filter(isKnown), 'That is a labelled note, or one of a dev patient.')]);
  if (all.every(isKnown)) throw new Refusal(`${folder} has no notes besides the labelled ones.`);
  return all.filter((note) => !isKnown(note));
}

async function divide(
  folder: string,
  { dev: devFolder, encoding }: Options,
  basePatients: readonly number[],
): Promise<Pick<Plan, 'notes' | 'dev'>> {
  const { finished, skimmed, all } = await readCompleted(folder, encoding, false);
  if (!devFolder) {
    const { kept, aside: dev } = setAside(finished, DEV_SHARE, learnedFrom(basePatients, all));
    const isDev = sharesPatientWith(dev);
    return { notes: [...kept, ...skimmed.filter((note) => !isDev(note))], dev };
  }
  const notes = [...finished, ...skimmed];
  const offered = await readCompleted(devFolder, encoding, true);
  const tests = [learnedFrom(basePatients, [...all, ...offered.all]), sharesKnownPatientWith(notes)];
  const isSeen = (note: LabelledNote): boolean => tests.some((test) => test(note));
  sayPassedOver(passOver(offered.finished.filter(isSeen), 'A patient whom the model learns from cannot be in dev.'));
  return { notes, dev: offered.finished.filter((note) => !isSeen(note)) };
}

async function run(folder: string, options: Options): Promise<void> {
  const settings = trainingSettings.parse(readSettingsFile(options.config));
  const source = options.from ?? STARTER_MODEL;
  const { notes, dev } = await divide(folder, options, patientsOfModel(source));
  const forSilver = await readOthers(options.silver, { notes, dev }, options.encoding);
  const pretrainOn = await readOthers(options.pretrain, { notes, dev }, options.encoding);
  const baseFolder = await locateBase(source, (id) => say(`Downloading ${id}.`));
  if (resolve(baseFolder) === resolve(options.out))
    throw new Refusal('--out must not be the folder of the model that training starts from.');
  const base = await loadBase(baseFolder, baseFolder === source ? basename(resolve(source)) : source);
  makeFolder(options.out);
  const read = Project.open(
    [folder, options.dev, options.silver, options.pretrain].filter((each) => each !== undefined),
  );
  const access = accessOfModel(options.out, read.notes, [...notes, ...dev, ...forSilver, ...pretrainOn], baseFolder);

  say(`Training from ${base.config.name} on ${plural(notes.length, 'note')}, with ${dev.length} for dev.`);
  const checkpoints = { folder: join(options.out, 'checkpoint'), everySeconds: 30 };
  const onLabelling = (): void =>
    say(`Labelling ${plural(forSilver.length, 'note')} as silver data, then training again with it.`);
  const { model, card } = await buildModel({
    name: basename(resolve(options.out)),
    base,
    basePatients: patientsOfModel(baseFolder),
    notes,
    dev,
    pretrainOn,
    silver: options.silver ? { notes: forSilver, onLabelling } : undefined,
    settings,
    seed: options.seed,
    device: await announceDevice(options.device),
    checkpoints,
    onPretraining: progressBar(),
    ...trainingReporter(),
  });
  saveModel(options.out, model, cardFiles(card), access);
  removeCheckpoints(checkpoints.folder);
  process.stdout.write(renderCard(card));
}

export const trainCommand: Command = new Command('train')
  .description('Train a model on completed Anafora tasks. The same command resumes an interrupted run.')
  .argument('<folder>', 'notes with completed Anafora files beside them')
  .requiredOption('--out <dir>', 'where to write the model')
  .option('--dev <folder>', 'notes for early stopping and thresholds (default: some are set aside)')
  .option('--from <dir|hub-id>', 'a Chronolens model, or a BERT checkpoint (default: the starter)')
  .option('--silver <folder>', 'unlabelled notes for a round of self-training')
  .option('--pretrain <folder>', 'unlabelled notes for masked-language-model training first')
  .option('--config <file>', 'training settings as JSON; see docs/training.md')
  .addOption(seedOption())
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
