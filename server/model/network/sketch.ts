// A fixed random projection of the encoder's vectors. Live learning reads these, which are small enough to keep.
import { zeros, type Value } from '../graph/graph';
import { linear, matmul, reshape } from '../graph/ops';
import { meansOf } from './pooling';
import { Random } from './random';
import type { Scope } from './scope';

/** The output's name, which no property can have. */
export const SKETCH = 'vector sketch';
export const SKETCH_SIZE = 128;

/** From the vectors [N, H]: a sketch of each token [B, T, ·] or entity [B, E, ·], whose length is about 1. */
export function sketchOf({ graph, fusedFor }: Scope, tokens: Value, of: 'tokens' | 'entities'): Value {
  const H = Number(tokens.shape[1]);
  const [projection, random] = [zeros(SKETCH_SIZE, H), new Random(0)];
  projection.data.set(projection.data.map(() => (random.below(2) ? 1 : -1) / Math.sqrt(H * SKETCH_SIZE)));
  const weight = graph.constant('sketch', projection);
  if (fusedFor && of === 'entities')
    return reshape(linear(meansOf(tokens, 'poolEntity', 'E'), weight), ['B', 'E', SKETCH_SIZE]);
  const sketches = reshape(linear(tokens, weight), ['B', 'T', SKETCH_SIZE]);
  return of === 'tokens' ? sketches : matmul(graph.input('poolEntity', ['B', 'E', 'T']), sketches);
}

export function sketchAt(sketches: Float32Array, row: number): Float32Array {
  return sketches.subarray(row * SKETCH_SIZE, (row + 1) * SKETCH_SIZE);
}
