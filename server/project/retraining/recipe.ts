// How the base model is fitted to some corrections. The trials and the model that is kept follow the same recipe.
import { countWords } from '../../core/text/words';
import type { ModelConfig } from '../../model/network/config';
import { Random } from '../../model/network/random';
import { fullyLabelled, type LabelledNote } from '../../model/network/targets';
import type { Predictor } from '../../model/runtime/predictor';
import { withContext } from '../../model/training/context';
import { buildModel, type Built, type Plan } from '../../model/training/pipeline';
import { settingsOver, type ChosenSettings } from '../../model/training/settings';
import type { UnlabelledNote } from '../../model/training/silver';
import { readStarterCorpus } from '../../model/training/starterCorpus';
import { reviewedWords, teacherOf } from './teacher';

/** Shorter than training from a plain BERT, and with the lower layers left alone. Chosen on dev notes. */
const SETTINGS: ChosenSettings = {
  epochs: 8,
  averaging: 0.6,
  pull: 0.3,
  learningRate: 1.5e-4,
  headLearningRate: 4e-4,
  frozenLayers: 2,
  lossWeights: { links: 5, docTimeRel: 1 },
};

/** ModernBERT is ten times the starter's size. Its top layers learn a low-rank change, which a laptop has room for. */
function settingsFor({ encoder }: ModelConfig): ChosenSettings {
  if (encoder.model_type !== 'modernbert') return SETTINGS;
  const frozenLayers = Math.max(0, encoder.num_hidden_layers - 8);
  return {
    ...SETTINGS,
    rank: 16,
    frozenLayers,
    epochs: 5,
    learningRate: 7e-4,
    headLearningRate: 1e-3,
  };
}

/** Corrections are topped up to this many words from the starter's corpus. */
export const FEWEST_WORDS = 2000;
const WORDS_OF_AN_EPOCH = 5500;
const MOST_OVERLAP = 0.5;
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

/** A few notes would make too few steps, so their windows overlap to fill an epoch. More notes gain nothing from it. */
export function overlapFor(corrections: readonly LabelledNote[]): number {
  return Math.min(MOST_OVERLAP, Math.max(0, 1 - reviewedWords(corrections) / WORDS_OF_AN_EPOCH));
}

/** A few corrected sentences would be lost among the rehearsed ones, so an epoch repeats them. A note costs a window at least. */
export function repeatsFor(corrections: readonly LabelledNote[], windowWords: number): number {
  const cost = (note: LabelledNote): number =>
    Math.max(reviewedWords([note]), Math.min(windowWords, countWords(note.text)));
  const words = corrections.reduce((sum, note) => sum + cost(note), 0);
  return Math.min(MOST_REPEATS, Math.max(1, FEWEST_WORDS / 2 / words));
}

/** A handful of corrections would pull the whole model their way, so it rehearses what it knew beside them. */
async function rehearsal(teacher: Predictor, words: number, seed: number): Promise<LabelledNote[]> {
  const notes: LabelledNote[] = [];
  for (const { name, text } of words > 0 ? new Random(seed).shuffled(readStarterCorpus().train) : []) {
    if (countWords(text) > words) continue;
    words -= countWords(text);
    const annotations = (await teacher.annotate(name, text)).annotations();
    notes.push(fullyLabelled(name, text, annotations, Object.keys(teacher.thresholds)));
  }
  return notes;
}

export async function fit(
  recipe: Recipe,
  corrections: readonly LabelledNote[],
  unlabelled: readonly UnlabelledNote[],
  progress: Pick<Plan, 'onProgress' | 'onPretraining'>,
): Promise<Built> {
  const { model: base } = recipe.base;
  const { predictor: teacher, rejected } = await teacherOf(
    recipe.base,
    corrections.toSorted((a, b) => Number(recipe.reviewedAt.get(a)) - Number(recipe.reviewedAt.get(b))),
  );
  const notes: LabelledNote[] = [];
  const share = recipe.rehearses ? repeatsFor(corrections, base.config.architecture.windowWords) : 1;
  for (const note of corrections) notes.push({ ...(await withContext(note, teacher)), share });
  const defaults = { ...settingsFor(base.config), overlap: overlapFor(notes), heads: recipe.heads };
  const built = await buildModel({
    ...recipe,
    ...progress,
    base,
    notes,
    dev: [],
    pretrainOn: recipe.pretrain ? [...unlabelled, ...notes] : [],
    silver: recipe.silver ? { notes: unlabelled, teacher } : undefined,
    rehearsal: await rehearsal(teacher, recipe.rehearses ? FEWEST_WORDS - reviewedWords(notes) : 0, recipe.seed),
    settings: settingsOver(defaults, recipe.settings),
  });
  // No note is spared for choosing these. The teacher scored each sentence before it learned from it, which serves as well.
  const { CONTAINS = built.model.config.thresholds.CONTAINS } = teacher.thresholds;
  const thresholds = { ...built.model.config.thresholds, CONTAINS };
  const config = { ...built.model.config, thresholds, temperatures: base.config.temperatures, rejected };
  return { ...built, model: { ...built.model, config } };
}
