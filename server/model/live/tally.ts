// Counts right and wrong links by score, on each sentence before it is trained on, and chooses thresholds from the counts.
import type { Thresholds } from '../../core/annotation/candidates';

const BINS = 20;

/** Above any score. */
export const NEVER = 2;

/** A prior towards the model's own threshold, which weighs as much as this many links in each bin. */
const PRIOR_COUNT = 4;
/** An F1 is estimated as if this many further suggestions and links, together, had all matched. */
const ASSUMED_MATCHES = 3;
/** Chosen on dev notes. It gives about 0.2 on E3C, and 0.45 where the conventions match. */
const THRESHOLD_PER_F1 = 0.55;

/** The pairs that were scored for one type of link, counted by their score. */
export class Tally {
  constructor(
    private readonly right: number[] = Array<number>(BINS).fill(0),
    private readonly wrong: number[] = Array<number>(BINS).fill(0),
  ) {}

  /** A copy in which all that is counted so far weighs less. */
  decayed(factor: number): Tally {
    const decay = (counts: number[]): number[] => counts.map((count) => count * factor);
    return new Tally(decay(this.right), decay(this.wrong));
  }

  count(score: number, isRight: boolean): void {
    (isRight ? this.right : this.wrong)[Math.min(BINS - 1, Math.floor(score * BINS))]++;
  }

  /** A right suggestion spares a fix, and a wrong one costs one. With little to go on, it stays near the model's `own`. */
  forEffort(own: number): number {
    let [gain, most, threshold] = [0, 0, NEVER];
    for (let bin = BINS - 1; bin >= BINS / 2; bin--) {
      gain += this.right[bin] - this.wrong[bin] + PRIOR_COUNT * ((bin + 0.5) / BINS - own);
      if (gain > most) [most, threshold] = [gain, bin / BINS];
    }
    return threshold;
  }

  /** The best threshold for F1 falls as a task gets harder. A search for it on so few links is mostly noise. */
  forScore(): number {
    const links = this.right.reduce((a, b) => a + b);
    // Without a link there is no F1, and the model's own threshold stands.
    if (links === 0) return NEVER;
    let [right, wrong, f1] = [0, 0, 0];
    for (let bin = BINS - 1; bin > 0; bin--) {
      [right, wrong] = [right + this.right[bin], wrong + this.wrong[bin]];
      f1 = Math.max(f1, (2 * right + ASSUMED_MATCHES) / (right + wrong + links + ASSUMED_MATCHES));
    }
    return THRESHOLD_PER_F1 * f1;
  }
}

export interface LearnedThresholds {
  /** For the editor: these leave the fewest fixes. */
  readonly forEffort: Thresholds;
  /** For `predict`: these give the best F1. */
  readonly forScore: Thresholds;
}

/** `share` is how much of the fitted term the pairs' scores have. */
export function thresholdsOf(
  tallies: Readonly<Record<string, Tally>>,
  own: Thresholds,
  share: number,
): LearnedThresholds {
  const forEffort = Object.fromEntries(
    Object.entries(own).map(([type, least]) => [type, tallies[type].forEffort(least)]),
  );
  if (!Object.hasOwn(own, 'CONTAINS')) return { forEffort, forScore: forEffort };
  const CONTAINS = (1 - share) * own.CONTAINS + share * Math.min(own.CONTAINS, tallies.CONTAINS.forScore());
  return { forEffort, forScore: { ...forEffort, CONTAINS } };
}
