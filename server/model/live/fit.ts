// Fits a head's term with one set of options, and tracks its loss on each sentence before training on that sentence.
import type { Term } from './adaptation';
import { chanceOf, Linear, shifted, type LabelledRow, type Scales, type Shape } from './linear';
import { EDGES, KEEP } from './spans';

interface FitOptions extends Scales {
  /** The term is used only if it removes more than this share of the model's own loss. */
  readonly minGain: number;
  readonly smoothing?: number;
  /** If given, the term is an average over about the last 1/`averaging` of the sentences, so the latest do not dominate. */
  readonly averaging?: number;
}

const UNUSED: FitOptions = { prior: 0, general: 0, lexical: 0, rules: 0, sketch: 0, note: 0, minGain: 0.03 };

/**
 * Chosen on dev notes, with `bench:learning --tuning`. Pairs have two fits. The first learns rules and corrected words. The
 * second learns links of a kind that the model never suggests, but could overfit one odd note, so it has a higher `minGain`.
 */
const OPTIONS: Readonly<Record<string, readonly Partial<FitOptions>[]>> = {
  tags: [{ prior: 0.1, general: 0.3, lexical: 0.4, sketch: 1.5 }],
  [KEEP]: [{ prior: 0.1, general: 0.3, lexical: 1.5, rules: 2, sketch: 2 }],
  [EDGES]: [{ general: 0.3, lexical: 5, rules: 0.5, sketch: 2 }],
  pairs: [
    { prior: 0.05, general: 0.1, lexical: 0.25, rules: 1, sketch: 0.5, minGain: 0.06 },
    {
      prior: 0.1,
      general: 0.35,
      lexical: 0.4,
      rules: 0.5,
      sketch: 2,
      note: 0.5,
      minGain: 0.12,
      smoothing: 0.01,
      averaging: 5,
    },
  ],
};
const FOR_VALUES = [
  {
    prior: 0.1,
    general: 0.1,
    lexical: 0.5,
    rules: 1,
    sketch: 1.5,
    note: 0.5,
    minGain: 0.15,
    smoothing: 0.02,
    averaging: 5,
  },
];

/** The shares of a term that may be added. */
const SHARES = [0, 0.25, 0.5, 0.75, 1];
/** In nats: the loss that a term must remove to be added in full. That takes a few similar corrections. */
const LEAST_SAVING = 3;

interface ScoredTerm extends Term {
  /** The loss that it removes from the model's own, in nats. */
  readonly saving: number;
}

/** All that a fit needs to go on, but for its rows. */
export interface FitState {
  readonly linear: Linear;
  readonly losses: readonly number[];
}

export class Fit {
  private constructor(
    private readonly options: FitOptions,
    private readonly linear: Linear,
    /** `linear` itself, or with `averaging` a moving average of its weights, which shares its note biases. */
    private readonly average: Linear,
    /** For each of `SHARES`. */
    private losses: readonly number[],
    private readonly duals: Map<LabelledRow, readonly number[]>,
  ) {}

  static allFor(head: string, shape: Shape, from?: FitState): Fit[] {
    const losses = from?.losses ?? SHARES.map(() => 0);
    return (Object.hasOwn(OPTIONS, head) ? OPTIONS[head] : FOR_VALUES).map((chosen) => {
      const options = { ...UNUSED, ...chosen };
      const linear = from?.linear.copy() ?? Linear.withSmoothing(shape, options.smoothing ?? 0);
      return new Fit(options, linear, options.averaging ? linear.copy(linear.noteBiases) : linear, losses, new Map());
    });
  }

  get state(): FitState {
    return { linear: this.average, losses: this.losses };
  }

  copy(): Fit {
    const linear = this.linear.copy();
    const average = this.options.averaging ? this.average.copy(linear.noteBiases) : linear;
    return new Fit(this.options, linear, average, this.losses, new Map(this.duals));
  }

  /** The term, at the share with the lowest loss so far. Its weights are not copied, so later training changes them. */
  bestTerm(): ScoredTerm {
    const [own] = this.losses;
    const savings = SHARES.map((share, i) => own - this.losses[i] - share * LEAST_SAVING);
    const saving = Math.max(...savings);
    const linear = this.average;
    if (saving <= this.options.minGain * own) return { linear, share: 0, saving: 0 };
    return { linear, share: SHARES[savings.indexOf(saving)], saving };
  }

  /** Multiplies the running losses by `decay`, and adds those of these rows. */
  evaluate(rows: readonly LabelledRow[], decay: number): void {
    const losses = this.losses.map((loss) => loss * decay);
    for (const row of rows) {
      const term = this.average.termOf(row);
      SHARES.forEach((share, i) => (losses[i] -= Math.log(chanceOf(shifted(row.prior, term, share), row.allowed))));
    }
    this.losses = losses;
  }

  /** Call it after training on the `count`th sentence. */
  updateAverage(count: number): void {
    const { averaging } = this.options;
    if (averaging) this.average.moveTowards(this.linear, Math.min(1, averaging / count));
  }

  train(rows: readonly LabelledRow[]): void {
    for (const row of rows) {
      const dual = this.linear.step(row, this.options, this.duals.get(row));
      if (dual) this.duals.set(row, dual);
    }
  }
}
