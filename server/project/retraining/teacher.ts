// The base model with what live learning makes of the corrections. A retraining inherits what that knows: it labels all
// the text that no person did, so that nothing there teaches a mended mistake again.
import { sentencesOf } from '../../core/text/sentences';
import { countWords } from '../../core/text/words';
import type { FitState } from '../../model/live/fit';
import { withTerms } from '../../model/live/inherited';
import { OnlineLearner } from '../../model/live/onlineLearner';
import { Rejections } from '../../model/live/rejections';
import type { Model } from '../../model/network/model';
import { fullyLabelled, type LabelledNote } from '../../model/network/targets';
import { Predictor } from '../../model/runtime/predictor';
import type { Device } from '../../model/runtime/session';
import { MOST_WORDS } from '../learning/reviewed';
import { study } from '../learning/study';

export interface Teacher {
  readonly predictor: Predictor;
  /** Of all the corrections, though the predictor has room for only the last ones. */
  readonly rejected: number[];
  /** By head, those whose terms are in use. */
  readonly fits: Readonly<Record<string, FitState>>;
}

/** The words whose labels are complete. */
export function reviewedWords(notes: readonly LabelledNote[]): number {
  return notes.reduce((sum, { coverage }) => sum + countWords(coverage.coveredText()), 0);
}

/** Those that live learning has room for. */
function latestOf(notes: readonly LabelledNote[]): LabelledNote[] {
  let wordsAfter = reviewedWords(notes);
  return notes.filter((note) => (wordsAfter -= reviewedWords([note])) < MOST_WORDS);
}

export async function teacherOf(base: Predictor, corrections: readonly LabelledNote[]): Promise<Teacher> {
  const learner = OnlineLearner.of(base.model);
  const rejections = Rejections.of(base.model.config.rejected);
  const latest = new Set(latestOf(corrections));
  for (const note of corrections) {
    const sentences = sentencesOf(note.text);
    for (const sentence of await study(base, note, sentences, [...sentences.keys()])) {
      rejections.count(sentence.verdicts);
      if (latest.has(note) && Object.keys(sentence.rows).length > 0) learner.learn(sentence);
    }
  }
  return { predictor: base.adapted(learner.adaptation()), rejected: rejections.gone, fits: learner.fitsInUse() };
}

/**
 * The model with terms for what it still gets wrong in these notes, of which the last count most. They start from the
 * teacher's, and shrink where the network has learned the same.
 */
export async function withFittedTerms(
  model: Model,
  { fits }: Teacher,
  notes: readonly LabelledNote[],
  device: Device,
): Promise<Model> {
  await using student = await Predictor.open(withTerms(model, fits), device, { cachedWords: MOST_WORDS });
  return withTerms(model, (await teacherOf(student, latestOf(notes))).fits);
}

/** Some of the texts, from the first on, with about this many words in all. */
export async function labelledBy(
  teacher: Predictor,
  texts: readonly { name: string; text: string }[],
  words: number,
): Promise<LabelledNote[]> {
  const notes: LabelledNote[] = [];
  for (const { name, text } of texts) {
    if (countWords(text) > words) continue;
    words -= countWords(text);
    const annotations = (await teacher.annotate(name, text)).annotations();
    notes.push(fullyLabelled(name, text, annotations, Object.keys(teacher.thresholds)));
  }
  return notes;
}
