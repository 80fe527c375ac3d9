// Puts what has no date where confirmed BEFORE links and relative times say that it lies.
import { addTo } from '../base/collections';
import type { NoteView } from '../editing/view';

/** `groupOf` gives the key under which an entity is drawn. The keys keep their order unless something says otherwise. */
export function inKnownOrder(
  keys: readonly string[],
  groupOf: (key: string) => string,
  { links, readings }: NoteView,
): string[] {
  const earlier = new Map<string, string[]>();
  const put = (first: string, second: string): void => addTo(earlier, groupOf(second), groupOf(first));
  for (const { ref, confirmed } of links) if (confirmed && ref.type === 'BEFORE') put(ref.source, ref.target);
  for (const [key, { anchor, way }] of readings.times) {
    if (anchor && way === 1) put(anchor, key);
    if (anchor && way === -1) put(key, anchor);
  }

  const ordered: string[] = [];
  const met = new Set<string>();
  for (const key of keys) {
    const path = met.has(key) ? [] : [key];
    while (path.length > 0) {
      const last = path[path.length - 1];
      met.add(last);
      const next = earlier.get(last)?.shift();
      if (next === undefined) ordered.push(path.pop() as string);
      else if (!met.has(next)) path.push(next);
    }
  }
  return ordered;
}
