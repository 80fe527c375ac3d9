/** One locale, so that every machine lists and trains in the same order. */
const COLLATOR = new Intl.Collator('en', { numeric: true });

/** note2 comes before note10. Only equal names tie, where the collator alone would tie note2 with note02. */
export function naturally(a: string, b: string): number {
  return COLLATOR.compare(a, b) || Number(a > b) - Number(a < b);
}
