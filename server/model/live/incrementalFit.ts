// Keeps an online learner up to date with a list of sentences that changes, mostly at its end.
import type { Adaptation } from './adaptation';
import type { LabelledSentence } from './labelledSentences';
import type { OnlineLearner } from './onlineLearner';

/** The learner is copied after every so many sentences, so that a change to a recent one resumes from a copy. */
const SPACING = 16;
const KEPT_COPIES = 3;

function hasLearnedPrefixOf({ learned }: OnlineLearner, sentences: readonly LabelledSentence[]): boolean {
  return learned.every((sentence, i) => sentence === sentences[i]);
}

export class IncrementalFit {
  private learners: OnlineLearner[] = [];
  private prepared?: OnlineLearner;

  constructor(private readonly newLearner: () => OnlineLearner) {}

  /** `pause` is awaited between sentences. */
  async fit(sentences: readonly LabelledSentence[], pause: () => Promise<void>): Promise<Adaptation> {
    this.learners = this.learners.filter((learner) => hasLearnedPrefixOf(learner, sentences));
    if (this.learners.length === 0 && this.prepared && hasLearnedPrefixOf(this.prepared, sentences))
      [this.learners, this.prepared] = [[this.prepared], undefined];
    const copies = this.learners.filter(({ learned }) => learned.length % SPACING === 0);
    const latest = this.learners.at(-1) ?? this.newLearner();
    const learner = copies.includes(latest) ? latest.copy() : latest;
    for (const sentence of sentences.slice(learner.learned.length)) {
      learner.learn(sentence);
      const left = sentences.length - learner.learned.length;
      if (learner.learned.length % SPACING === 0 && left > 0 && left < KEPT_COPIES * SPACING)
        copies.push(learner.copy());
      await pause();
    }
    this.learners = [...copies.slice(-KEPT_COPIES), learner];
    return learner.adaptation();
  }

  /**
   * Trains ahead for a later list that begins with these, while `shouldContinue`. The last ones are left, since they may
   * yet change. This only saves time: what is learned is the same without it.
   */
  async prepare(sentences: readonly LabelledSentence[], shouldContinue: () => Promise<boolean>): Promise<void> {
    if (!this.prepared || !hasLearnedPrefixOf(this.prepared, sentences)) this.prepared = this.newLearner();
    const { prepared } = this;
    const settled = SPACING * Math.floor(sentences.length / SPACING - 0.5);
    while (prepared.learned.length < settled && (await shouldContinue()))
      prepared.learn(sentences[prepared.learned.length]);
  }
}
