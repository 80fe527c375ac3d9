// The training loop: epochs, early stopping on dev, and checkpoints.
import { createHash } from 'node:crypto';
import { Refusal } from '../../core/base/refusal';
import { copyOf, type Tensors } from '../graph/graph';
import type { ModelConfig } from '../network/config';
import { jointLoss, onePass } from '../network/heads';
import { extendLabels } from '../network/labels';
import { isFactor, withoutFactors } from '../network/lowRank';
import { initialWeights, WORD_EMBEDDINGS, type Model } from '../network/model';
import { Random } from '../network/random';
import type { LabelledNote, LossWeights } from '../network/targets';
import type { Device } from '../runtime/session';
import { assess, type Assessment, type TaskScores } from './assess';
import { fitTemperatures } from './calibrate';
import { loadCheckpoint, saveCheckpoint, type Checkpoint, type EpochRecord } from './checkpoint';
import { Dataset, type Rewrite } from './dataset';
import { Epochs, type TrainingProgress } from './epochs';
import type { TrainingSettings } from './settings';
import { Stepper, weightsOf } from './stepper';
import { withRank } from './trainingGraph';

export interface TrainingRun {
  readonly name: string;
  readonly base: Model;
  readonly notes: readonly LabelledNote[];
  /** Finished notes for stopping, calibration and thresholds. With none, the last epoch and the parent's thresholds are kept. */
  readonly dev: readonly LabelledNote[];
  readonly settings: TrainingSettings;
  /** Rewrites a note anew for each epoch. */
  readonly rewrite?: Rewrite;
  readonly seed: number;
  readonly device: Device;
  readonly checkpoints?: { readonly folder: string; readonly everySeconds: number };
  readonly onProgress?: (progress: TrainingProgress) => void;
  readonly onEpoch?: (record: EpochRecord) => void;
  readonly onResume?: (epoch: number) => void;
}

export interface Trained {
  readonly model: Model;
  /** The weights that training changed, with the factors of those that it changed by a low rank. */
  readonly difference: Tensors;
  /** On dev, if there is one. */
  readonly scores?: TaskScores;
  readonly history: readonly EpochRecord[];
  readonly bestEpoch: number;
}

/** CONTAINS is the main task, so it counts double. A task that is not being learned does not count. */
function devScore(scores: TaskScores | undefined, { links, docTimeRel, tags }: LossWeights): number {
  if (!scores) return -1;
  return (
    Math.sign(links) * 2 * scores.contains +
    Math.sign(docTimeRel) * scores.docTimeRel +
    Math.sign(tags) * (scores.event + scores.timex / 4)
  );
}

function tuneOnDev(model: Model, { dev, device, settings }: TrainingRun): Promise<Assessment> {
  return assess(model, dev, device, { tune: true, skipTagging: settings.lossWeights.tags === 0 });
}

/** Calibration moves the scores, so the thresholds are chosen again. */
async function calibrated(model: Model, run: TrainingRun): Promise<{ model: Model; scores: TaskScores }> {
  const config = { ...model.config, temperatures: await fitTemperatures(model, run.dev, run.settings, run.device) };
  const { scores, ...chosen } = await tuneOnDev({ ...model, config }, run);
  return { model: { ...model, config: { ...config, ...chosen } }, scores };
}

function configFor({ name, base, notes, settings }: TrainingRun): ModelConfig {
  const labels = extendLabels(
    base.config.labels,
    notes.map(({ annotations }) => annotations),
    settings.linkTypes,
    settings.heads,
  );
  const architecture = { ...base.config.architecture, ...settings.architecture };
  const positions = base.config.encoder.max_position_embeddings;
  if (architecture.windowWords + 2 > positions)
    throw new Refusal(
      `A window of ${architecture.windowWords} words does not fit the encoder's ${positions} positions.`,
    );
  const layers = base.config.encoder.num_hidden_layers;
  if (architecture.sharedLayers >= layers)
    throw new Refusal(`sharedLayers must be below the encoder's ${layers} layers, to leave one for the entities.`);
  // These hold only if there are no dev notes to choose better ones on.
  const untried = labels.linkTypes.filter((type) => !base.config.labels.linkTypes.includes(type));
  const thresholds = {
    ...Object.fromEntries(untried.map((type) => [type, 0.7])),
    CONTAINS: 0.5,
    ...base.config.thresholds,
  };
  return {
    ...base.config,
    name,
    architecture,
    labels,
    thresholds,
    temperatures: {},
    rejected: undefined,
    terms: undefined,
  };
}

function fingerprintOf({ base, notes, dev, settings, seed }: TrainingRun): string {
  const hash = createHash('sha256').update(base.weights[WORD_EMBEDDINGS].data);
  for (const part of [base.config, settings, seed, ...notes, 'dev', ...dev]) hash.update(JSON.stringify(part));
  return hash.digest('hex');
}

/**
 * New tensors, which later steps leave alone, a share of the way to `others`. Rows that those lack, which are those of new
 * labels, stay as they are.
 */
function towards(weights: Tensors, others: Tensors, share: number): Tensors {
  return Object.fromEntries(
    Object.entries(weights).map(([name, tensor]) => {
      const { dims, data } = copyOf(tensor);
      const other = share > 0 && Object.hasOwn(others, name) ? others[name].data : new Float32Array(0);
      for (let i = 0; i < other.length; i++) data[i] += share * (other[i] - data[i]);
      return [name, { dims, data }];
    }),
  );
}

/** The share of a moving average that is kept. Only the epochs so far count, so the first is taken as it is. */
function keptShare(decay: number, epoch: number): number {
  return 1 - (1 - decay) / (1 - decay ** epoch);
}

export async function train(run: TrainingRun): Promise<Trained> {
  const { base, settings, seed, device, checkpoints } = run;
  const config = configFor(run);
  if (config.labels.entityTypes.length === 0) throw new Refusal('The training notes have no entities to learn from.');
  const { sharedLayers } = config.architecture;
  const objective = withRank(
    { loss: (scope) => jointLoss(onePass(scope, config)), lookups: ['words'], sharedLayers },
    settings,
  );
  const dataset = new Dataset(run.notes, { config, tokenizer: base.tokenizer }, settings, run.rewrite);
  const fingerprint = fingerprintOf(run);

  const resumed = checkpoints && (await loadCheckpoint(checkpoints.folder, fingerprint));
  if (resumed) run.onResume?.(resumed.history.length);
  const initial = initialWeights(objective.loss, base.weights, new Random(seed));
  const start = { tensors: { ...initial, ...resumed?.state.tensors }, steps: resumed?.state.steps ?? 0 };
  const parent = { ...base.weights, ...Object.fromEntries(Object.entries(initial).filter(([name]) => isFactor(name))) };
  const modelOf = (difference: Tensors): Model => ({
    ...base,
    config,
    weights: withoutFactors({ ...initial, ...difference }),
  });
  const history = [...(resumed?.history ?? [])];
  let best: Checkpoint['best'] = resumed?.best ?? { epoch: 0, weights: {} };

  const stepper = await Stepper.open(objective, start, settings, device);
  const epochs = new Epochs(stepper, settings, history.length, run.onProgress);
  let average = resumed?.average ?? {};
  let savedAt = performance.now();
  try {
    for (let epoch = history.length + 1; epoch <= settings.epochs && epoch - best.epoch <= settings.patience; epoch++) {
      const random = new Random(seed, epoch);
      const batches = dataset.epoch(random);
      if (batches.length === 0) throw new Refusal('The training notes have no labels to learn from.');
      const loss = await epochs.run(epoch, batches, (batch) => dataset.step(batch, random), random);

      const state = await stepper.state();
      average = towards(weightsOf(state), average, keptShare(settings.averaging, epoch));
      const weights = settings.pull > 0 ? towards(average, parent, settings.pull) : average;
      const record = {
        epoch,
        loss,
        ...(run.dev.length > 0 && (await tuneOnDev(modelOf(weights), run))),
      };
      history.push(record);
      if (
        !record.scores ||
        devScore(record.scores, settings.lossWeights) > devScore(history[best.epoch - 1]?.scores, settings.lossWeights)
      ) {
        best = { epoch, weights };
      }
      if (checkpoints && performance.now() - savedAt >= 1000 * checkpoints.everySeconds) {
        saveCheckpoint(checkpoints.folder, fingerprint, { state, average, history, best });
        savedAt = performance.now();
      }
      run.onEpoch?.(record);
    }
  } finally {
    await stepper.close();
  }
  const model = modelOf(best.weights);
  const finished = run.dev.length > 0 ? await calibrated(model, run) : { model };
  return { ...finished, difference: best.weights, history, bestEpoch: best.epoch };
}
