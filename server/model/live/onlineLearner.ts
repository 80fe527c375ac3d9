// Online learning with replay: evaluates on each sentence, trains on it, and then on some earlier ones. The result depends
// on the list of sentences and nothing else, so one that is taken out leaves no trace.
import type { ModelConfig } from '../network/config';
import { pairRow } from '../network/labels';
import type { Model } from '../network/model';
import { Random } from '../network/random';
import { Adaptation } from './adaptation';
import type { Fit, FitState } from './fit';
import { firstFits } from './inherited';
import type { LabelledSentence } from './labelledSentences';
import { shifted, type LabelledRow } from './linear';
import { Rejections } from './rejections';
import { Tally, thresholdsOf } from './tally';

/** Running losses and counts are multiplied by this after each sentence, so that the last 200 or so count. */
const DECAY = 0.995;
/** With each sentence, at least this many earlier ones are replayed, and at first all of them. */
const REPLAYS = { least: 6, timesLearned: 100 };

function mapValues<A, B>(
  record: Readonly<Record<string, A>>,
  change: (value: A, name: string) => B,
): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
}

function bestOf(fits: readonly Fit[]): Fit {
  return fits.reduce((best, fit) => (fit.bestTerm().saving > best.bestTerm().saving ? fit : best));
}

export class OnlineLearner {
  private constructor(
    private readonly config: ModelConfig,
    private readonly fitsWeights: boolean,
    private readonly heads: Readonly<Record<string, readonly Fit[]>>,
    private tallies: Readonly<Record<string, Tally>>,
    private readonly rejections: Rejections,
    readonly learned: LabelledSentence[],
  ) {}

  /** Without `fitsWeights` it learns only the thresholds. */
  static of(model: Pick<Model, 'config' | 'weights'>, fitsWeights: boolean = true): OnlineLearner {
    const [{ config }, heads] = [model, firstFits(model)];
    const tallies = mapValues(config.thresholds, () => new Tally());
    return new OnlineLearner(config, fitsWeights, heads, tallies, Rejections.of(config.rejected), []);
  }

  copy(): OnlineLearner {
    const heads = mapValues(this.heads, (fits) => fits.map((fit) => fit.copy()));
    return new OnlineLearner(this.config, this.fitsWeights, heads, this.tallies, this.rejections.copy(), [
      ...this.learned,
    ]);
  }

  learn(sentence: LabelledSentence): void {
    this.evaluate(sentence);
    const count = this.learned.push(sentence);
    if (!this.fitsWeights) return;
    this.rejections.count(sentence.verdicts);
    const random = new Random(count);
    this.train(sentence);
    const replays = Math.min(count, Math.max(REPLAYS.least, Math.ceil(REPLAYS.timesLearned / count)));
    for (let i = 0; i < replays; i++) this.train(this.learned[random.below(count)]);
    for (const fit of Object.values(this.heads).flat()) fit.updateAverage(count);
  }

  adaptation(): Adaptation {
    const { labels, thresholds } = this.config;
    const terms = mapValues(this.heads, (fits) => {
      const { linear, share } = bestOf(fits).bestTerm();
      return { linear: linear.copy(), share };
    });
    const learned = thresholdsOf(this.tallies, thresholds, terms.pairs.share);
    return new Adaptation(labels, terms, learned, this.rejections.gone);
  }

  /** By head, those whose terms are in use. */
  fitsInUse(): Record<string, FitState> {
    const inUse = Object.entries(this.heads).flatMap(([head, fits]) =>
      bestOf(fits).bestTerm().share > 0 ? [[head, bestOf(fits).state] as const] : [],
    );
    return Object.fromEntries(inUse);
  }

  /** Scores the suggestions that it would have made for a sentence, before training on it. */
  private evaluate(sentence: LabelledSentence): void {
    this.tallies = mapValues(this.tallies, (tally) => tally.decayed(DECAY));
    const { linear, share } = bestOf(this.heads.pairs).bestTerm();
    for (const row of sentence.rows.pairs ?? []) this.tally(row, shifted(row.prior, linear.termOf(row), share));
    for (const [head, rows] of Object.entries(sentence.rows))
      for (const fit of this.heads[head]) fit.evaluate(rows, DECAY);
  }

  private tally({ allowed }: LabelledRow, probabilities: readonly number[]): void {
    for (const [type, tally] of Object.entries(this.tallies)) {
      for (const forwards of [true, false]) {
        const answer = pairRow(this.config.labels.linkTypes.indexOf(type), forwards);
        const mayBeRight = allowed.includes(answer);
        if (!mayBeRight || !allowed.includes(0)) tally.count(probabilities[answer], mayBeRight);
      }
    }
  }

  private train(sentence: LabelledSentence): void {
    for (const [head, rows] of Object.entries(sentence.rows)) for (const fit of this.heads[head]) fit.train(rows);
  }
}
