import { expect, test } from 'vitest';
import { gradients } from '../../server/model/graph/gradients';
import { Graph, sizeOf } from '../../server/model/graph/graph';
import { int8Linear } from '../../server/model/graph/int8Linear';
import { toOnnx } from '../../server/model/graph/onnx';
import { linear, mul, sumAll } from '../../server/model/graph/ops';
import { Random } from '../../server/model/network/random';
import { download, openSession } from '../../server/model/runtime/session';

const random = new Random(1);
const TOKENS = 40;

function noise(dims, scaleOfRow = () => 1) {
  const data = Float32Array.from({ length: sizeOf(dims) }, () => random.normal());
  return { dims, data: data.map((value, i) => value * scaleOfRow(Math.floor(i / dims.at(-1)))) };
}

/** The layer's output, and its gradients when that of the output is `outer`. */
async function run(layer, inputs) {
  const graph = new Graph();
  const [x, weight, bias, outer] = Object.entries(inputs).map(([name, { dims }]) => graph.input(name, dims));
  const y = layer(x, weight, bias);
  const loss = graph.record(sumAll(mul(y, outer)), [[y, () => outer]]);
  const found = [...gradients(loss, [x, weight, bias])].map(([name, value]) => [`d ${name}`, value]);
  const session = await openSession(toOnnx(graph, { y, ...Object.fromEntries(found) }), 'cpu');
  const outputs = Object.entries(await session.run(inputs));
  return Object.fromEntries(await Promise.all(outputs.map(async ([name, output]) => [name, await download(output)])));
}

function errorsByRow({ dims, data }, exact) {
  const width = dims.at(-1);
  return Array.from({ length: data.length / width }, (_, row) => {
    const own = exact.data.subarray(row * width, (row + 1) * width);
    return Math.hypot(...own.map((value, i) => value - data[row * width + i])) / (Math.hypot(...own) || 1);
  });
}

test('each row is within a few percent of fp32, though tokens and weights differ in size and some are zero', async () => {
  const inputs = {
    x: noise([TOKENS, 128], (row) => (row === 5 ? 100 : 1)),
    weight: noise([160, 128], (row) => 0.05 * 2 ** ((row % 3) - 1)),
    bias: noise([160]),
    outer: noise([TOKENS, 160], (row) => (row === 0 ? 0 : 10 ** -(row % 6))),
  };
  const [rough, exact] = [await run(int8Linear, inputs), await run(linear, inputs)];
  for (const name of ['y', 'd x', 'd weight']) {
    const worst = Math.max(...errorsByRow(rough[name], exact[name]));
    expect(worst, name).toBeGreaterThan(0);
    expect(worst, name).toBeLessThan(0.07);
  }
  expect(rough['d bias']).toEqual(exact['d bias']);
});

test('a row of zeros in the weight still learns, and a step without gradients changes nothing', async () => {
  const inputs = {
    x: noise([TOKENS, 128]),
    weight: noise([128, 128], (row) => (row === 0 ? 0 : 0.05)),
    bias: noise([128]),
    outer: noise([TOKENS, 128]),
  };
  const [rough, exact] = [await run(int8Linear, inputs), await run(linear, inputs)];
  expect(errorsByRow(rough['d weight'], exact['d weight'])[0]).toBeLessThan(0.1);
  const idle = await run(int8Linear, { ...inputs, outer: noise([TOKENS, 128], () => 0) });
  for (const name of ['d x', 'd weight']) expect(new Set(idle[name].data)).toEqual(new Set([0]));
});

test('a small layer stays exact', async () => {
  const inputs = { x: noise([TOKENS, 128]), weight: noise([7, 128]), bias: noise([7]), outer: noise([TOKENS, 7]) };
  expect(await run(int8Linear, inputs)).toEqual(await run(linear, inputs));
});
