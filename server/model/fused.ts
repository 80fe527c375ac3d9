// Shorter forms of the encoder's parts, for predicting on the GPU, where each operator costs a dispatch. They need
// constant weights, and have no gradients.
import { zeros, type Dim, type Graph, type Tensor, type Value } from '../graph/graph';
import { add, flip, gather, linear, matmul, reshape, softmax, swap } from '../graph/ops';
import { indexOf, marksOf, oneHot, SIDES } from './indices';
import { FEATURES_OF_PAIR } from './pairFeatures';

type Layer = readonly [weight: Value, bias: Value];

export function dataOf({ graph, name }: Value): Tensor {
  return graph.constants.get(name) as Tensor;
}

export function times({ dims, data }: Tensor, factor: number): Tensor {
  return { dims, data: data.map((value) => value * factor) };
}

/** The product of a one-hot input and a table. */
export function rowsOf(table: Value, input: string, rows: readonly Dim[]): Value {
  const { dims, data } = dataOf(table);
  const withNone = zeros(dims[0] + 1, dims[1]);
  withNone.data.set(data);
  return gather(table.graph.constant(`${table.name} or none`, withNone), table.graph.indices(indexOf(input), rows));
}

/** [B, T, H]: for each token, the rows of its sides and of its types, summed. */
export function markTerms(graph: Graph, typeCount: number, H: number, sides?: Value, types?: Value): Value {
  const table = zeros(SIDES + typeCount, H);
  if (sides) table.data.set(dataOf(sides).data);
  if (types) table.data.set(dataOf(types).data, SIDES * H);
  return matmul(marksOf(graph), graph.constant('sides and types', table));
}

/** The layer norm of a + b. */
export function normOfSum(a: Value, b: Value, scale: Value, bias: Value, epsilon: number): Value {
  return a.graph.op('com.microsoft.SkipLayerNormalization', [a, b, scale, bias], a.shape, {
    epsilon: { float: epsilon },
  });
}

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
  const absent = { graph, name: '', shape: [] };
  const inputs = [
    reshape(x, ['B', 'T', H]),
    graph.constant(`${parts[0][0].name} packed`, weight),
    graph.constant(`${parts[0][1].name} packed`, bias),
    absent,
    absent,
    graph.op('Expand', [padding, graph.shapeValue(square)], square),
  ];
  const attributes = {
    num_heads: heads,
    qkv_hidden_sizes: sizes.map((size) => heads * size),
    scale: { float: 1 / Math.sqrt(D) },
  };
  return reshape(graph.op('com.microsoft.Attention', inputs, ['B', 'T', H], attributes), x.shape);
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

/** `attention` of encoder.ts, from x [N, H] and the tables AK and AV [R, H]. Returns [N, H]. */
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

/** `sum` [B·P, size] plus the rows of `table` for each pair's features. */
export function plusPairFeatures(sum: Value, table: Value): Value {
  const [{ graph }, { dims, data }] = [sum, dataOf(table)];
  const repeated = zeros(FEATURES_OF_PAIR * dims[0], dims[1]);
  for (let i = 0; i < FEATURES_OF_PAIR; i++) repeated.data.set(data, i * data.length);
  const each = oneHot(graph.indices(indexOf('pairFeatures'), ['B', 'P', FEATURES_OF_PAIR]), dims[0]);
  const inputs = [reshape(each, ['BP', repeated.dims[0]]), graph.constant(`${table.name} repeated`, repeated), sum];
  return graph.op('Gemm', inputs, sum.shape);
}

/** The position embeddings, each with that of the first segment added. */
export function placesOf(positions: Value, segments: Value): Value {
  const [{ dims, data }, segment] = [dataOf(positions), dataOf(segments).data];
  const table = positions.graph.constant('places', { dims, data: data.map((each, i) => each + segment[i % dims[1]]) });
  return rowsOf(table, 'positions', ['T']);
}
