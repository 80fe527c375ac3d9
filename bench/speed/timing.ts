export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * values.length)];
}

/** The median milliseconds of each rival. They take turns, so that a machine's slow minute falls on all of them. */
export async function race<Name extends string>(
  rivals: Record<Name, () => unknown>,
  rounds: number,
): Promise<Record<Name, number>> {
  const times = Object.entries<() => unknown>(rivals).map(([name, work]) => ({ name, work, taken: [] as number[] }));
  for (let round = 0; round < rounds; round++)
    for (const { work, taken } of times) taken.push(await milliseconds(work));
  return Object.fromEntries(times.map(({ name, taken }) => [name, percentile(taken, 0.5)])) as Record<Name, number>;
}

export function mapValues<V, W>(record: Record<string, V>, change: (value: V) => W): Record<string, W> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}
