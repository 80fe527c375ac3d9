// "Retrain from Corrections": gather, try the recipe on held-out notes, fit on all, and keep the result as a new version.
import { Refusal } from '../../core/base/refusal';
import { Random } from '../../model/network/random';
import type { LabelledNote } from '../../model/network/targets';
import { loadModel, saveModel } from '../../model/runtime/modelFolder';
import { Predictor } from '../../model/runtime/predictor';
import type { Device } from '../../model/runtime/session';
import { answersOf } from '../../model/training/assess';
import { cardFiles, countData, patientsOfModel, type Card } from '../../model/training/card';
import { planTrials } from '../../model/training/gate';
import type { UnlabelledNote } from '../../model/training/silver';
import { learnedFrom, sharesPatientWith } from '../../model/training/split';
import type { Note } from '../files/note';
import { describePassedOver, passOver } from '../files/passedOver';
import { accessOfModel, gatherLabels, readUnlabelled, type Gathered } from '../learning/labelled';
import { BASE, isShipped, ModelVersions } from '../models/modelVersions';
import { Project } from '../project';
import { writePreannotation } from '../work/preannotation';
import { beforeAndAfter } from './examples';
import { newProperties } from './newProperties';
import { fit, REHEARSED_WORDS, type Recipe } from './recipe';
import type { RetrainProgress, RetrainReport } from './report';
import { progressOfRounds } from './rounds';
import { reviewedWords } from './teacher';
import { judge, presentAnswers, type Trial } from './trial';

/** Unlabelled text is capped, so that a large archive does not turn a coffee break into a night. */
const UNLABELLED_WORDS = 5000;
const CACHED_WORDS = 100_000;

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
  /** Whether the new model has to match the active one with live learning. */
  readonly liveLearning?: boolean;
  readonly seed: number;
  /** Over the recipe's own. */
  readonly settings?: object;
}

interface Data extends Pick<Gathered, 'finished' | 'all' | 'reviewedAt'> {
  readonly corrections: readonly LabelledNote[];
  readonly unlabelled: readonly UnlabelledNote[];
  readonly skipped: readonly string[];
}

function hasLabels({ annotations, coverage, rejectedLinks = [], rejectedEntities = [] }: LabelledNote): boolean {
  return annotations.entities.length + coverage.stretches.length + rejectedLinks.length + rejectedEntities.length > 0;
}

async function gather(request: RetrainRequest): Promise<Data> {
  const project = Project.open([request.folder], request);
  const { finished, skimmed, partial, untouched, all, passedOver, reviewedAt } = await gatherLabels(
    project,
    request.annotator,
  );
  const labelled = [...finished, ...skimmed, ...partial];
  const corrections = labelled.filter(hasLabels);
  if (corrections.length === 0) {
    const nothing =
      'There are no corrections to learn from yet. Open a note and accept or reject some suggestions, or add completed Anafora files.';
    throw new Refusal([nothing, ...describePassedOver(passedOver)].join(' '));
  }
  const pool = request.silver || request.pretrain ? new Random(request.seed).shuffled(untouched) : [];
  const mostWords = Math.max(UNLABELLED_WORDS, reviewedWords(corrections));
  const unlabelled = await readUnlabelled(project, pool, passedOver, request.annotator, mostWords);
  const empty = labelled.filter((note) => !hasLabels(note));
  // Test patients' notes that nobody has begun would only bury the rest.
  const unbegun = new Set(all.filter(({ isTest, files }) => isTest && files.length === 0).map(({ name }) => name));
  const leftOut = passedOver.filter(({ name }) => !unbegun.has(name));
  const skipped = describePassedOver([...leftOut, ...passOver(empty, 'Nothing there is decided yet.')], Infinity);
  return { corrections, finished, unlabelled, all, skipped, reviewedAt };
}

/** Whoever calls this holds `whileRetraining`. */
export async function retrain(
  request: RetrainRequest,
  device: Device,
  onProgress: (progress: RetrainProgress) => void = () => undefined,
): Promise<RetrainReport> {
  const { folder, annotator, encoding, pass = '', silverOut } = request;
  onProgress({ stage: 'Reading corrections' });
  const { corrections, finished, unlabelled, all, skipped, reviewedAt } = await gather(request);
  const versions = new ModelVersions(folder);
  versions.prepare();
  const [name, previous] = [versions.nextName, versions.active];
  const [baseFolder, activeFolder] = [versions.folderOf(BASE), versions.folderOf(previous)];
  const basePatients = patientsOfModel(baseFolder);
  const isSeen = learnedFrom([...basePatients, ...patientsOfModel(activeFolder)], all);
  const { folds, lack } = planTrials(corrections, finished, isSeen);
  const access = accessOfModel(folder, all, [...corrections, ...unlabelled], baseFolder);

  await using base = await Predictor.open(await loadModel(baseFolder), device, { cachedWords: CACHED_WORDS });
  await using other =
    baseFolder === activeFolder ? undefined : await Predictor.open(await loadModel(activeFolder), device);
  const active = other ?? base;
  const schemas = new Set(all.map(({ scheme }) => scheme.pass.schema));
  const heads = newProperties(schemas, corrections, base.model.config.labels);
  const recipe: Recipe = {
    ...request,
    name,
    base,
    basePatients,
    device,
    heads,
    reviewedAt,
    rehearses: isShipped(baseFolder),
  };
  const isHeldOut = folds.map(sharesPatientWith);
  const rounds = [...isHeldOut.map((isOut) => corrections.filter((note) => !isOut(note))), corrections];
  const sizes = rounds.map((notes) => REHEARSED_WORDS.perEpoch + reviewedWords(notes));
  const progress = progressOfRounds(sizes, onProgress);

  const trials: Trial[] = [];
  const learner = request.liveLearning ? { folder, annotator, pass, encoding } : undefined;
  for (const [i, heldOut] of folds.entries()) {
    const without = new Set(all.filter(isHeldOut[i]).map(({ notePath }) => notePath));
    const present = await presentAnswers(active, heldOut, learner, without);
    const others = unlabelled.filter((note) => !isHeldOut[i](note));
    await using tried = await Predictor.open((await fit(recipe, rounds[i], others, progress[i])).model, device);
    trials.push({ ...present, next: await answersOf(tried, heldOut) });
  }
  const { model, card, silver } = await fit(recipe, corrections, unlabelled, progress[folds.length]);

  onProgress({ stage: 'Comparing the models' });
  await using next = await Predictor.open(model, device);
  const changes = await beforeAndAfter(active, next, corrections);
  const { scores, ...verdict } = judge(trials, lack);
  const judged: Card = scores
    ? { ...card, data: { ...card.data, 'held out': countData(folds.flat()) }, scores: { 'held out': scores } }
    : card;
  versions.add(name, (staging) => saveModel(staging, model, cardFiles(judged), access));
  if (verdict.verdict === 'better') versions.activate(name);
  const tasks = new Map(all.map((task) => [task.name, task]));
  if (silverOut)
    for (const note of silver) writePreannotation(silverOut, tasks.get(note.name) as Note, note.annotations);
  return {
    ...verdict,
    ...changes,
    name,
    previous,
    previousTitle: active.model.config.name,
    learnedFrom: corrections.map((note) => note.name),
    skipped,
    newProperties: Object.keys(heads),
  };
}
