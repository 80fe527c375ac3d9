// AdamW (Loshchilov and Hutter 2019) with clipping by the global norm, as part of the graph.
import type { Value } from './graph';
import { add, elementwise, mul, sumAll } from './ops';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-6;

/** The factor that brings the joint norm of the gradients down to at most `limit`. */
export function clipFactor(gradients: readonly Value[], limit: number): Value {
  const { graph } = gradients[0];
  const squares = gradients.map((g) =>
    sumAll(graph.op('ReduceSumSquare', [g, graph.integers([-1])], [...g.shape.slice(0, -1), 1], { keepdims: 1 })),
  );
  const norm = elementwise('Sqrt', squares.reduce(add));
  return elementwise('Div', graph.scalar(limit), elementwise('Max', norm, limit));
}

/** The moments are kept as plain decayed sums, without the factors 1 − β. This is what the learning rate makes up for. */
export function stepCorrection(step: number): number {
  return ((1 - BETA1) / (1 - BETA1 ** step)) * Math.sqrt((1 - BETA2 ** step) / (1 - BETA2));
}

export interface AdamState {
  readonly weight: Value;
  readonly m: Value;
  readonly v: Value;
}

/** `stepSize` is the learning rate times `stepCorrection`; `shrink` is 1 − rate · weight decay. */
export function adamW({ weight, m, v }: AdamState, gradient: Value, stepSize: Value, shrink?: Value): AdamState {
  const nextM = add(mul(m, BETA1), gradient);
  const nextV = add(mul(v, BETA2), mul(gradient, gradient));
  const change = mul(elementwise('Div', nextM, elementwise('Add', elementwise('Sqrt', nextV), EPSILON)), stepSize);
  return { weight: elementwise('Sub', shrink ? mul(weight, shrink) : weight, change), m: nextM, v: nextV };
}

/** The same update on plain arrays. On the CPU, one pass in place beats a dozen operators that each make a copy. */
export function adamWInPlace(
  [weight, m, v]: readonly Float32Array[],
  gradient: Float32Array,
  clip: number,
  stepSize: number,
  shrink: number,
): void {
  for (let i = 0; i < gradient.length; i++) {
    const g = clip * gradient[i];
    const nextM = BETA1 * m[i] + g;
    const nextV = BETA2 * v[i] + g * g;
    weight[i] = shrink * weight[i] - (stepSize * nextM) / (Math.sqrt(nextV) + EPSILON);
    m[i] = nextM;
    v[i] = nextV;
  }
}
