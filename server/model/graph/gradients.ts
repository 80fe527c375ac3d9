import type { Value } from './graph';
import { elementwise } from './ops';

/** Adds reverse-mode differentiation of a scalar to its graph. Values that the loss does not depend on are left out. */
export function gradients(loss: Value, values: readonly Value[]): Map<string, Value> {
  const tape = [...loss.graph.tape];
  const varying = new Set(values.map(({ name }) => name));
  for (const { output, backward } of tape) {
    if (backward.some(([input]) => varying.has(input.name))) varying.add(output.name);
  }

  const found = new Map([[loss.name, loss.graph.scalar(1)]]);
  for (const { output, backward } of tape.reverse()) {
    const outer = found.get(output.name);
    if (!outer) continue;
    for (const [input, gradient] of backward) {
      if (!varying.has(input.name)) continue;
      const [sum, term] = [found.get(input.name), gradient(outer)];
      found.set(input.name, sum ? elementwise('Add', sum, term) : term);
    }
  }
  const wanted = new Set(values.map(({ name }) => name));
  return new Map([...found].filter(([name]) => wanted.has(name)));
}
