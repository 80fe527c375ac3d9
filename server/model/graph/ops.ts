// Differentiable operations. Each names its ONNX operator (opset 20) and its gradient.
import type { Dim, Value } from './graph';

type Operand = Value | number;

function broadcast(a: readonly Dim[], b: readonly Dim[]): Dim[] {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, i) => {
    const [x, y] = [a[i - rank + a.length] ?? 1, b[i - rank + b.length] ?? 1];
    if (x !== y && x !== 1 && y !== 1) throw new Error(`Shapes [${a.join()}] and [${b.join()}] do not broadcast.`);
    return x === 1 ? y : x;
  });
}

/** An element-wise operator, where no gradient is needed. */
export function elementwise(op: string, a: Value, b?: Operand): Value {
  if (b === undefined) return a.graph.op(op, [a], a.shape);
  const other = typeof b === 'number' ? a.graph.scalar(b) : b;
  return a.graph.op(op, [a, other], broadcast(a.shape, other.shape));
}

/** Rows of a table, where no gradient is needed. Index −1 is the last. */
export function gather(table: Value, indices: Value): Value {
  return table.graph.op('Gather', [table, indices], [...indices.shape, ...table.shape.slice(1)]);
}

/** Keeps the summed axes, with size 1. */
function sumOver(x: Value, axes: readonly number[]): Value {
  const shape = x.shape.map((dim, axis) => (axes.includes(axis) ? 1 : dim));
  return x.graph.op('ReduceSum', [x, x.graph.integers(axes)], shape, { keepdims: 1 });
}

export function sumAll(x: Value): Value {
  return x.graph.op('ReduceSum', [x], [], { keepdims: 0 });
}

function sumLast(x: Value): Value {
  return sumOver(x, [x.shape.length - 1]);
}

/** Sums a gradient over the axes along which its value was broadcast. */
function unbroadcast(gradient: Value, shape: readonly Dim[]): Value {
  const extra = gradient.shape.length - shape.length;
  const axes = gradient.shape.flatMap((dim, axis) => (dim === (shape[axis - extra] ?? 1) ? [] : [axis]));
  const summed = axes.length > 0 ? sumOver(gradient, axes) : gradient;
  return extra > 0 ? reshape(summed, shape) : summed;
}

export function add(a: Value, b: Value): Value {
  return a.graph.record(elementwise('Add', a, b), [
    [a, (g) => unbroadcast(g, a.shape)],
    [b, (g) => unbroadcast(g, b.shape)],
  ]);
}

export function mul(a: Value, operand: Operand): Value {
  const b = typeof operand === 'number' ? a.graph.scalar(operand) : operand;
  return a.graph.record(elementwise('Mul', a, b), [
    [a, (g) => unbroadcast(mul(g, b), a.shape)],
    [b, (g) => unbroadcast(mul(g, a), b.shape)],
  ]);
}

export function reshape(x: Value, shape: readonly Dim[]): Value {
  return x.graph.record(x.graph.op('Reshape', [x, x.graph.shapeValue(shape)], shape), [
    [x, (g) => reshape(g, x.shape)],
  ]);
}

export function transpose(x: Value, perm: number[]): Value {
  const output = x.graph.op(
    'Transpose',
    [x],
    perm.map((axis) => x.shape[axis]),
    { perm },
  );
  return x.graph.record(output, [
    [
      x,
      (g) =>
        transpose(
          g,
          perm.map((_, axis) => perm.indexOf(axis)),
        ),
    ],
  ]);
}

/** Swaps the last two axes. ONNX Runtime folds this into the product that follows. */
export function flip(x: Value): Value {
  const last = x.shape.length - 1;
  return transpose(x, [...Array(last - 1).keys(), last, last - 1]);
}

/** Swaps heads and tokens: [B, A, T, ·] ↔ [B, T, A, ·]. */
export function swap(x: Value): Value {
  return transpose(x, [0, 2, 1, 3]);
}

export function matmul(a: Value, b: Value): Value {
  const shape = [
    ...broadcast(a.shape.slice(0, -2), b.shape.slice(0, -2)),
    a.shape[a.shape.length - 2],
    b.shape[b.shape.length - 1],
  ];
  return a.graph.record(a.graph.op('MatMul', [a, b], shape), [
    [a, (g) => unbroadcast(matmul(g, flip(b)), a.shape)],
    [b, (g) => unbroadcast(matmul(flip(a), g), b.shape)],
  ]);
}

/** x [rows, in] · weightᵀ [out, in] + bias [out], the layout of PyTorch's checkpoints. */
export function linear(x: Value, weight: Value, bias?: Value): Value {
  const { graph } = x;
  const output = graph.op('Gemm', bias ? [x, weight, bias] : [x, weight], [x.shape[0], weight.shape[0]], { transB: 1 });
  return graph.record(output, [
    [x, (g) => graph.op('Gemm', [g, weight], x.shape)],
    [weight, (g) => graph.op('Gemm', [g, x], weight.shape, { transA: 1 })],
    ...(bias ? [[bias, (g: Value) => unbroadcast(g, bias.shape)] as const] : []),
  ]);
}

/** Rotary positions (Su et al. 2021) for x [B, A, T, D], from tables [positions, D/2]. The gradient is turned back. */
export function rotate(x: Value, cos: Value, sin: Value): Value {
  const turn = (value: Value, by: Value): Value =>
    x.graph.op('com.microsoft.RotaryEmbedding', [value, x.graph.integers([0]), cos, by], x.shape);
  return x.graph.record(turn(x, sin), [[x, (g) => turn(g, elementwise('Neg', sin))]]);
}

export function softmax(x: Value): Value {
  const y = x.graph.op('Softmax', [x], x.shape, { axis: -1 });
  return x.graph.record(y, [[x, (g) => mul(y, elementwise('Sub', g, sumLast(mul(g, y))))]]);
}

export function sigmoid(x: Value): Value {
  const y = elementwise('Sigmoid', x);
  return x.graph.record(y, [[x, (g) => mul(g, elementwise('Sub', y, mul(y, y)))]]);
}

export function exp(x: Value): Value {
  const y = elementwise('Exp', x);
  return x.graph.record(y, [[x, (g) => mul(g, y)]]);
}

export function gelu(x: Value): Value {
  const slope = (): Value => {
    // Φ(x) + x φ(x), where u = x / √2.
    const u = mul(x, Math.SQRT1_2);
    const density = mul(mul(u, elementwise('Exp', mul(mul(u, u), -1))), 2 / Math.sqrt(Math.PI));
    return elementwise('Add', add(elementwise('Erf', u), density), 1);
  };
  return x.graph.record(elementwise('Gelu', x), [[x, (g) => mul(mul(slope(), g), 0.5)]]);
}

export function layerNorm(x: Value, scale: Value, bias: Value, epsilon: number): Value {
  const output = x.graph.op('LayerNormalization', [x, scale, bias], x.shape, { axis: -1, epsilon: { float: epsilon } });
  const mean = (value: Value): Value => mul(sumLast(value), 1 / Number(x.shape.at(-1)));
  let saved: { unit: Value; deviation: Value } | undefined;
  const normalised = (): { unit: Value; deviation: Value } => {
    if (saved) return saved;
    const centred = elementwise('Sub', x, mean(x));
    const deviation = elementwise('Sqrt', elementwise('Add', mean(mul(centred, centred)), epsilon));
    return (saved = { unit: elementwise('Div', centred, deviation), deviation });
  };
  const inputGradient = (g: Value): Value => {
    const { unit, deviation } = normalised();
    const scaled = mul(g, scale);
    const centred = elementwise('Sub', scaled, mean(scaled));
    return elementwise('Div', elementwise('Sub', centred, mul(unit, mean(mul(scaled, unit)))), deviation);
  };
  return x.graph.record(output, [
    [x, inputGradient],
    [scale, (g) => unbroadcast(mul(g, normalised().unit), scale.shape)],
    [bias, (g) => unbroadcast(g, bias.shape)],
  ]);
}

/**
 * Σ weight · −log P(label is one of those allowed). With one allowed label this is cross-entropy; with several it
 * is the loss for a partial label. `allowed` holds 0 or 1 for each logit, and `weight` has a last axis of 1.
 */
export function setCrossEntropy(logits: Value, allowed: Value, weight: Value): Value {
  const p = softmax(logits);
  const likelihood = elementwise('Max', sumLast(mul(p, allowed)), 1e-30);
  const loss = mul(sumAll(mul(elementwise('Log', likelihood), weight)), -1);
  const amongAllowed = (): Value => softmax(add(logits, mul(elementwise('Sub', allowed, 1), 1e4)));
  return logits.graph.record(elementwise('Identity', loss), [
    [logits, (g) => mul(elementwise('Sub', p, amongAllowed()), mul(weight, g))],
  ]);
}
