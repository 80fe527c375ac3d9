import { LRUCache } from 'lru-cache';

/** Caches the last `max` results of a pure function, by the JSON of its arguments. */
export function memoize<A extends unknown[], R>(compute: (...values: A) => R, max: number = 5000): (...values: A) => R {
  // Each result is wrapped, since the cache cannot hold undefined.
  const results = new LRUCache<string, [R]>({ max });
  return (...values) => {
    const key = JSON.stringify(values);
    let result = results.get(key);
    if (!result) results.set(key, (result = [compute(...values)]));
    return result[0];
  };
}

/** Caches one result for each first argument, while the others stay identical. The arguments must be immutable. */
export function memoizeLast<A extends [object, ...unknown[]], R>(compute: (...values: A) => R): (...values: A) => R {
  // The entry leaves out its key, since one that holds it survives minor garbage collections.
  const last = new WeakMap<object, { others: unknown[]; result: R }>();
  return (...values) => {
    const known = last.get(values[0]);
    if (known?.others.length === values.length - 1 && known.others.every((other, i) => other === values[i + 1]))
      return known.result;
    const result = compute(...values);
    last.set(values[0], { others: values.slice(1), result });
    return result;
  };
}
