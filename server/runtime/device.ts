import { messageOf } from '../annotation/errors';
import { Graph, zeros } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { matmul } from '../graph/ops';
import { openSession, type Device } from './session';

export const DEVICE_CHOICES = ['auto', 'cpu', 'gpu'] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

export interface ChosenDevice {
  readonly device: Device;
  /** Why `auto` did not take the GPU. */
  readonly reason?: string;
}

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

/** WebGPU does not say whether its adapter is a software one, so `auto` races it against the CPU. */
export async function chooseDevice(choice: DeviceChoice): Promise<ChosenDevice> {
  if (choice === 'cpu') return { device: 'cpu' };
  const cpu = await timeProducts('cpu');
  try {
    const gpu = await timeProducts('gpu', cpu);
    return choice === 'gpu' || gpu < cpu ? { device: 'gpu' } : { device: 'cpu', reason: 'the GPU is slower than the CPU here' };
  } catch (error) {
    const reason = /adapter/i.test(messageOf(error)) ? 'WebGPU found no GPU' : `WebGPU failed: ${messageOf(error).split('\n')[0]}`;
    if (choice === 'gpu') throw new Error(`Cannot use the GPU: ${reason}. Choose the device "auto" or "cpu".`, { cause: error });
    return { device: 'cpu', reason };
  }
}
