// The only file that loads onnxruntime-node.
import { availableParallelism } from 'node:os';
import type * as Ort from 'onnxruntime-node';
import type { Tensor } from '../graph/graph';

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

export async function download(output: Tensor | Output): Promise<Tensor> {
  return 'native' in output
    ? { dims: output.native.dims, data: (await output.native.getData()) as Float32Array }
    : output;
}

export function release(output: Tensor | Output): void {
  if ('native' in output && output.native.location === 'gpu-buffer') output.native.dispose();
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
    // ONNX Runtime's own default counts the machine's cores, even where the process may use only some.
    intraOpNumThreads: Number(process.env.CHRONOLENS_THREADS) || Math.min(8, availableParallelism()),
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
