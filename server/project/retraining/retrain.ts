// "Retrain from Corrections": gather, train from the base model, judge, and keep the result as a new version.
import { Refusal } from '../../core/base/refusal';
import type { ModelConfig } from '../../model/network/config';
import type { Model } from '../../model/network/model';
import { Random } from '../../model/network/random';
import type { LabelledNote } from '../../model/network/targets';
import { loadModel, readModelConfig, saveModel } from '../../model/runtime/modelFolder';
import { Predictor } from '../../model/runtime/predictor';
import type { Device } from '../../model/runtime/session';
import { cardFiles, countData, patientsOfModel } from '../../model/training/card';
import { withContext } from '../../model/training/context';
import type { TrainingProgress } from '../../model/training/epochs';
import { partition } from '../../model/training/gate';
import { buildModel } from '../../model/training/pipeline';
import { settingsOver } from '../../model/training/settings';
import { learnedFrom } from '../../model/training/split';
import type { Note } from '../files/note';
import { describePassedOver } from '../files/passedOver';
import { accessOfModel, gatherLabels, readUnlabelled } from '../learning/labelled';
import { BASE, isShipped, ModelVersions } from '../models/modelVersions';
import { Project } from '../project';
import { writePreannotation } from '../work/preannotation';
import { judge } from './heldOutScores';
import { oddNotes, withoutDocTimeRel } from './oddNotes';
import { overlapFor, rehearsal, reviewedWords, withProjectThreshold } from './rehearsal';
import type { RetrainProgress, RetrainReport } from './report';

/** Shorter than training from a plain BERT, and with the lower layers left alone. */
const RETRAINING = {
  epochs: 8,
  patience: 4,
  averaging: 0.6,
  pull: 0.15,
  learningRate: 3e-4,
  headLearningRate: 2e-3,
  dropout: 0.2,
  wordDropout: 0.15,
  frozenLayers: 2,
  lossWeights: { links: 8, docTimeRel: 0.2 },
};

/** ModernBERT is ten times the starter's size. Its top layers learn a low-rank change, which a laptop has room for. */
function retrainingOf({ encoder }: ModelConfig): Partial<typeof RETRAINING & { rank: number }> {
  const frozenLayers = Math.max(0, encoder.num_hidden_layers - 8);
  return encoder.model_type === 'modernbert'
    ? {
        ...RETRAINING,
        rank: 16,
        frozenLayers,
        epochs: 5,
        learningRate: 7e-4,
        headLearningRate: 1e-3,
        wordDropout: 0.05,
      }
    : RETRAINING;
}

/** Unlabelled text is capped, so that a large archive does not turn a coffee break into a night. */
const UNLABELLED_WORDS = { least: 5000, perReviewedWord: 1 };

const CACHED_WORDS = 100_000;

const ODD = "Most of those values go against the other notes'. The other labels there were learned.";

export interface RetrainRequest {
  /** It holds the notes and the models. */
  readonly folder: string;
  readonly pass?: string;
  readonly annotator: string;
  readonly encoding: string;
  readonly silver: boolean;
  /** Where to write the silver data as pre-annotation. */
  readonly silverOut?: string;
  readonly pretrain: boolean;
  /** Whether the new model has to beat the active one with live learning. */
  readonly liveLearning?: boolean;
  readonly seed: number;
  /** Over `RETRAINING`. */
  readonly settings?: object;
}

function hasLabels({ annotations, coverage, rejectedLinks = [], rejectedEntities = [] }: LabelledNote): boolean {
  return annotations.entities.length + coverage.stretches.length + rejectedLinks.length + rejectedEntities.length > 0;
}

/** The active model marks what is unreviewed. */
async function inContext(active: Model, notes: readonly LabelledNote[], device: Device): Promise<LabelledNote[]> {
  const predictor = await Predictor.open(active, device);
  try {
    const marked: LabelledNote[] = [];
    for (const note of notes) marked.push(await withContext(note, predictor));
    return marked;
  } finally {
    await predictor.close();
  }
}

/** From one run of the base model over notes that are new to it: which are odd, and the model to start from. */
async function sizeUp(
  base: Model,
  unseen: readonly LabelledNote[],
  hasDev: boolean,
  device: Device,
): Promise<{ odd: LabelledNote[]; start: Model }> {
  const predictor = await Predictor.open(base, device, { cachedWords: hasDev ? 0 : CACHED_WORDS });
  try {
    const odd = await oddNotes(predictor, unseen);
    return { odd, start: hasDev ? base : await withProjectThreshold(predictor, unseen) };
  } finally {
    await predictor.close();
  }
}

/** Whoever calls this holds `whileRetraining`. */
export async function retrain(
  request: RetrainRequest,
  device: Device,
  onProgress: (progress: RetrainProgress) => void = () => undefined,
): Promise<RetrainReport> {
  const { folder, annotator, encoding, seed, silverOut } = request;
  const versions = new ModelVersions(folder);
  const stage =
    (name: string) =>
    (progress?: TrainingProgress): void =>
      onProgress({ stage: name, ...progress });

  stage('Reading corrections')();
  const labelsRead = new Date().toISOString();
  const project = Project.open([folder], request);
  const { finished, skimmed, partial, untouched, all, passedOver } = await gatherLabels(project, annotator);
  const [baseFolder, activeFolder] = [versions.folderOf(BASE), versions.folderOf(versions.active)];
  const basePatients = patientsOfModel(baseFolder);
  const seen = {
    byBase: learnedFrom(basePatients, all),
    byActive: learnedFrom(patientsOfModel(activeFolder), all),
  };
  const { training, dev, heldOut, isHeldOut, isReserved, lack } = partition(
    finished,
    [...skimmed, ...partial].filter(hasLabels),
    seen,
  );
  if (!training.some(hasLabels)) {
    const nothing =
      'There are no corrections to learn from yet. Open a note and accept or reject some suggestions, or add completed Anafora files.';
    throw new Refusal([nothing, ...describePassedOver(passedOver)].join(' '));
  }
  const settings = settingsOver(
    { ...retrainingOf(await readModelConfig(baseFolder)), overlap: overlapFor(training) },
    request.settings,
  );
  versions.prepare();

  const mostWords = Math.max(UNLABELLED_WORDS.least, UNLABELLED_WORDS.perReviewedWord * reviewedWords(training));
  const pool =
    request.silver || request.pretrain ? new Random(seed).shuffled(untouched.filter((task) => !isReserved(task))) : [];
  const unlabelled = await readUnlabelled(project, pool, passedOver, annotator, mostWords);
  const active = await loadModel(activeFolder);
  const base = baseFolder === activeFolder ? active : await loadModel(baseFolder);
  const access = accessOfModel(folder, all, [...training, ...dev, ...unlabelled], baseFolder);
  const unseen = training.filter((note) => finished.includes(note) && !seen.byBase(note));
  const { odd, start } = await sizeUp(base, unseen, dev.length > 0, device);
  for (const { name } of odd) passedOver.push({ name: `DocTimeRel in ${name}`, reason: ODD });
  const taught = training.map((note) => (odd.includes(note) ? withoutDocTimeRel(note) : note));
  const corrections = await inContext(active, taught, device);
  const name = versions.nextName;
  const { model, card, silver, history } = await buildModel({
    name,
    base: start,
    basePatients,
    notes: corrections,
    dev,
    pretrainOn: request.pretrain ? [...unlabelled, ...corrections] : [],
    silver: request.silver ? { notes: unlabelled, teacher: active } : undefined,
    rehearsal: isShipped(baseFolder) ? rehearsal(corrections, seed) : [],
    settings,
    seed,
    device,
    onPretraining: stage('Pre-training'),
    onProgress: stage('Training'),
  });

  stage('Comparing the models')();
  const previous = versions.active;
  const learner = { folder, annotator, pass: request.pass ?? '', encoding };
  const without = new Set(all.filter(isHeldOut).map(({ notePath }) => notePath));
  const { scores, ...verdict } = await judge(
    model,
    corrections.length,
    versions,
    { heldOut, lack, project: all, live: request.liveLearning ? { learner, without } : undefined },
    device,
  );
  const judged = scores
    ? {
        ...card,
        data: { ...card.data, 'held out': countData(heldOut) },
        scores: { ...card.scores, 'held out': scores },
      }
    : card;
  versions.add(name, (staging) => saveModel(staging, model, cardFiles({ ...judged, labelsRead }), access));
  if (verdict.verdict === 'better') versions.activate(name);
  if (silverOut) {
    const tasks = new Map(pool.map((task) => [task.name, task]));
    for (const note of silver) writePreannotation(silverOut, tasks.get(note.name) as Note, note.annotations);
  }
  const losses = history.map(({ loss }) => loss);
  return {
    ...verdict,
    name,
    previous,
    previousTitle: active.config.name,
    notes: corrections.length,
    skipped: describePassedOver(passedOver),
    losses,
  };
}
