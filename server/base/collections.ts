export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function haveSameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, i) => item === b[i]);
}

const MOST_REMEMBERED = 5000;

/** For a pure function that each edit of a note calls again with the same arguments. */
export function remembering<A extends unknown[], R>(compute: (...values: A) => R): (...values: A) => R {
  const results = new Map<string, R>();
  return (...values) => {
    const key = JSON.stringify(values);
    if (results.size > MOST_REMEMBERED) results.clear();
    if (!results.has(key)) results.set(key, compute(...values));
    return results.get(key) as R;
  };
}
