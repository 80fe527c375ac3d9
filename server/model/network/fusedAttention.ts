// Self-attention in few operators, for predicting. It needs constant weights, and has no gradients.
import { zeros, type Value } from '../graph/graph';
import { add, flip, linear, matmul, reshape, softmax, swap } from '../graph/ops';
import { quantizeWeight } from '../graph/quantize';
import { dataOf } from './fused';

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
  const [weight, bias] = [zeros(3 * H, H), zeros(3 * H)];
  parts.forEach(([ownWeight, ownBias], part) => {
    weight.data.set(dataOf(ownWeight).data, part * H * H);
    bias.data.set(dataOf(ownBias).data, part * H);
  });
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

/** A linear layer's weight and bias as one matrix [out, in + 1]. */
function rowsWithBias([weight, bias]: Layer): number[][] {
  const { dims, data } = dataOf(weight);
  return [...dataOf(bias).data].map((last, row) => [...data.subarray(row * dims[1], (row + 1) * dims[1]), last]);
}

function linearOfRows(x: Value, name: string, rows: readonly number[][]): Value {
  const [weight, bias] = [zeros(rows.length, rows[0].length - 1), zeros(rows.length)];
  rows.forEach((row, i) => {
    weight.data.set(row.slice(0, -1), i * weight.dims[1]);
    bias.data[i] = row[row.length - 1];
  });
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
  const [query, key, value] = parts.map(rowsWithBias);
  const scaled = query.map((row) => row.map((each) => each / Math.sqrt(D)));
  // q · AK is linear in x, and each head's share of AV is a block of one matrix.
  const [AK, AV] = tables.map((table) => dataOf(table).data);
  const [keyTerms, valueTerms] = [[] as number[][], zeros(A * R, H)];
  for (let head = 0; head < A; head++) {
    const own = scaled.slice(head * D, (head + 1) * D);
    for (let r = 0; r < R; r++) {
      const start = r * H + head * D;
      keyTerms.push(own[0].map((_, input) => own.reduce((sum, row, d) => sum + AK[start + d] * row[input], 0)));
      valueTerms.data.set(AV.subarray(start, start + D), (head * R + r) * H + head * D);
    }
  }

  const all = reshape(linearOfRows(x, `${name} packed`, [...scaled, ...key, ...value]), ['B', 'T', 3 * A, D]);
  const [q, k, v] = graph.split(swap(all), 1, 3);
  const byDistance = reshape(linearOfRows(x, `${name} by distance`, keyTerms), ['B', 'T', A, R]);
  const weights = softmax(add(add(matmul(q, flip(k)), padding), swap(matmul(byDistance, flip(distances)))));
  const weightByDistance = reshape(matmul(swap(weights), distances), ['N', A * R]);
  const out = reshape(swap(matmul(weights, v)), x.shape);
  return graph.op('Gemm', [weightByDistance, graph.constant('value terms', valueTerms), out], x.shape);
}
