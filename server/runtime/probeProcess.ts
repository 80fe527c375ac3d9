// Looks for a GPU, with the argument `race` races it against the CPU, and prints a `Probe`. It has its own process,
// since drivers write to standard error, hold memory and sometimes crash.
import { messageOf } from '../base/errors';
import { Graph, zeros } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { matmul } from '../graph/ops';
import type { Probe } from './device';
import { openSession, type Device, type Session } from './session';

/** A chain of matrix products, about a tenth of a large batch. */
function openProducts(device: Device): Promise<Session> {
  const graph = new Graph();
  const weight = graph.constant('weight', zeros(384, 384));
  let x = graph.input('x', ['N', 384]);
  for (let i = 0; i < 8; i++) x = matmul(x, weight);
  return openSession(toOnnx(graph, { y: x }), device);
}

/** The best of a few runs, since the first compiles the shaders. */
async function milliseconds(session: Session): Promise<number> {
  let best = Infinity;
  for (let run = 0; run < 4; run++) {
    const start = performance.now();
    await session.run({ x: zeros(768, 384) });
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

async function probe(race: boolean): Promise<Probe> {
  try {
    const gpu = await openProducts('gpu');
    const gpuIsFaster = race && (await milliseconds(gpu)) < (await milliseconds(await openProducts('cpu')));
    await gpu.close();
    return { gpuIsFaster };
  } catch (error) {
    return {
      failure: /adapter/i.test(messageOf(error))
        ? 'WebGPU found no GPU'
        : `WebGPU failed: ${messageOf(error).split('\n')[0]}`,
    };
  }
}

process.stdout.write(JSON.stringify(await probe(process.argv[2] === 'race')));
