// Tries the GPU in a process of its own, since drivers write to standard error, hold memory and sometimes crash.
import { messageOf } from '../../core/base/errors';
import { Graph, zeros } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { matmul } from '../graph/ops';
import { serveParent } from './childProcess';
import { compareWithCpu } from './comparison';
import { LOST_RACE, NO_GPU, type Probe, type ProbeApi } from './device';
import type { GpuCheck } from './gpuChecks';
import { loadModel } from './modelFolder';
import { namedPrecision } from './scorer';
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

async function run([kind, folder]: Probe): Promise<GpuCheck> {
  try {
    if (kind === 'compare') {
      const named = namedPrecision();
      return await compareWithCpu(await loadModel(folder), named ? [named] : ['fp16', 'fp32']);
    }
    const gpu = await openProducts('gpu');
    const loses = kind === 'race' && (await milliseconds(gpu)) >= (await milliseconds(await openProducts('cpu')));
    await gpu.close();
    return loses ? LOST_RACE : { usable: true };
  } catch (error) {
    const message = messageOf(error).split('\n')[0];
    if (kind === 'compare')
      return { usable: false, reason: 'the model could not be tried on the GPU', isTransient: true };
    return /adapter/i.test(message)
      ? { usable: false, reason: NO_GPU }
      : { usable: false, reason: `WebGPU failed: ${message}`, isTransient: true };
  }
}

serveParent<ProbeApi>({ run });
