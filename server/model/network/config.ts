// A model's config.json, which alone decides how its folder loads.
import * as z from 'zod';

export const MODEL_FORMAT_VERSION = 3;
export const DEFAULT_ENTITY_THRESHOLD = 0.5;
const size = z.int().positive();

// The fields of a Hugging Face config that matter here, under their own names.
const encoderSizes = z.object({
  vocab_size: size,
  hidden_size: size,
  num_hidden_layers: size,
  num_attention_heads: size,
  intermediate_size: size,
  max_position_embeddings: size,
});

const bertConfig = encoderSizes.extend({
  model_type: z.literal('bert'),
  type_vocab_size: size.default(2),
  layer_norm_eps: z.number().positive().default(1e-12),
  hidden_act: z.literal('gelu').default('gelu'),
  position_embedding_type: z.literal('absolute').default('absolute'),
});

const noBias = z.literal(false, 'a ModernBERT with biases cannot be trained').optional();
const rope = z.object({ rope_theta: z.number().positive(), rope_type: z.literal('default').optional() });

const modernBertConfig = encoderSizes
  .extend({
    model_type: z.literal('modernbert'),
    norm_eps: z.number().positive().default(1e-5),
    hidden_activation: z.literal('gelu').default('gelu'),
    attention_bias: noBias,
    mlp_bias: noBias,
    norm_bias: noBias,
    local_attention: size.default(128),
    global_attn_every_n_layers: size.default(3),
    global_rope_theta: z.number().positive().default(160_000),
    local_rope_theta: z.number().positive().nullable().default(10_000),
    /** With the next, where Transformers 5 saves those three. */
    layer_types: z.array(z.string()).optional(),
    rope_parameters: z.object({ full_attention: rope, sliding_attention: rope }).optional(),
  })
  .transform(({ layer_types: types, rope_parameters: ropes, ...config }) => ({
    ...config,
    global_attn_every_n_layers: types
      ? [...types, 'full_attention'].indexOf('full_attention', 1)
      : config.global_attn_every_n_layers,
    global_rope_theta: ropes?.full_attention.rope_theta ?? config.global_rope_theta,
    local_rope_theta: ropes?.sliding_attention.rope_theta ?? config.local_rope_theta ?? config.global_rope_theta,
  }));

export const encoderConfig = z
  .looseObject({})
  .transform((stored): object => ({ model_type: 'bert', ...stored }))
  .pipe(z.discriminatedUnion('model_type', [bertConfig, modernBertConfig], 'only BERT and ModernBERT can be trained'));

export type BertConfig = z.infer<typeof bertConfig>;
export type ModernBertConfig = z.infer<typeof modernBertConfig>;

export const architecture = z.strictObject({
  /** The Token-Window and Entity-Window of Lin et al. 2020. */
  windowWords: z.int().min(8).max(250),
  windowEntities: z.int().min(2).max(128),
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
  /** How many kinds of break, such as a heading or another date, that layer can look for between the pair. */
  breaks: z.int().min(0).max(256),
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
  /** Reads a tab or a run of spaces as a word, like the line end that an export may have turned into it. */
  gaps: z.boolean(),
});

/** The fields that earlier versions lack, with the values that their models have in effect. */
const AS_IN_VERSION_1 = { sharedLayers: 0, wordShapes: false, dateSides: false, chains: false, gaps: false, breaks: 0 };

/** The heads of a model whose config declares none. */
export const THYME_HEADS = {
  DocTimeRel: 'EVENT',
  Polarity: 'EVENT',
  ContextualModality: 'EVENT',
  Type: 'EVENT',
  Class: 'TIMEX3',
  Experiencer: 'EVENT',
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

const numbers = z.array(z.number()).readonly();

export const modelConfig = z.object({
  format: z.literal('chronolens-model'),
  formatVersion: z
    .literal(
      [1, 2, MODEL_FORMAT_VERSION],
      'this release reads versions 1 to 3; a later version needs a later Chronolens',
    )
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
  /** Hashes of the words and links that its corrections rejected again and again; see rejections.ts. */
  rejected: z.array(z.int()).optional(),
  /** By head, the running losses and the usual note bias of each term that it keeps; see inherited.ts. */
  terms: z.record(z.string(), z.object({ losses: numbers, bias: numbers })).optional(),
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
