/** UTF-16 code units of the note's file, end exclusive. CR and a byte order mark count. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** More than one range makes a disjoint span. A damaged file can give NaN offsets. */
export type Span = readonly Range[];

/** Anafora's spelling: `10,14;20,25`. */
export function formatSpan(span: Span): string {
  if (span.length === 1) return `${span[0].start},${span[0].end}`;
  return span.map(({ start, end }) => `${start},${end}`).join(';');
}

export function parseSpan(text: string): Span {
  return text.split(';').map((part) => {
    const match = /^\s*(\d+)\s*,\s*(\d+)\s*$/.exec(part);
    return { start: Number(match?.[1]), end: Number(match?.[2]) };
  });
}

export function extent(span: Span): Range {
  if (span.length === 1) return span[0];
  return { start: Math.min(...span.map((r) => r.start)), end: Math.max(...span.map((r) => r.end)) };
}

export function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

export function holds(range: Range, offset: number): boolean {
  return range.start <= offset && offset < range.end;
}

export function fitsText(span: Span, text: string): boolean {
  return span.length > 0 && span.every(({ start, end }) => start >= 0 && start < end && end <= text.length);
}

export function compareSpans(a: Span, b: Span): number {
  const [x, y] = [extent(a), extent(b)];
  return x.start - y.start || x.end - y.end;
}

/** The covered words on one line. */
export function spanText(span: Span, text: string): string {
  return span
    .map(({ start, end }) => text.slice(start, end))
    .join(' … ')
    .replace(/\s+/g, ' ');
}

/** The names of two spans. Where those are the same, each also says whether it comes first in the note. */
export function namesApart(a: Span, b: Span, nameOf: (span: Span) => string): [string, string] {
  const [x, y] = [nameOf(a), nameOf(b)];
  if (x.toLowerCase() !== y.toLowerCase()) return [x, y];
  return compareSpans(a, b) <= 0 ? [`${x} (1st)`, `${y} (2nd)`] : [`${x} (2nd)`, `${y} (1st)`];
}

/** Index of the first range that ends after the offset, among sorted ranges that do not overlap. */
export function firstEndingAfter(ranges: readonly Range[], offset: number): number {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ranges[middle].end > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}
