export const DAY = 86_400_000;

/** Percent along an axis that has these days. A gap grows with its logarithm, so that 1994 leaves room for last week. */
export function scaleOf(days: readonly number[]): (day: number) => number {
  const sorted = [...new Set(days)].sort((a, b) => a - b);
  let length = 0;
  const places = new Map(sorted.map((day, i) => [day, (length += i > 0 ? Math.log1p(day - sorted[i - 1]) : 0)]));
  return (day) => (100 * (places.get(day) ?? 0)) / (length || 1);
}
