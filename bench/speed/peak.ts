// How much of what the processor can do a rate of tokens uses.
import { existsSync, readFileSync } from 'node:fs';
import { Graph } from '../../server/model/graph/graph';
import { toOnnx } from '../../server/model/graph/onnx';
import type { ModelConfig } from '../../server/model/network/config';
import { tokenCount, type Window } from '../../server/model/network/windows';
import { openSession } from '../../server/model/runtime/session';
import { milliseconds } from './timing';

const [ROWS, WIDTH] = [4096, 1024];

/** Only Linux lists them. */
export function processorFeatures(): object {
  const flags = existsSync('/proc/cpuinfo') ? readFileSync('/proc/cpuinfo', 'utf8') : undefined;
  return { vnni: flags?.includes('_vnni'), bf16: flags?.includes('bf16') };
}

/** Operations per second of one large int8 product, since a virtual machine does not tell its clock. */
export async function peak(): Promise<number> {
  const graph = new Graph();
  const left = graph.op('Cast', [graph.indices('one', [1])], [1], { to: 2 });
  const rows = graph.op('Expand', [left, graph.integers([ROWS, WIDTH])], [ROWS, WIDTH]);
  const right = graph.constant('right', { dims: [WIDTH, WIDTH], data: new Int8Array(WIDTH ** 2).fill(1) });
  const product = graph.op(
    'com.microsoft.MatMulIntegerToFloat',
    [rows, right, graph.scalar(1), graph.scalar(1)],
    rows.shape,
  );
  const session = await openSession(
    toOnnx(graph, { most: graph.op('ReduceMax', [product], [], { keepdims: 0 }) }),
    'cpu',
  );
  let best = Infinity;
  for (let run = 0; run < 30; run++)
    best = Math.min(best, await milliseconds(() => session.run({ one: { dims: [1], data: Int32Array.of(1) } })));
  await session.close();
  return (2 * ROWS * WIDTH ** 2 * 1000) / best;
}

/** Of the encoder's products, attention over whole windows included. */
export function operationsIn(windows: readonly Window[], { encoder }: ModelConfig): number {
  const { hidden_size: H, intermediate_size: inner, num_hidden_layers: layers } = encoder;
  const linear = 4 * H * H + (encoder.model_type === 'bert' ? 2 : 3) * H * inner;
  return windows.map(tokenCount).reduce((sum, T) => sum + 2 * layers * T * (linear + 2 * T * H), 0);
}
