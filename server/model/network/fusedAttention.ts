// Self-attention in few operators, for predicting. It needs constant weights, and has no gradients.
import { zeros, type Tensor, type Value } from '../graph/graph';
import { add, flip, linear, matmul, reshape, softmax, swap } from '../graph/ops';
import { quantizeWeight } from '../graph/quantize';
import { dataOf, stacked } from './fused';

type Layer = readonly [weight: Value, bias: Value];

/**
 * Zeros that end each head's queries and keys. With values of the same size, onnxruntime-node 1.31 takes its flash attention
 * for 32 tokens or more, whose results are wrong on both software drivers.
 */
const SPARE_COLUMNS = 4;

/** Self-attention with no entity terms, from x [N, H] and the weights and biases of query, key and value. */
export function plainAttention(x: Value, parts: readonly Layer[], padding: Value, heads: number): Value {
  const [{ graph }, H] = [x, Number(x.shape[1])];
  const D = H / heads;
  const sizes = [D + SPARE_COLUMNS, D + SPARE_COLUMNS, D];
  const width = heads * (3 * D + 2 * SPARE_COLUMNS);
  const [weight, bias] = [zeros(H, width), zeros(width)];
  parts.forEach((values, part) => {
    const [ownWeight, ownBias] = values.map(dataOf);
    for (let output = 0; output < H; output++) {
      const column = part * heads * sizes[0] + Math.floor(output / D) * sizes[part] + (output % D);
      bias.data[column] = ownBias.data[output];
      for (let input = 0; input < H; input++) weight.data[input * width + column] = ownWeight.data[output * H + input];
    }
  });
  const square = ['B', 1, 'T', 'T'];
  const inputs = [
    reshape(x, ['B', 'T', H]),
    graph.constant(`${parts[0][0].name} packed`, weight),
    graph.constant(`${parts[0][1].name} packed`, bias),
    graph.absent,
    graph.absent,
    graph.op('Expand', [padding, graph.shapeValue(square)], square),
  ];
  const attributes = {
    num_heads: heads,
    qkv_hidden_sizes: sizes.map((size) => heads * size),
    scale: { float: 1 / Math.sqrt(D) },
  };
  return reshape(graph.op('com.microsoft.Attention', inputs, ['B', 'T', H], attributes), x.shape);
}

/** The same in int8, for the CPU. */
export function int8Attention(x: Value, parts: readonly Layer[], heads: number): Value {
  const [{ graph }, H, { name }] = [x, Number(x.shape[1]), parts[0][0]];
  const [weight, bias] = joined(parts);
  const { values, scales } = quantizeWeight(weight);
  const [rounded, scale, zero] = graph.several(
    'DynamicQuantizeLinear',
    [reshape(x, ['B', 'T', H])],
    [['B', 'T', H], [], []],
  );
  const inputs = [
    rounded,
    graph.constant(`${name} packed`, values),
    graph.constant(`${name} packed bias`, bias),
    scale,
    graph.constant(`${name} packed scales`, scales),
    graph.indices('lengths', ['B']),
    zero,
  ];
  return reshape(graph.op('com.microsoft.QAttention', inputs, rounded.shape, { num_heads: heads }), x.shape);
}

/** The query, key and value layers as one, whose queries are multiplied by `scale`. */
function joined(parts: readonly Layer[], scale: number = 1): [weight: Tensor, bias: Tensor] {
  const H = Number(parts[0][1].shape[0]);
  const [weight, bias] = [0, 1].map((i) => dataOf(stacked(parts.map((layer) => layer[i]))));
  for (let i = 0; i < H * H; i++) weight.data[i] *= scale;
  for (let i = 0; i < H; i++) bias.data[i] *= scale;
  return [weight, bias];
}

function linearOf(x: Value, name: string, weight: Tensor, bias: Tensor): Value {
  return linear(x, x.graph.constant(`${name} weight`, weight), x.graph.constant(`${name} bias`, bias));
}

/** `attention` of attention.ts, from x [N, H] and the tables AK and AV [R, H]. Returns [N, H]. */
export function entityAttention(
  x: Value,
  parts: readonly Layer[],
  padding: Value,
  A: number,
  distances: Value,
  tables: readonly Value[],
): Value {
  const [{ graph }, { name }] = [x, parts[0][0]];
  const [H, R] = [Number(x.shape[1]), Number(distances.shape[3])];
  const D = H / A;
  const [weight, bias] = joined(parts, 1 / Math.sqrt(D));
  // q · AK is linear in x, and each head's share of AV is a block of one matrix.
  const [AK, AV] = tables.map((table) => dataOf(table).data);
  const [keyTerms, keyBias, valueTerms] = [zeros(A * R, H), zeros(A * R), zeros(A * R, H)];
  for (let row = 0; row < A * R; row++) {
    const [head, r] = [Math.floor(row / R), row % R];
    for (let h = head * D; h < (head + 1) * D; h++) {
      for (let input = 0; input < H; input++)
        keyTerms.data[row * H + input] += AK[r * H + h] * weight.data[h * H + input];
      keyBias.data[row] += AK[r * H + h] * bias.data[h];
      valueTerms.data[row * H + h] = AV[r * H + h];
    }
  }

  const all = reshape(linearOf(x, `${name} packed`, weight, bias), ['B', 'T', 3 * A, D]);
  const [q, k, v] = graph.split(swap(all), 1, 3);
  const byDistance = reshape(linearOf(x, `${name} by distance`, keyTerms, keyBias), ['B', 'T', A, R]);
  const weights = softmax(add(add(matmul(q, flip(k)), padding), swap(matmul(byDistance, flip(distances)))));
  const weightByDistance = reshape(matmul(swap(weights), distances), ['N', A * R]);
  const out = reshape(swap(matmul(weights, v)), x.shape);
  return graph.op('Gemm', [weightByDistance, graph.constant('value terms', valueTerms), out], x.shape);
}
