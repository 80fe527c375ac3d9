// A linear layer for the CPU, whose products are taken in int8. Weights, sums and gradients stay in fp32.
import type { Tensor, Value } from './graph';
import { add, elementwise, flip, linear, mul, reshape } from './ops';
import { LARGEST_WEIGHT, quantizeWeight } from './quantize';

/** Below this many inputs or outputs, rounding costs more than it saves. */
const SMALLEST = 128;
/** The left factor of a product is unsigned, with this for zero. */
const MIDDLE = 128;

type Side = 'left' | 'right';

/** Whole numbers, and for each of their rows or columns the size of a step. */
interface Rounded {
  readonly values: Value;
  readonly steps: Value;
}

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

function transposed({ dims: [rows, columns], data }: Tensor): Tensor {
  return { dims: [columns, rows], data: data.map((_, i) => data[(i % rows) * columns + Math.floor(i / rows)]) };
}

/** A weight [out, in] as the right factor: [in, out] on the way forward, and [out, in] on the way back. */
function roundWeight(weight: Value, way: 'forward' | 'back'): Rounded {
  const { graph, name } = weight;
  const constant = graph.constants.get(name) as Tensor | undefined;
  if (!constant) {
    const { values, steps } = round(weight, way === 'forward' ? 'row' : 'column', 'right');
    return { values: way === 'forward' ? flip(values) : values, steps };
  }
  const { values, scales } = quantizeWeight(way === 'forward' ? constant : transposed(constant));
  return { values: graph.constant(`${name} ${way}`, values), steps: graph.constant(`${name} ${way} scales`, scales) };
}

/** `steps` are those of the right factor's columns. */
function product(left: Value, { values, steps }: Rounded): Value {
  const [{ graph }, columns] = [left, values.shape[1]];
  const inputs = [left, values, graph.scalar(1), reshape(steps, [columns]), zeroOf(left, 'left')];
  return graph.op('com.microsoft.MatMulIntegerToFloat', inputs, [left.shape[0], columns]);
}

/**
 * Like `linear`. Each token has a scale of its own, since their gradients differ by orders of magnitude, and so do some
 * of bert-base's vectors. ONNX Runtime rounds only once what several layers share.
 */
export function int8Linear(x: Value, weight: Value, bias?: Value): Value {
  if (weight.shape.some((dim) => Number(dim) < SMALLEST)) return linear(x, weight, bias);
  const tokens = round(x, 'row', 'left');
  const output = elementwise('Mul', product(tokens.values, roundWeight(weight, 'forward')), tokens.steps);

  let rounded: Rounded | undefined;
  const outer = (g: Value): Rounded => (rounded ??= round(g, 'row', 'left'));
  x.graph.record(output, [
    [x, (g) => mul(product(outer(g).values, roundWeight(weight, 'back')), outer(g).steps)],
    // This product sums over tokens, so their scales go into its other factor.
    [weight, (g) => product(flip(outer(g).values), round(mul(x, outer(g).steps), 'column', 'right'))],
  ]);
  return bias ? add(output, bias) : output;
}
