export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function haveSameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, i) => item === b[i]);
}

/** For a pure function that each edit of a note calls again with the same arguments. */
export function remembering<A extends unknown[], R>(
  compute: (...values: A) => R,
  most: number = 5000,
): (...values: A) => R {
  const results = new Map<string, R>();
  return (...values) => {
    const key = JSON.stringify(values);
    if (results.size > most) results.clear();
    if (!results.has(key)) results.set(key, compute(...values));
    return results.get(key) as R;
  };
}

/** For immutable data: the result is kept with the first argument, for as long as the others are the very same too. */
export function rememberingLast<A extends [object, ...unknown[]], R>(
  compute: (...values: A) => R,
): (...values: A) => R {
  // An entry that held its own key would outlive quick garbage collections.
  const last = new WeakMap<object, { others: unknown[]; result: R }>();
  return (...values) => {
    const [first, ...others] = values;
    const known = last.get(first);
    if (known && haveSameItems(known.others, others)) return known.result;
    const result = compute(...values);
    last.set(first, { others, result });
    return result;
  };
}
