// Races the GPU against the CPU and prints a `Probe`. It has its own process, since drivers write to standard error,
// hold memory and sometimes crash.
import { messageOf } from '../annotation/errors';
import { Graph, zeros } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { matmul } from '../graph/ops';
import type { Probe } from './device';
import { openSession, type Device } from './session';

/** Milliseconds for a chain of matrix products, about a tenth of one batch. It gives up once past `limit`. */
async function timeProducts(device: Device, limit: number = Infinity): Promise<number> {
  const graph = new Graph();
  const weight = graph.constant('weight', zeros(384, 384));
  let x = graph.input('x', ['N', 384]);
  for (let i = 0; i < 8; i++) x = matmul(x, weight);
  const session = await openSession(toOnnx(graph, { y: x }), device);
  const time = async (): Promise<number> => {
    const start = performance.now();
    await session.run({ x: zeros(768, 384) });
    return performance.now() - start;
  };
  try {
    await time(); // compiles the shaders
    const first = await time();
    return first > 10 * limit ? first : Math.min(first, await time(), await time());
  } finally {
    await session.close();
  }
}

async function probe(): Promise<Probe> {
  try {
    await timeProducts('gpu', 0);
  } catch (error) {
    return {
      failure: /adapter/i.test(messageOf(error))
        ? 'WebGPU found no GPU'
        : `WebGPU failed: ${messageOf(error).split('\n')[0]}`,
    };
  }
  const cpu = await timeProducts('cpu');
  return { gpuIsFaster: (await timeProducts('gpu', cpu)) < cpu };
}

process.stdout.write(JSON.stringify(await probe()));
