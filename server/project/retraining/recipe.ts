// How the base model is fitted to some corrections. The trials and the model that is kept follow the same recipe.
import { countWords } from '../../core/text/words';
import type { ModelConfig } from '../../model/network/config';
import { Random } from '../../model/network/random';
import type { LabelledNote } from '../../model/network/targets';
import type { Predictor } from '../../model/runtime/predictor';
import { withContext } from '../../model/training/context';
import { buildModel, type Built, type Plan } from '../../model/training/pipeline';
import { settingsOver, type ChosenSettings } from '../../model/training/settings';
import type { UnlabelledNote } from '../../model/training/silver';
import { readStarterCorpus } from '../../model/training/starterCorpus';
import { labelledBy, reviewedWords, teacherOf, withFittedTerms } from './teacher';

/** Shorter than training from a plain BERT, and with the lower layers left alone. Chosen on dev notes. */
const SETTINGS: ChosenSettings = {
  epochs: 4,
  averaging: 0.4,
  learningRate: 4e-4,
  headLearningRate: 1e-3,
  batchTokens: 384,
  frozenLayers: 4,
  lossWeights: { links: 5, docTimeRel: 2, tags: 2 },
};

/** ModernBERT is ten times the starter's size. Its top layers learn a low-rank change, which a laptop has room for. */
function settingsFor({ encoder }: ModelConfig): ChosenSettings {
  if (encoder.model_type !== 'modernbert') return SETTINGS;
  const frozenLayers = Math.max(0, encoder.num_hidden_layers - 8);
  return { ...SETTINGS, rank: 16, frozenLayers, learningRate: 7e-4 };
}

/** What the teacher labels gives more examples of the corrections' guideline, and keeps what nobody corrected. */
export const REHEARSED_WORDS = { inAll: 4000, perEpoch: 2000 };
/** How far the weights go back to the base's, by what live learning finds to change. More words take it to the least. */
const PULL = { links: 0.1, others: 0.7, nothing: 0.85, wordsForLeast: 9000 };
const MOST_REPEATS = 6;

export interface Recipe extends Pick<Plan, 'name' | 'basePatients' | 'seed' | 'device'> {
  readonly base: Predictor;
  /** Whether the base has learned from the starter's corpus. */
  readonly rehearses: boolean;
  /** The teacher follows the corrections in the order in which they were made, as live learning does. */
  readonly reviewedAt: ReadonlyMap<LabelledNote, number>;
  readonly silver: boolean;
  readonly pretrain: boolean;
  /** The properties to learn that the base has no head for, each with its entity type. */
  readonly heads: Readonly<Record<string, string>>;
  readonly settings?: ChosenSettings;
}

/** `changed` are the heads that live learning has a term for. To the others, a few corrections would mostly add noise. */
export function pullFor(corrections: readonly LabelledNote[], changed: readonly string[]): number {
  const most = changed.includes('pairs') ? PULL.links : changed.length > 0 ? PULL.others : PULL.nothing;
  return Math.min(most, PULL.links + Math.max(0, 1 - reviewedWords(corrections) / PULL.wordsForLeast));
}

/** A few corrected sentences would be lost among the rehearsed ones, so an epoch repeats them. A note costs a window at least. */
export function repeatsFor(corrections: readonly LabelledNote[], windowWords: number): number {
  const cost = (note: LabelledNote): number =>
    Math.max(reviewedWords([note]), Math.min(windowWords, countWords(note.text)));
  const words = corrections.reduce((sum, note) => sum + cost(note), 0);
  return Math.min(MOST_REPEATS, Math.max(1, REHEARSED_WORDS.perEpoch / 2 / words));
}

export async function fit(
  recipe: Recipe,
  corrections: readonly LabelledNote[],
  unlabelled: readonly UnlabelledNote[],
  progress: Pick<Plan, 'onProgress' | 'onPretraining'>,
): Promise<Built> {
  const { model: base } = recipe.base;
  const inOrder = corrections.toSorted((a, b) => Number(recipe.reviewedAt.get(a)) - Number(recipe.reviewedAt.get(b)));
  const taught = await teacherOf(recipe.base, inOrder);
  const { predictor: teacher, rejected, fits } = taught;
  const texts = new Random(recipe.seed).shuffled(readStarterCorpus().train);
  const rehearsed = await labelledBy(teacher, texts, recipe.rehearses ? REHEARSED_WORDS.inAll : 0);
  const notes: LabelledNote[] = [];
  const share = recipe.rehearses ? repeatsFor(corrections, base.config.architecture.windowWords) : 1;
  for (const note of corrections) notes.push({ ...(await withContext(note, teacher)), share });
  const defaults = { ...settingsFor(base.config), pull: pullFor(notes, Object.keys(fits)), heads: recipe.heads };
  const built = await buildModel({
    ...recipe,
    ...progress,
    base,
    notes,
    dev: [],
    pretrainOn: recipe.pretrain ? [...unlabelled, ...notes] : [],
    silver: recipe.silver ? { notes: unlabelled, teacher } : undefined,
    rehearsal: rehearsed.map((note) => ({ ...note, share: REHEARSED_WORDS.perEpoch / REHEARSED_WORDS.inAll })),
    settings: settingsOver(defaults, recipe.settings),
  });
  // No note is spared for choosing these. The teacher scored each sentence before it learned from it, which serves as well.
  const { CONTAINS = built.model.config.thresholds.CONTAINS } = teacher.thresholds;
  const thresholds = { ...built.model.config.thresholds, CONTAINS };
  const config = { ...built.model.config, thresholds, temperatures: base.config.temperatures, rejected };
  const model = await withFittedTerms({ ...built.model, config }, taught, [...rehearsed, ...inOrder], recipe.device);
  return { ...built, model };
}
