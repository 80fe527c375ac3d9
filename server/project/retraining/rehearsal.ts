// What a retraining learns from, besides the corrections themselves.
import type { Model } from '../../model/network/model';
import { Random } from '../../model/network/random';
import type { LabelledNote } from '../../model/network/targets';
import type { Predictor } from '../../model/runtime/predictor';
import { countWords } from '../../core/text/words';
import { assessRunning } from '../../model/training/assess';
import { readStarterCorpus } from '../../model/training/starterCorpus';

/** Corrections are topped up to this many words from the starter's corpus. */
const FEWEST_WORDS = 2000;

const WORDS_OF_AN_EPOCH = 5500;
const MOST_OVERLAP = 0.5;

const FEWEST_LINKS_FOR_THRESHOLD = 30;

/** The words whose labels are complete. */
export function reviewedWords(notes: readonly LabelledNote[]): number {
  return notes.reduce((sum, { coverage }) => sum + countWords(coverage.coveredText()), 0);
}

/** A few notes would make too few steps, so their windows overlap to fill an epoch. More notes gain nothing from it. */
export function overlapFor(corrections: readonly LabelledNote[]): number {
  return Math.min(MOST_OVERLAP, Math.max(0, 1 - reviewedWords(corrections) / WORDS_OF_AN_EPOCH));
}

/** A handful of corrections would pull the whole model their way, so the starter rehearses what it knew beside them. */
export function rehearsal(corrections: readonly LabelledNote[], seed: number): LabelledNote[] {
  let missing = FEWEST_WORDS - reviewedWords(corrections);
  if (missing <= 0) return [];
  const chosen: LabelledNote[] = [];
  for (const note of new Random(seed).shuffled(readStarterCorpus().train)) {
    const words = countWords(note.text);
    if (words > missing) continue;
    chosen.push(note);
    missing -= words;
  }
  return chosen;
}

/**
 * For a project too small to spare dev notes. The threshold with the best F1 falls as a task gets harder: about 0.5
 * where the base model does well, and 0.2 on E3C. Its F1 on the corrected notes, which it has not seen, measures that.
 * A search for the best threshold on so few notes is mostly noise.
 */
export async function withProjectThreshold(predictor: Predictor, finished: readonly LabelledNote[]): Promise<Model> {
  const base = predictor.model;
  const links = finished.flatMap(({ annotations }) => annotations.links).filter(({ type }) => type === 'CONTAINS');
  if (links.length < FEWEST_LINKS_FOR_THRESHOLD) return base;
  const { contains } = (await assessRunning(predictor, finished, { skipTagging: true })).scores;
  const CONTAINS = Math.round(10 + 50 * contains) / 100;
  return { ...base, config: { ...base.config, thresholds: { ...base.config.thresholds, CONTAINS } } };
}
