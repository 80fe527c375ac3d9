// A model's config.json, which alone decides how its folder loads.
import * as z from 'zod';

export const MODEL_FORMAT_VERSION = 2;
export const DEFAULT_ENTITY_THRESHOLD = 0.5;
const size = z.int().positive();

/** The fields of a Hugging Face BERT config that matter here, under their own names. */
export const encoderConfig = z.object({
  vocab_size: size,
  hidden_size: size,
  num_hidden_layers: size,
  num_attention_heads: size,
  intermediate_size: size,
  max_position_embeddings: size,
  type_vocab_size: size.default(2),
  layer_norm_eps: z.number().positive().default(1e-12),
  hidden_act: z.literal('gelu').default('gelu'),
  position_embedding_type: z.literal('absolute').default('absolute'),
});

export const architecture = z.strictObject({
  /** The Token-Window and Entity-Window of Lin et al. 2020. */
  windowWords: z.int().min(8).max(250),
  windowEntities: z.int().min(2).max(64),
  /** The share of a window that the next one repeats, when predicting. */
  overlap: z.number().min(0).max(0.9),
  /** The same for the windows that find entities, which need less context. */
  taggingOverlap: z.number().min(0).max(0.9),
  /** The clipping distance k of entity-aware attention; 0 turns it off. */
  maxDistance: z.int().min(0).max(32),
  /** Adds an embedding of the entity's type to its tokens. */
  typeEmbeddings: z.boolean(),
  /** G: the mean of the window, its [CLS] token, or nothing. */
  context: z.enum(['mean', 'cls', 'none']),
  /** 0 gives the published linear head. Otherwise the size of a hidden layer that also sees what lies between the pair. */
  pairHidden: z.int().min(0).max(4096),
  /** Anything but `none` gives the multi-pass model of Lin et al. 2019, with that kind of tag around each pair. */
  pairTags: z.enum(['none', 'xml', 'words']),
  /** Entity marks enter above this many layers, so finding entities and relating them share one run of those. */
  sharedLayers: z.int().nonnegative(),
  /** Adds an embedding of each word's case and spacing, which an uncased vocabulary loses. */
  wordShapes: z.boolean(),
  /** Adds to a date's tokens whether it lies before, on or after the note's own. */
  dateSides: z.boolean(),
  /** Adds the head that carries a container on past its window; see chains.ts. It needs `pairHidden`. */
  chains: z.boolean(),
});

/** The fields that version 1 lacks, with the values that its models have in effect. */
const AS_IN_VERSION_1 = { sharedLayers: 0, wordShapes: false, dateSides: false, chains: false };

/** The heads of a model whose config declares none. */
export const THYME_HEADS = {
  DocTimeRel: 'EVENT',
  Polarity: 'EVENT',
  ContextualModality: 'EVENT',
  Type: 'EVENT',
  Class: 'TIMEX3',
};

const labelSets = z.object({
  entityTypes: z.array(z.string()),
  /** Values by property name. */
  properties: z.record(z.string(), z.array(z.string())),
  /** The properties that may have a head, each with the entity type that it belongs to. */
  owners: z.record(z.string(), z.string()).default(THYME_HEADS),
  linkTypes: z.array(z.string()),
  /** The link types that are not TLINKs, each with its kind. */
  linkKinds: z.record(z.string(), z.string()).default({}),
});

export const modelConfig = z.object({
  format: z.literal('chronolens-model'),
  formatVersion: z
    .literal([1, MODEL_FORMAT_VERSION], 'this release reads versions 1 and 2; a later version needs a later Chronolens')
    .transform(() => MODEL_FORMAT_VERSION),
  name: z.string(),
  encoder: encoderConfig,
  architecture: z
    .looseObject({})
    .transform((stored): object => ({ ...AS_IN_VERSION_1, ...stored }))
    .pipe(architecture),
  labels: labelSets,
  thresholds: z.record(z.string(), z.number().min(0).max(1)),
  /** How likely an entity must be, beside no entity, to be marked. */
  entityThreshold: z.number().gt(0).lt(1).default(DEFAULT_ENTITY_THRESHOLD),
  /** By head: what its logits are divided by, so that its scores are calibrated. */
  temperatures: z.record(z.string(), z.number().positive()),
});

export type Architecture = z.infer<typeof architecture>;
export type LabelSets = z.infer<typeof labelSets>;
export type ModelConfig = z.infer<typeof modelConfig>;

export const DEFAULT_ARCHITECTURE: Architecture = {
  windowWords: 70,
  windowEntities: 24,
  overlap: 0.5,
  taggingOverlap: 0.15,
  maxDistance: 4,
  typeEmbeddings: true,
  context: 'mean',
  pairHidden: 256,
  pairTags: 'none',
  ...AS_IN_VERSION_1,
};

export function hasChains({ chains, pairHidden, pairTags }: Architecture): boolean {
  return chains && pairHidden > 0 && pairTags === 'none';
}
