// "Retrain from Corrections": gather, train from the base model, judge, and keep the result as a new version.
import { resolve } from 'node:path';
import { gatherLabels, readUnlabelled } from '../corpus/labelled';
import type { Model } from '../model/model';
import { Random } from '../model/random';
import type { LabelledNote } from '../model/targets';
import { BASE, ModelVersions } from '../project/modelVersions';
import { describePassedOver } from '../project/passedOver';
import { writePreannotation } from '../project/preannotation';
import { schemaFor } from '../project/projectSchema';
import type { RetrainProgress, RetrainReport } from '../protocol';
import { STARTER_MODEL } from '../runtime/install';
import { loadModel, saveModel } from '../runtime/modelFolder';
import { Predictor } from '../runtime/predictor';
import type { Device } from '../runtime/session';
import { cardFiles, countData, loadCard, makeCard } from '../training/card';
import { partition } from '../training/gate';
import { pretrain } from '../training/pretrain';
import { trainingSettings, type TrainingSettings } from '../training/settings';
import { makeSilver, type UnlabelledNote } from '../training/silver';
import { lotOf } from '../training/split';
import { train, type TrainingProgress, type TrainingRun } from '../training/train';
import { rehearsal, reviewedWords, withContext, withProjectThreshold } from './lessons';
import { judge } from './verdict';

/** Shorter than training from a plain BERT, and with the lower layers left alone. */
const RETRAINING = {
  epochs: 8,
  patience: 4,
  averaging: 0,
  batchTokens: 512,
  learningRate: 3e-4,
  headLearningRate: 2e-3,
  dropout: 0.2,
  wordDropout: 0.15,
  frozenLayers: 2,
  overlap: 0.5,
  lossWeights: { links: 8 },
};

/** Unlabelled text is capped, so that a large archive does not turn a coffee break into a night. */
const UNLABELLED_WORDS = { least: 5000, perReviewedWord: 1 };

export interface RetrainRequest {
  /** The first one holds the models. */
  readonly folders: readonly string[];
  readonly annotator: string;
  readonly encoding: string;
  readonly silver: boolean;
  /** Where to write the silver data as pre-annotation. */
  readonly silverOut?: string;
  readonly pretrain: boolean;
  readonly seed: number;
  /** Over `RETRAINING`. */
  readonly settings?: object;
}

function hasLabels({ annotations, coverage, rejectedLinks = [], rejectedEntities = [] }: LabelledNote): boolean {
  return annotations.entities.length + coverage.stretches.length + rejectedLinks.length + rejectedEntities.length > 0;
}

/** The active model marks what is unreviewed, and labels the silver. */
async function prepare(
  active: string,
  corrections: readonly LabelledNote[],
  unlabelled: readonly UnlabelledNote[],
  settings: TrainingSettings,
  device: Device,
): Promise<[LabelledNote[], LabelledNote[]]> {
  const teacher = await Predictor.open(await loadModel(active), device);
  try {
    const notes: LabelledNote[] = [];
    for (const note of corrections) notes.push(await withContext(note, teacher));
    return [notes, await makeSilver(teacher, unlabelled, settings.silver)];
  } finally {
    await teacher.close();
  }
}

export async function retrain(
  request: RetrainRequest,
  device: Device,
  onProgress: (progress: RetrainProgress) => void = () => undefined,
): Promise<RetrainReport> {
  const { annotator, encoding, seed } = request;
  const settings = trainingSettings.parse({ ...RETRAINING, ...request.settings });
  const versions = ModelVersions.near(request.folders[0]);
  const stage =
    (name: string) =>
    (progress?: TrainingProgress): void =>
      onProgress({ stage: name, ...progress });

  stage('Reading corrections')();
  const { finished, skimmed, partial, untouched, passedOver } = gatherLabels(request.folders, encoding, annotator);
  const seen = versions.active === BASE ? [] : ((await loadCard(versions.folderOf(versions.active))).patients ?? []);
  const { training, dev, heldOut, isReserved } = partition(finished, [...skimmed, ...partial].filter(hasLabels), seen);
  if (!training.some(hasLabels)) {
    throw new Error(
      [
        'There are no corrections to learn from yet. Open a note and accept or reject some suggestions, or add completed Anafora files.',
        ...describePassedOver(passedOver),
      ].join(' '),
    );
  }
  versions.prepare();

  const mostWords = Math.max(UNLABELLED_WORDS.least, UNLABELLED_WORDS.perReviewedWord * reviewedWords(training));
  const pool =
    request.silver || request.pretrain
      ? new Random(seed).shuffled(untouched.filter(({ name }) => !isReserved(name)))
      : [];
  const unlabelled = readUnlabelled(pool, encoding, passedOver, annotator, mostWords);
  const [corrections, silver] = await prepare(
    versions.folderOf(versions.active),
    training,
    request.silver ? unlabelled : [],
    settings,
    device,
  );
  for (const { name, annotations } of request.silverOut ? silver : [])
    writePreannotation(request.silverOut as string, name, annotations, schemaFor(resolve(request.folders[0])));
  const rehearsed = versions.folderOf(BASE) === STARTER_MODEL ? rehearsal(corrections, seed) : [];

  const texts = request.pretrain ? [...unlabelled, ...corrections] : [];
  let base: Model = await loadModel(versions.folderOf(BASE));
  if (dev.length === 0)
    base = await withProjectThreshold(
      base,
      training.filter((note) => finished.includes(note)),
      device,
    );
  if (request.pretrain)
    base = await pretrain({
      base,
      texts: texts.map(({ text }) => text),
      settings,
      seed,
      device,
      onProgress: stage('Pre-training'),
    });
  const name = versions.nextName;
  const run: TrainingRun = {
    name,
    base,
    notes: [...corrections, ...silver, ...rehearsed],
    dev,
    settings,
    seed,
    device,
    onProgress: stage('Training'),
  };
  const trained = await train(run);

  stage('Comparing the models')();
  const previous = versions.active;
  const { scores, ...verdict } = await judge(trained.model, corrections.length, versions, heldOut, device);
  const card = makeCard(run, trained, {
    training: corrections,
    silver,
    'rehearsal (synthetic)': rehearsed,
    dev,
    'held out': heldOut,
  });
  const patients = [...new Set([...corrections, ...dev].map((note) => lotOf(note.name)))].sort();
  const fullCard = {
    ...card,
    data: { ...card.data, ...(texts.length > 0 && { 'pre-training': countData(texts) }) },
    scores: { ...card.scores, ...(scores && { 'held out': scores }) },
    patients,
  };
  versions.add(name, (folder) => saveModel(folder, trained.model, cardFiles(fullCard)));
  if (verdict.verdict === 'better') versions.activate(name);
  return {
    ...verdict,
    name,
    previous,
    notes: corrections.length,
    skipped: describePassedOver(passedOver),
    losses: trained.history.map(({ loss }) => loss),
  };
}
