// Moving about a note's items and sentences. The arc view does this by itself, so this file imports nothing.

export type Heading = 1 | -1;

/** The next wanted item from the one in focus, or with none from its sentence. */
export function itemBeyond<I extends { readonly sentence: number }>(
  items: readonly I[],
  from: I | number,
  heading: Heading,
  wanted: (item: I) => boolean = () => true,
): I | undefined {
  const ordered = heading === 1 ? items : items.toReversed();
  const beyond =
    typeof from === 'number'
      ? ordered.filter(({ sentence }) => heading * (sentence - from) >= 0)
      : ordered.slice(ordered.indexOf(from) + 1);
  return beyond.find(wanted);
}

/** At either end of the note, it is the same sentence. */
export function sentenceBeyond(stops: readonly number[], sentence: number, heading: Heading): number {
  return (heading === 1 ? stops.find((i) => i > sentence) : stops.findLast((i) => i < sentence)) ?? sentence;
}

/** Goes round to the start if need be. */
export function firstOpenFrom(open: readonly number[], sentence: number): number | undefined {
  return open.find((i) => i >= sentence) ?? open.at(0);
}
