// What `--config` can set. docs/training.md describes each field.
import * as z from 'zod';
import { architecture } from '../network/config';

const share = z.number().min(0).max(1);
const weight = z.number().nonnegative();

/** A property's head cannot have the name of another. */
export const HEAD_NAME = /^(?!tags$|pairs$|siblings$)/;

export const trainingSettings = z.strictObject({
  /** Over the parent model's, or the defaults for a plain BERT. */
  architecture: architecture.partial().default({}),
  /** The TLINK and ALINK types to learn; all that occur, if not given. */
  linkTypes: z.array(z.string()).optional(),
  /** Further properties to learn, each with its entity type. */
  heads: z.record(z.string().regex(HEAD_NAME), z.string()).optional(),
  epochs: z.int().positive().default(20),
  /** Epochs without a better dev score before stopping. */
  patience: z.int().positive().default(5),
  /** The model is a moving average of the weights after each epoch, in which each counts this much beside the next. */
  averaging: share.max(0.95).default(0.7),
  /** The share of the way back to the parent's weights that the model is moved, so that it keeps what the parent knew. */
  pull: share.max(0.95).default(0),
  batchTokens: z.int().positive().default(768),
  learningRate: z.number().positive().default(1.5e-4),
  /** For the weights that no pretrained encoder has. */
  headLearningRate: z.number().positive().default(1e-3),
  warmUp: share.default(0.1),
  weightDecay: weight.default(0.01),
  clipNorm: z.number().positive().default(1),
  dropout: share.max(0.9).default(0.1),
  /** The share of words hidden behind [MASK], so that the model learns to read context. */
  wordDropout: share.default(0.05),
  /** The share of notes whose case, punctuation or line ends are changed in each epoch. */
  variation: share.default(0),
  /** Training windows are cut afresh each epoch, so they need little overlap. */
  overlap: share.max(0.9).default(0),
  /** The share of tagging windows drawn in each epoch. Spans are learned sooner than links. */
  taggingShare: share.default(1),
  /** The share of windows with no link that is drawn in each epoch. Of a multi-pass model's, nearly all have none. */
  negativeShare: share.default(1),
  /** Leaves the embeddings and this many lower layers as they are, which is faster and forgets less. */
  frozenLayers: z.int().nonnegative().default(0),
  /** Above 0, the encoder's layers learn only a change of this rank, which takes less time and memory. */
  rank: z.int().nonnegative().max(256).default(0),
  lossWeights: z
    .strictObject({
      links: weight.default(4),
      docTimeRel: weight.default(0.5),
      attributes: weight.default(0.3),
      tags: weight.default(1),
    })
    .prefault({}),
  /** The score that a link needs to become silver data, and how much it then counts beside gold. */
  silver: z.strictObject({ threshold: share.default(0.9), weight: share.default(0.3) }).prefault({}),
  pretraining: z
    .strictObject({ epochs: z.int().positive().default(3), learningRate: z.number().positive().default(3e-5) })
    .prefault({}),
});

export type TrainingSettings = z.infer<typeof trainingSettings>;
export type ChosenSettings = z.input<typeof trainingSettings>;

/** `chosen` over `defaults`, field by field within the groups too. */
export function settingsOver(defaults: ChosenSettings, chosen: ChosenSettings = {}): TrainingSettings {
  const groups = (['architecture', 'heads', 'lossWeights', 'silver', 'pretraining'] as const).map(
    (group) => [group, { ...defaults[group], ...chosen[group] }] as const,
  );
  return trainingSettings.parse({ ...defaults, ...chosen, ...Object.fromEntries(groups) });
}
