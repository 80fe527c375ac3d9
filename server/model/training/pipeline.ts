// From a base model and notes to a new model with its card: pre-training, silver data, training.
import { rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible } from '../../storage/retry';
import type { LabelledNote } from '../network/targets';
import { Predictor } from '../runtime/predictor';
import { makeCard, type Card } from './card';
import { removeCheckpoint } from './checkpoint';
import type { TrainingProgress } from './epochs';
import { withExperiencerHead } from './experiencerHead';
import { pretrain } from './pretrain';
import { makeSilver, type UnlabelledNote } from './silver';
import { patientHash, type Owned } from './split';
import { train, type Trained, type TrainingRun } from './train';

export interface Plan extends TrainingRun {
  /** The hashes of the patients that the base model learned from. */
  readonly basePatients: readonly number[];
  readonly pretrainOn: readonly (Owned & { readonly text: string })[];
  readonly onPretraining?: (progress: TrainingProgress) => void;
  readonly silver?: {
    readonly notes: readonly UnlabelledNote[];
    /** By default a first model, trained on the labelled notes alone. */
    readonly teacher?: Predictor;
    readonly onLabelling?: () => void;
  };
  /** Synthetic notes to learn from too. */
  readonly rehearsal?: readonly LabelledNote[];
}

export interface Built extends Trained {
  readonly card: Card;
  readonly silver: readonly LabelledNote[];
}

const ROUNDS = ['teacher', 'model'] as const;

function roundOf(run: TrainingRun, round: (typeof ROUNDS)[number]): TrainingRun {
  const { checkpoints } = run;
  return { ...run, checkpoints: checkpoints && { ...checkpoints, folder: join(checkpoints.folder, round) } };
}

async function labelSilver(
  run: TrainingRun,
  { notes, teacher, onLabelling }: NonNullable<Plan['silver']>,
): Promise<LabelledNote[]> {
  await using first = teacher
    ? undefined
    : await Predictor.open((await train(roundOf(run, 'teacher'))).model, run.device);
  onLabelling?.();
  return await makeSilver(teacher ?? (first as Predictor), notes, run.settings.silver);
}

export async function buildModel(plan: Plan): Promise<Built> {
  const { notes, dev, pretrainOn, rehearsal = [] } = plan;
  const texts = pretrainOn.map(({ text }) => text);
  const base = texts.length > 0 ? await pretrain({ ...plan, texts, onProgress: plan.onPretraining }) : plan.base;
  const run = await withExperiencerHead({ ...plan, base });
  const silver = plan.silver ? await labelSilver(run, plan.silver) : [];
  const trained = await train({ ...roundOf(run, 'model'), notes: [...run.notes, ...silver, ...rehearsal] });

  const roles = { training: notes, silver, 'rehearsal (synthetic)': rehearsal, dev, 'pre-training': pretrainOn };
  const hashes = [...notes, ...silver, ...dev, ...pretrainOn].map(patientHash);
  const patients = [...new Set([...plan.basePatients, ...hashes])].sort();
  return { ...trained, silver, card: { ...makeCard(run, trained, roles), patients } };
}

/** Call it once the model is saved. */
export function removeCheckpoints(folder: string): void {
  for (const round of ROUNDS) removeCheckpoint(join(folder, round));
  ifPossible(() => rmdirSync(folder));
}
