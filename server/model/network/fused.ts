// Shorter forms of the encoder's parts, for predicting. They need constant weights, and have no gradients.
import { zeros, type Dim, type Graph, type Tensor, type Value } from '../graph/graph';
import { gather, matmul, reshape } from '../graph/ops';
import { indexOf, marksOf, oneHot, SIDES } from './indices';
import { FEATURES_OF_PAIR } from './pairFeatures';

export function dataOf({ graph, name }: Value): Tensor {
  return graph.constants.get(name) as Tensor;
}

export function times({ dims, data }: Tensor, factor: number): Tensor {
  return { dims, data: data.map((value) => value * factor) };
}

/** Constants of one shape, end to end. */
export function stacked(parts: readonly Value[]): Value {
  const [rows, ...others] = dataOf(parts[0]).dims;
  const whole = zeros(parts.length * rows, ...others);
  parts.map(dataOf).forEach(({ data }, i) => whole.data.set(data, i * data.length));
  return parts[0].graph.constant(`${parts[0].name} stacked`, whole);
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

/** The layer norm of a + b. It saves the GPU a dispatch, but is slower on the CPU. */
export function normOfSum(a: Value, b: Value, scale: Value, bias: Value, epsilon: number): Value {
  return a.graph.op('com.microsoft.SkipLayerNormalization', [a, b, scale, bias], a.shape, {
    epsilon: { float: epsilon },
  });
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
