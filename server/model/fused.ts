// Shorter forms of the encoder's parts, for predicting on the GPU, where each operator costs a dispatch. They need
// constant weights, and have no gradients.
import { zeros, type Dim, type Tensor, type Value } from '../graph/graph';
import { gather, reshape } from '../graph/ops';
import { indexOf } from './indices';

function dataOf({ graph, name }: Value): Tensor {
  return graph.constants.get(name) as Tensor;
}

export function times({ dims, data }: Tensor, factor: number): Tensor {
  return { dims, data: data.map((value) => value * factor) };
}

/** The product of a one-hot input and a table. */
export function rowsOf(table: Value, oneHot: string, rows: readonly Dim[]): Value {
  const { dims, data } = dataOf(table);
  const withNone = zeros(dims[0] + 1, dims[1]);
  withNone.data.set(data);
  return gather(table.graph.constant(`${table.name} or none`, withNone), table.graph.indices(indexOf(oneHot), rows));
}

/** The layer norm of a + b. */
export function normOfSum(a: Value, b: Value, scale: Value, bias: Value, epsilon: number): Value {
  return a.graph.op('com.microsoft.SkipLayerNormalization', [a, b, scale, bias], a.shape, {
    epsilon: { float: epsilon },
  });
}

/** Self-attention with no entity terms, from x [N, H] and the weights and biases of query, key and value. */
export function plainAttention(
  x: Value,
  parts: readonly (readonly [weight: Value, bias: Value])[],
  padding: Value,
  heads: number,
): Value {
  const [{ graph }, H] = [x, Number(x.shape[1])];
  const [weight, bias] = [zeros(H, 3 * H), zeros(3 * H)];
  parts.forEach((values, part) => {
    const [{ data }, own] = values.map(dataOf);
    for (let row = 0; row < H; row++)
      for (let column = 0; column < H; column++) weight.data[column * 3 * H + part * H + row] = data[row * H + column];
    bias.data.set(own.data, part * H);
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
  return reshape(graph.op('com.microsoft.Attention', inputs, ['B', 'T', H], { num_heads: heads }), x.shape);
}
