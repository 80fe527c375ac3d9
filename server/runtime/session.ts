// The only file that loads onnxruntime-node.
import { availableParallelism } from 'node:os';
import type * as Ort from 'onnxruntime-node';
import { Graph, type Tensor } from '../graph/graph';
import { toOnnx } from '../graph/onnx';
import { elementwise } from '../graph/ops';

export type Device = 'cpu' | 'gpu';

/** An output, which may still be on the GPU and can be fed back without leaving it. */
export interface Output {
  readonly native: Ort.Tensor;
}

export interface Session {
  /** Inputs that the graph does not have are ignored. */
  run(inputs: Readonly<Record<string, Tensor | Output>>): Promise<Record<string, Output>>;
  close(): Promise<void>;
}

/** By rank, sessions that do nothing but bring a tensor back from the GPU. */
const copiers = new Map<number, Promise<Session>>();

function openCopier(rank: number): Promise<Session> {
  const graph = new Graph();
  const x = graph.input(
    'x',
    Array.from({ length: rank }, (_, axis) => `size${axis}`),
  );
  return openSession(toOnnx(graph, { copy: elementwise('Identity', x) }), 'gpu');
}

export async function download(output: Tensor | Output): Promise<Tensor> {
  if (!('native' in output)) return output;
  const { dims, location } = output.native;
  if (location !== 'gpu-buffer') return { dims, data: output.native.data as Float32Array };
  // The tensor's own getData() aborts the process, as of onnxruntime-node 1.31.
  const copier = copiers.get(dims.length) ?? openCopier(dims.length);
  copiers.set(dims.length, copier);
  return download((await (await copier).run({ x: output })).copy);
}

export function release(output: Tensor | Output): void {
  if ('native' in output && output.native.location === 'gpu-buffer') output.native.dispose();
}

/** ONNX Runtime's own default counts the machine's cores, even where the process may use only some. */
export function threadCount(): number {
  return Number(process.env.CHRONOLENS_THREADS) || Math.min(8, availableParallelism());
}

/** `resident` names the outputs to keep on the GPU. */
export async function openSession(
  onnx: Uint8Array,
  device: Device,
  resident: readonly string[] = [],
): Promise<Session> {
  // ONNX Runtime sends telemetry unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { default: ort } = await import('onnxruntime-node');
  ort.env.logLevel = 'fatal';
  const session = await ort.InferenceSession.create(onnx, {
    executionProviders: [device === 'gpu' ? 'webgpu' : 'cpu'],
    intraOpNumThreads: threadCount(),
    // Shapes differ from batch to batch, so a memory plan for each would only pile up.
    enableMemPattern: false,
    logSeverityLevel: 4,
    ...(device === 'gpu' &&
      resident.length > 0 && {
        preferredOutputLocation: Object.fromEntries(resident.map((name) => [name, 'gpu-buffer' as const])),
      }),
  });
  return {
    async run(inputs) {
      const feeds = session.inputNames.map((name): [string, Ort.Tensor] => {
        const input = inputs[name];
        return [name, 'native' in input ? input.native : new ort.Tensor('float32', input.data, input.dims)];
      });
      const outputs = await session.run(Object.fromEntries(feeds));
      return Object.fromEntries(Object.entries(outputs).map(([name, native]) => [name, { native }]));
    },
    close: () => session.release(),
  };
}
