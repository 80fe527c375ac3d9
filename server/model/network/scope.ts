// How a layer gets its weights, whichever graph it is built in.
import type { Dim, Graph, Value } from '../graph/graph';
import { layerNorm, linear, matmul } from '../graph/ops';
import { rowsOf } from './fused';

/** What differs between the graphs for predicting and for training. */
export interface Scope {
  readonly graph: Graph;
  /** A constant when predicting, an input when training. Encoder weights have Hugging Face's names. */
  weight(name: string, dims: readonly number[], initial?: 'zeros' | 'ones'): Value;
  readonly dropout: (x: Value) => Value;
  /** In place of `linear`. */
  readonly linear?: typeof linear;
  /** Asks for the forms that predict fastest there. The CPU's are in int8. */
  readonly fusedFor?: 'cpu' | 'gpu';
}

export function denseWeights(scope: Scope, name: string, x: Value, size: number): [Value, Value] {
  return [scope.weight(`${name}.weight`, [size, Number(x.shape[1])]), scope.weight(`${name}.bias`, [size], 'zeros')];
}

export function dense(scope: Scope, name: string, x: Value, size: number): Value {
  return (scope.linear ?? linear)(x, ...denseWeights(scope, name, x, size));
}

export function normWeights(scope: Scope, name: string, x: Value): [Value, Value] {
  const dims = [Number(x.shape[1])];
  return [scope.weight(`${name}.weight`, dims, 'ones'), scope.weight(`${name}.bias`, dims, 'zeros')];
}

export function normalise(scope: Scope, name: string, x: Value, epsilon: number): Value {
  return layerNorm(x, ...normWeights(scope, name, x), epsilon);
}

export type Table = [name: string, dims: [number, number]];

export function lookUp(scope: Scope, oneHot: string, rows: Dim[], table: string, dims: [number, number]): Value {
  if (scope.fusedFor) return rowsOf(scope.weight(table, dims), oneHot, rows);
  return matmul(scope.graph.input(oneHot, [...rows, dims[0]]), scope.weight(table, dims, 'zeros'));
}
