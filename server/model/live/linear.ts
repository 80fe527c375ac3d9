// A linear term that is added to one head's log-probabilities. It is fitted with an L2 penalty, by dual
// coordinate ascent (Shalev-Shwartz and Zhang 2013), which takes one row at a time and has no learning rate.
import { SKETCH_SIZE } from '../network/sketch';
import { NoteBiases } from './noteBiases';
import { PRIOR_FLOOR, type Row } from './rows';

export interface Shape {
  readonly answers: number;
  /** How many hashed weights there are: a power of two. */
  readonly slots: number;
}

/** For each kind of input, how far its weights may stray under the penalty ½‖w‖². */
export type Scales = Readonly<Record<'prior' | 'general' | 'lexical' | 'rules' | 'sketch' | 'note', number>>;

export interface LabelledRow extends Row {
  /** The answers that may be right. */
  readonly allowed: readonly number[];
}

const MOST_SKETCHES = 2;
/** A smaller step is not taken. */
const NEGLIGIBLE = 0.005;
const BISECTIONS = 6;

/** The first weights: how much the model's own scores are sharpened, and a probability that is added to each of them. */
const [SHARPNESS, SMOOTHING, HASHED] = [0, 1, 2];

export function weightCount({ answers, slots }: Shape): number {
  return HASHED + slots + answers + MOST_SKETCHES * answers * SKETCH_SIZE;
}

function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, x, i) => sum + x * b[i], 0);
}

/** Most of learning's time is spent here, and the processor can run four independent sums in parallel. */
function dotAt(weights: Float32Array, at: number, sketch: Float32Array): number {
  let a = 0,
    b = 0,
    c = 0,
    d = 0;
  for (let i = 0; i < SKETCH_SIZE; i += 4) {
    a += weights[at + i] * sketch[i];
    b += weights[at + i + 1] * sketch[i + 1];
    c += weights[at + i + 2] * sketch[i + 2];
    d += weights[at + i + 3] * sketch[i + 3];
  }
  return a + b + c + d;
}

/** The probabilities once `share` of the term is added. */
export function shifted(prior: readonly number[], term: readonly number[], share: number = 1): number[] {
  const result = prior.slice();
  let total = 0;
  for (let a = 0; a < result.length; a++) total += result[a] = (prior[a] + PRIOR_FLOOR) * Math.exp(share * term[a]);
  for (let a = 0; a < result.length; a++) result[a] /= total;
  return result;
}

export function chanceOf(probabilities: readonly number[], allowed: readonly number[]): number {
  return allowed.reduce((sum, answer) => sum + probabilities[answer], 0);
}

function squaredLength({ general, lexical, rules, sketches }: Row, scales: Scales): number {
  let squares = 0;
  for (const sketch of sketches) for (let d = 0; d < SKETCH_SIZE; d++) squares += sketch[d] ** 2;
  const hashed =
    general.length * scales.general ** 2 + lexical.length * scales.lexical ** 2 + rules.length * scales.rules ** 2;
  return hashed + squares * scales.sketch ** 2 + scales.note ** 2;
}

export class Linear {
  constructor(
    readonly shape: Shape,
    readonly weights: Float32Array = new Float32Array(weightCount(shape)),
    readonly noteBiases: NoteBiases = new NoteBiases(shape.answers),
  ) {}

  /** Smoothing is not fitted. It lets a few sentences raise an answer to which the model gives almost no probability. */
  static withSmoothing(shape: Shape, smoothing: number): Linear {
    const linear = new Linear(shape);
    linear.weights[SMOOTHING] = smoothing;
    return linear;
  }

  copy(noteBiases: NoteBiases = this.noteBiases.copy()): Linear {
    return new Linear(this.shape, this.weights.slice(), noteBiases);
  }

  /** Moves its weights this share of the way to the other's. */
  moveTowards(other: Linear, share: number): void {
    const [own, goal] = [this.weights, other.weights];
    for (let i = 0; i < own.length; i++) own[i] += share * (goal[i] - own[i]);
  }

  termOf({ prior, note, general, lexical, rules, sketches }: Row): number[] {
    const { weights } = this;
    const { answers, slots } = this.shape;
    const term = this.logsOf(prior).map((log, a) => (1 + weights[SHARPNESS]) * log - Math.log(prior[a] + PRIOR_FLOOR));
    this.noteBiases.of(note).forEach((bias, a) => (term[a] += bias));
    for (const features of [general, lexical, rules]) {
      for (const feature of features) {
        const at = HASHED + (feature & (slots - 1));
        for (let a = 0; a < answers; a++) term[a] += weights[at + a];
      }
    }
    for (let s = 0; s < sketches.length; s++) {
      const sketch = sketches[s];
      for (let a = 0; a < answers; a++) {
        const at = this.sketchStart(s, a);
        // An answer that was never stepped towards or away from has only zeros.
        if (weights[at] === 0) continue;
        term[a] += dotAt(weights, at, sketch);
      }
    }
    return term;
  }

  /**
   * The weights are the sum of each row's inputs times its `dual` variable, which at the optimum is the row's error. This
   * moves the dual towards that, and returns it if it changed.
   */
  step(row: LabelledRow, scales: Scales, dual?: readonly number[]): number[] | undefined {
    if (scales.note > 0) this.noteBiases.register(row.note);
    const term = this.termOf(row);
    const now = shifted(row.prior, term);
    const wanted = Array<number>(now.length).fill(0);
    const chance = chanceOf(now, row.allowed);
    for (const answer of row.allowed) wanted[answer] = now[answer] / chance;
    const goal = wanted.map((p, a) => p - (dual?.[a] ?? 0));
    const direction = goal.map((p, a) => (Math.abs(p - now[a]) < NEGLIGIBLE ? 0 : p - now[a]));
    if (direction.every((d) => d === 0)) return undefined;
    // What is left out goes to the likeliest answer, so that the dual still sums to zero.
    direction[now.indexOf(Math.max(...now))] -= direction.reduce((a, b) => a + b);

    const squaredNorm = squaredLength(row, scales);
    const logs = this.logsOf(row.prior);
    const sharpening = scales.prior ** 2 * dot(direction, logs);
    const overshoots = (size: number): boolean => {
      const then = shifted(
        row.prior,
        term.map((t, a) => t + size * (squaredNorm * direction[a] + sharpening * logs[a])),
      );
      return direction.reduce((sum, d, a) => sum + d * (goal[a] - size * d - then[a]), 0) < 0;
    };
    let size = 0.5;
    for (let i = 2; i <= BISECTIONS; i++) size += overshoots(size) ? -(2 ** -i) : 2 ** -i;
    direction.forEach((d, a) => d !== 0 && this.add(row, scales, a, size * d));
    this.weights[SHARPNESS] += size * sharpening;
    if (scales.note > 0)
      this.noteBiases.add(
        row.note,
        direction.map((d) => size * d * scales.note ** 2),
      );
    return direction.map((d, a) => (dual?.[a] ?? 0) + size * d);
  }

  private logsOf(prior: readonly number[]): number[] {
    return prior.map((p) => Math.log(p + PRIOR_FLOOR + this.weights[SMOOTHING]));
  }

  private add({ general, lexical, rules, sketches }: Row, scales: Scales, answer: number, amount: number): void {
    const { weights } = this;
    const { slots } = this.shape;
    for (const feature of general) weights[HASHED + (feature & (slots - 1)) + answer] += amount * scales.general ** 2;
    for (const feature of lexical) weights[HASHED + (feature & (slots - 1)) + answer] += amount * scales.lexical ** 2;
    for (const feature of rules) weights[HASHED + (feature & (slots - 1)) + answer] += amount * scales.rules ** 2;
    sketches.forEach((sketch, s) => {
      const [at, factor] = [this.sketchStart(s, answer), amount * scales.sketch ** 2];
      for (let d = 0; d < SKETCH_SIZE; d++) weights[at + d] += factor * sketch[d];
    });
  }

  private sketchStart(sketch: number, answer: number): number {
    const { answers, slots } = this.shape;
    return HASHED + slots + answers + (sketch * answers + answer) * SKETCH_SIZE;
  }
}
