// A linear layer for training on the CPU, whose products are taken in int8. Weights, sums and gradients stay in fp32.
import type { Value } from './graph';
import { elementwise, flip, linear, mul, reshape, unbroadcast } from './ops';
import { LARGEST_WEIGHT } from './quantize';

/** Below this many inputs or outputs, rounding costs more than it saves. */
const SMALLEST = 128;
/** The left factor of a product is unsigned, with this for zero. */
const MIDDLE = 128;

/** Whole numbers, and for each of their rows [rows, 1] or columns [1, columns] the size of a step. */
interface Rounded {
  readonly values: Value;
  readonly steps: Value;
}

type Side = 'left' | 'right';

function zeroOf({ graph }: Value, side: Side): Value {
  return graph.constant(`${side} zero`, { dims: [], data: side === 'left' ? Uint8Array.of(MIDDLE) : Int8Array.of(0) });
}

/** It scales first, since ONNX Runtime is slow to quantize with more than one scale. */
function round(x: Value, each: 'row' | 'column', side: Side): Rounded {
  const [{ graph }, along] = [x, each === 'row' ? 1 : 0];
  const shape = x.shape.map((dim, axis) => (axis === along ? 1 : dim));
  const most = graph.op('ReduceMax', [elementwise('Abs', x), graph.integers([along])], shape);
  const steps = elementwise('Max', mul(most, 1 / (side === 'left' ? MIDDLE - 1 : LARGEST_WEIGHT)), 1e-30);
  const scaled = mul(x, elementwise('Reciprocal', steps));
  return { values: graph.op('QuantizeLinear', [scaled, graph.scalar(1), zeroOf(x, side)], x.shape), steps };
}

/** Of whole numbers `a` and floats `b`. */
function product(a: Value, b: Value): Value {
  const { values, steps } = round(b, 'column', 'right');
  const inputs = [a, values, a.graph.scalar(1), reshape(steps, [b.shape[1]]), zeroOf(a, 'left')];
  return a.graph.op('com.microsoft.MatMulIntegerToFloat', inputs, [a.shape[0], b.shape[1]]);
}

/**
 * Like `linear`, and rounded on the way forward as when predicting. On the way back each token has a scale of its own,
 * since their gradients differ by orders of magnitude. The weight's gradient sums over tokens, so there the scales go into x.
 */
export function int8Linear(x: Value, weight: Value, bias?: Value): Value {
  if (weight.shape.some((dim) => Number(dim) < SMALLEST)) return linear(x, weight, bias);
  const [{ graph }, [size]] = [x, weight.shape];
  const rows = round(weight, 'row', 'right');
  const inputs = [x, flip(rows.values), reshape(rows.steps, [size]), ...(bias ? [graph.absent, bias] : [])];
  const output = graph.op('com.microsoft.DynamicQuantizeMatMul', inputs, [x.shape[0], size]);

  let rounded: Rounded | undefined;
  const tokensOf = (g: Value): Rounded => (rounded ??= round(g, 'row', 'left'));
  const ofInput = (g: Value): Value => mul(product(tokensOf(g).values, weight), tokensOf(g).steps);
  const ofWeight = (g: Value): Value => product(flip(tokensOf(g).values), mul(x, tokensOf(g).steps));
  return graph.record(output, [
    [x, ofInput],
    [weight, ofWeight],
    ...(bias ? [[bias, (g: Value) => unbroadcast(g, bias.shape)] as const] : []),
  ]);
}
