// Dynamic int8 quantization of a graph's linear layers, for predicting on the CPU.
import type { Graph, Tensor } from './graph';

/** Processors without VNNI add products in 16 bits, which weights over the full range of ±127 would overflow. */
export const LARGEST_WEIGHT = 63;

/** A weight [out, in] as int8 [in, out], with a scale for each output. */
export function quantizeWeight({ dims: [rows, columns], data }: Tensor): { values: Tensor<Int8Array>; scales: Tensor } {
  const [values, scales] = [new Int8Array(data.length), new Float32Array(rows)];
  for (let row = 0; row < rows; row++) {
    let largest = 1e-12;
    for (let i = row * columns; i < (row + 1) * columns; i++) largest = Math.max(largest, Math.abs(data[i]));
    scales[row] = largest / LARGEST_WEIGHT;
    const factor = LARGEST_WEIGHT / largest;
    for (let column = 0; column < columns; column++)
      values[column * rows + row] = Math.floor(data[row * columns + column] * factor + 0.5);
  }
  return { values: { dims: [columns, rows], data: values }, scales: { dims: [rows], data: scales } };
}

/** Rewrites, in place, each `linear` whose constant weight is chosen. Activations are scaled afresh in every run. */
export function quantize(graph: Graph, isChosen: (weight: string) => boolean): void {
  graph.nodes.forEach(({ op, inputs: [x, weight, ...bias], outputs }, i) => {
    if (op !== 'Gemm' || !isChosen(weight)) return;
    const [valuesName, scalesName] = [`${weight} int8`, `${weight} scales`];
    if (!graph.constants.has(valuesName)) {
      const { values, scales } = quantizeWeight(graph.constants.get(weight) as Tensor);
      graph.constants.set(valuesName, values).set(scalesName, scales);
    }
    const inputs = [x, valuesName, scalesName, '', ...bias];
    graph.nodes[i] = { op: 'com.microsoft.DynamicQuantizeMatMul', inputs, outputs, attributes: {} };
  });
}
