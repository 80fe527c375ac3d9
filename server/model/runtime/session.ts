// The only file that loads onnxruntime-node.
import type * as Ort from 'onnxruntime-node';
import { availableParallelism } from 'node:os';
import { Graph, type Feeds, type Tensor } from '../graph/graph';
import { fromHalves } from '../graph/halves';
import { toOnnx } from '../graph/onnx';
import { elementwise } from '../graph/ops';

export type Device = 'cpu' | 'gpu';

/** An output, which may still be on the GPU and can be fed back without leaving it. */
export interface Output {
  readonly native: Ort.Tensor;
}

export type Inputs = Readonly<Record<string, Feeds[string] | Output>>;

export interface Session {
  /** Inputs that the graph does not have are ignored. */
  run(inputs: Inputs): Promise<Record<string, Output>>;
  close(): Promise<void>;
}

/** By rank and direction, sessions that do nothing but move a tensor to the GPU or back. */
const copiers = new Map<string, Promise<Session>>();

function openCopier(rank: number, to: Device): Promise<Session> {
  const graph = new Graph();
  const x = graph.input(
    'x',
    Array.from({ length: rank }, (_, axis) => `size${axis}`),
  );
  return openSession(toOnnx(graph, { copy: elementwise('Identity', x) }), 'gpu', to === 'gpu' ? ['copy'] : []);
}

async function copy(x: Tensor | Output, rank: number, to: Device): Promise<Output> {
  const copier = copiers.get(`${rank} ${to}`) ?? openCopier(rank, to);
  copiers.set(`${rank} ${to}`, copier);
  return (await (await copier).run({ x })).copy;
}

/** Copies a tensor to the GPU, for many runs to read. The caller must release it. */
export function upload(tensor: Tensor): Promise<Output> {
  return copy(tensor, tensor.dims.length, 'gpu');
}

export async function download(output: Tensor | Output): Promise<Tensor> {
  if (!('native' in output)) return output;
  const { dims, location, type } = output.native;
  // The tensor's own getData() aborts the process, as of onnxruntime-node 1.31.
  if (location === 'gpu-buffer') return download(await copy(output, dims.length, 'cpu'));
  const data = output.native.data as Float32Array;
  return {
    dims,
    data: type === 'float16' ? fromHalves(new Uint16Array(data.buffer, data.byteOffset, data.length)) : data,
  };
}

export function release(output: Tensor | Output): void {
  if ('native' in output && output.native.location === 'gpu-buffer') output.native.dispose();
}

const { port1: nowhere } = new MessageChannel();
nowhere.close();

/** Frees outputs on the CPU at once. Left to V8, each 64 MB of them would set off a collection of the whole heap. */
export function discard(outputs: readonly Output[]): void {
  const onCpu = outputs.filter(({ native }) => native.location === 'cpu');
  nowhere.postMessage(
    null,
    onCpu.map(({ native }) => (native.data as Float32Array).buffer as ArrayBuffer),
  );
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
  threads: number = threadCount(),
): Promise<Session> {
  // ONNX Runtime sends telemetry unless this is set before it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { default: ort } = await import('onnxruntime-node');
  ort.env.logLevel = 'fatal';
  const session = await ort.InferenceSession.create(onnx, {
    executionProviders: [device === 'gpu' ? 'webgpu' : 'cpu'],
    intraOpNumThreads: threads,
    // Shapes differ from batch to batch, so a memory plan for each would only pile up.
    enableMemPattern: false,
    // Each session has threads of its own, which would go on spinning while the next pass's session needs the cores.
    extra: { session: { force_spinning_stop: '1' } },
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
        return [name, 'native' in input ? input.native : new ort.Tensor(input.data, input.dims)];
      });
      const outputs = await session.run(Object.fromEntries(feeds));
      return Object.fromEntries(Object.entries(outputs).map(([name, native]) => [name, { native }]));
    },
    close: () => session.release(),
  };
}
