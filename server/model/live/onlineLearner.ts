// Learns sentence after sentence: tries its hand at each, learns it, and goes over some earlier ones again. What it knows
// depends on the list of lessons and nothing else, so one that is taken out leaves no trace.
import type { ModelConfig } from '../network/config';
import { pairRow } from '../network/labels';
import { Random } from '../network/random';
import { Adaptation, shapesOf } from './adaptation';
import { Fit, type Offer } from './fit';
import type { Lesson } from './lessons';
import { shifted, type TaughtRow } from './linear';
import { Tally, thresholdsOf } from './tally';

/** How much of the record is left after each sentence, so that the last 200 or so count. */
const FADING = 0.995;
/** With each sentence, at least this many earlier ones are gone over, and at first all of them. */
const REPEATS = { least: 6, timesLearned: 100 };

function mapValues<A, B>(
  record: Readonly<Record<string, A>>,
  change: (value: A, name: string) => B,
): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
}

function bestOf(fits: readonly Fit[]): Offer {
  return fits.map((fit) => fit.offer()).reduce((best, offer) => (offer.saving > best.saving ? offer : best));
}

export class OnlineLearner {
  private constructor(
    private readonly config: ModelConfig,
    private readonly practises: boolean,
    private readonly heads: Readonly<Record<string, readonly Fit[]>>,
    private tallies: Readonly<Record<string, Tally>>,
    readonly learned: Lesson[],
  ) {}

  /** One that never `practises` learns only the thresholds. */
  static of(config: ModelConfig, practises: boolean = true): OnlineLearner {
    const heads = mapValues(shapesOf(config.labels), (shape, head) => Fit.allFor(head, shape));
    const tallies = mapValues(config.thresholds, () => new Tally());
    return new OnlineLearner(config, practises, heads, tallies, []);
  }

  copy(): OnlineLearner {
    const heads = mapValues(this.heads, (fits) => fits.map((fit) => fit.copy()));
    return new OnlineLearner(this.config, this.practises, heads, this.tallies, [...this.learned]);
  }

  learn(lesson: Lesson): void {
    this.sit(lesson);
    const count = this.learned.push(lesson);
    if (!this.practises) return;
    const random = new Random(count);
    this.practise(lesson);
    const repeats = Math.min(count, Math.max(REPEATS.least, Math.ceil(REPEATS.timesLearned / count)));
    for (let i = 0; i < repeats; i++) this.practise(this.learned[random.below(count)]);
    for (const fit of Object.values(this.heads).flat()) fit.settle(count);
  }

  adaptation(): Adaptation {
    const { labels, thresholds } = this.config;
    const terms = mapValues(mapValues(this.heads, bestOf), ({ linear, share }) => ({ linear: linear.copy(), share }));
    return new Adaptation(labels, terms, thresholdsOf(this.tallies, thresholds, terms.pairs.share));
  }

  /** Records how the suggestions for a sentence would have fared. */
  private sit(lesson: Lesson): void {
    this.tallies = mapValues(this.tallies, (tally) => tally.faded(FADING));
    const { linear, share } = bestOf(this.heads.pairs);
    for (const row of lesson.pairs ?? []) this.tally(row, shifted(row.prior, linear.termOf(row), share));
    for (const [head, rows] of Object.entries(lesson)) for (const fit of this.heads[head]) fit.sit(rows, FADING);
  }

  private tally({ allowed }: TaughtRow, probabilities: readonly number[]): void {
    for (const [type, tally] of Object.entries(this.tallies)) {
      for (const forwards of [true, false]) {
        const answer = pairRow(this.config.labels.linkTypes.indexOf(type), forwards);
        const mayBeRight = allowed.includes(answer);
        if (!mayBeRight || !allowed.includes(0)) tally.count(probabilities[answer], mayBeRight);
      }
    }
  }

  private practise(lesson: Lesson): void {
    for (const [head, rows] of Object.entries(lesson)) for (const fit of this.heads[head]) fit.practise(rows);
  }
}
