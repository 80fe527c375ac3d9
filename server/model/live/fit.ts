// One way of fitting a head's term, with its record on the sentences that it had not learned yet.
import type { Term } from './adaptation';
import { chanceOf, Linear, shifted, type Scales, type Shape, type TaughtRow } from './linear';

interface ActionOptions extends Scales {
  /** The share of the model's own loss that the term has to save before it is trusted. */
  readonly bar: number;
  readonly doubt?: number;
  /** If given, the term is an average over about the last 1/`averaging` of the sentences, so the latest do not rule it. */
  readonly averaging?: number;
}

/**
 * Chosen on dev notes. Pairs have two. The narrow one mends the words that were corrected, and can do little
 * harm. The broad one learns another project's conventions from a few notes, but would also take one odd note for a
 * rule, so it has a higher bar.
 */
function mannersOf(head: string): ActionOptions[] {
  if (head === 'tags') return [{ prior: 0.1, general: 0.3, lexical: 0.4, sketch: 1.5, note: 0, bar: 0.03 }];
  if (head !== 'pairs') return [{ prior: 0.05, general: 0.1, lexical: 0.9, sketch: 0.5, note: 2, bar: 0.03 }];
  return [
    { prior: 0, general: 0.02, lexical: 0.25, sketch: 0, note: 0, bar: 0.06 },
    { prior: 0.1, general: 0.35, lexical: 0.4, sketch: 2, note: 0.5, bar: 0.12, doubt: 0.01, averaging: 5 },
  ];
}

/** The shares of a term that may be added. */
const SHARES = [0, 0.25, 0.5, 0.75, 1];
/** In nats: what the whole of any term has to save. It takes a few like corrections. */
const LEAST_SAVING = 3;

export interface Offer extends Term {
  /** In nats, against the model alone. */
  readonly saving: number;
}

export class Fit {
  private constructor(
    private readonly manner: ActionOptions,
    private readonly linear: Linear,
    /** That itself, or the average of its weights with its present leanings. */
    private readonly average: Linear,
    /** For each of `SHARES`. */
    private losses: readonly number[],
    private readonly pulls: Map<TaughtRow, readonly number[]>,
  ) {}

  static allFor(head: string, shape: Shape): Fit[] {
    const losses = SHARES.map(() => 0);
    return mannersOf(head).map((manner) => {
      const linear = Linear.doubting(shape, manner.doubt ?? 0);
      return new Fit(manner, linear, manner.averaging ? linear.copy(linear.leanings) : linear, losses, new Map());
    });
  }

  copy(): Fit {
    const linear = this.linear.copy();
    const average = this.manner.averaging ? this.average.copy(linear.leanings) : linear;
    return new Fit(this.manner, linear, average, this.losses, new Map(this.pulls));
  }

  /** The share of the term that has done best. Later practice changes its weights. */
  offer(): Offer {
    const [own] = this.losses;
    const savings = SHARES.map((share, i) => own - this.losses[i] - share * LEAST_SAVING);
    const saving = Math.max(...savings);
    const linear = this.average;
    if (saving <= this.manner.bar * own) return { linear, share: 0, saving: 0 };
    return { linear, share: SHARES[savings.indexOf(saving)], saving };
  }

  /** Records how it fares on these rows, after the record so far has faded. */
  sit(rows: readonly TaughtRow[], fading: number): void {
    const losses = this.losses.map((loss) => loss * fading);
    for (const row of rows) {
      const term = this.average.termOf(row);
      SHARES.forEach((share, i) => (losses[i] -= Math.log(chanceOf(shifted(row.prior, term, share), row.allowed))));
    }
    this.losses = losses;
  }

  /** After the `count`th sentence has been practised. */
  settle(count: number): void {
    const { averaging } = this.manner;
    if (averaging) this.average.approach(this.linear, Math.min(1, averaging / count));
  }

  practise(rows: readonly TaughtRow[]): void {
    for (const row of rows) {
      const pull = this.linear.step(row, this.manner, this.pulls.get(row));
      if (pull) this.pulls.set(row, pull);
    }
  }
}
