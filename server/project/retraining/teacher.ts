// The base model with what live learning makes of the corrections. A retraining inherits what that knows: it labels all
// the text that no person did, so that nothing there teaches a mended mistake again.
import { sentencesOf } from '../../core/text/sentences';
import { countWords } from '../../core/text/words';
import type { FitState } from '../../model/live/fit';
import { OnlineLearner } from '../../model/live/onlineLearner';
import { Rejections } from '../../model/live/rejections';
import { fullyLabelled, type LabelledNote } from '../../model/network/targets';
import type { Predictor } from '../../model/runtime/predictor';
import { MOST_WORDS } from '../learning/reviewed';
import { study } from '../learning/study';

export interface Teacher {
  readonly predictor: Predictor;
  /** Of all the corrections, though the predictor has room for only the last ones. */
  readonly rejected: number[];
  /** By head, those whose terms are in use. */
  readonly fits: Readonly<Partial<Record<string, FitState>>>;
}

/** The words whose labels are complete. */
export function reviewedWords(notes: readonly LabelledNote[]): number {
  return notes.reduce((sum, { coverage }) => sum + countWords(coverage.coveredText()), 0);
}

export async function teacherOf(base: Predictor, corrections: readonly LabelledNote[]): Promise<Teacher> {
  const learner = OnlineLearner.of(base.model);
  const rejections = Rejections.of(base.model.config.rejected);
  let wordsAfter = reviewedWords(corrections);
  for (const note of corrections) {
    wordsAfter -= reviewedWords([note]);
    const sentences = sentencesOf(note.text);
    for (const sentence of await study(base, note, sentences, [...sentences.keys()])) {
      rejections.count(sentence.verdicts);
      if (wordsAfter < MOST_WORDS && Object.keys(sentence.rows).length > 0) learner.learn(sentence);
    }
  }
  return { predictor: base.adapted(learner.adaptation()), rejected: rejections.gone, fits: learner.fitsInUse() };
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
