// Every property's head as one, for predicting. Each has as many rows as the widest.
import { zeros, type Tensor } from '../graph/graph';
import type { LabelSets } from './config';
import { dataOf } from './fused';
import type { Scope } from './scope';

/** The head's name, which no property can have. */
export const ALL_PROPERTIES = 'all properties';

export function allPropertiesShape({ properties }: LabelSets): [heads: number, width: number] {
  const sizes = Object.values(properties).map(({ length }) => length);
  return [sizes.length, Math.max(...sizes)];
}

/** A scope that has that head's weights. The bias of a spare row leaves it no probability. */
export function withAllProperties(scope: Scope, labels: LabelSets): Scope {
  const [, width] = allPropertiesShape(labels);
  const stacked = (name: string, [rows, ...rest]: readonly number[]): Tensor => {
    const all = zeros(rows, ...rest);
    if (rest.length === 0) all.data.fill(-1e4);
    Object.entries(labels.properties).forEach(([property, { length }], i) => {
      const own = scope.weight(name.split(ALL_PROPERTIES).join(property), [length, ...rest]);
      all.data.set(dataOf(own).data, i * width * (rest[0] ?? 1));
    });
    return all;
  };
  return { ...scope, weight: (name, dims) => scope.graph.constant(name, stacked(name, dims)) };
}

/** From one window's scores [E, heads, width], each property's [E, ·]. */
export function byProperty(all: Float32Array, labels: LabelSets): Record<string, Float32Array> {
  const [heads, width] = allPropertiesShape(labels);
  const E = all.length / (heads * width);
  return Object.fromEntries(
    Object.entries(labels.properties).map(([property, { length }], i) => [
      property,
      new Float32Array(E * length).map((_, n) => all[(Math.floor(n / length) * heads + i) * width + (n % length)]),
    ]),
  );
}
