// Between brat's offsets, which count code points, and ours, which count UTF-16 code units.
import type { Span } from '../text/span';

/** A way to count a text's characters. */
export interface Counting {
  /** The characters that do not count as one. */
  readonly widths: Readonly<Record<string, number>>;
  /** How it differs from brat's own way, to follow "The offsets". */
  readonly remark?: string;
}

/** Brat's own first. The others arise when a script, a checkout or an editor changes line ends or adds a byte order mark. */
export const COUNTINGS: readonly Counting[] = [
  { widths: {} },
  { widths: { '\r': 0 }, remark: 'do not count CR' },
  { widths: { '\uFEFF': 0 }, remark: 'do not count the byte order mark' },
  { widths: { '\r': 0, '\uFEFF': 0 }, remark: 'count neither CR nor the byte order mark' },
  { widths: { '\n': 2 }, remark: 'count a CR that the text no longer has' },
];

/** Reads offsets such as `21 25;36 40`. Those beyond the text become NaN. */
export function spanReader(text: string, { widths }: Counting): (offsets: string) => Span {
  const [starts, ends]: number[][] = [[], []];
  let unit = 0;
  for (const character of text) {
    for (let width = widths[character] ?? 1; width > 0; width--) {
      starts.push(unit);
      ends.push(unit + character.length);
    }
    unit += character.length;
  }
  return (offsets) =>
    offsets.split(';').map((part) => {
      const [start, end] = part.trim().split(' ').map(Number);
      return { start: starts[start] ?? NaN, end: ends[end - 1] ?? NaN };
    });
}

export function spanWriter(text: string): (span: Span) => string {
  const pairs = [...text.matchAll(/[\u{10000}-\u{10FFFF}]/gu)].map(({ index }) => index);
  const inPoints = (offset: number): number => offset - pairs.filter((start) => start + 1 < offset).length;
  return (span) => span.map(({ start, end }) => `${inPoints(start)} ${inPoints(end)}`).join(';');
}

/** An annotation is one line, with its words, so no part of it may hold what Python takes for a line end. */
export function cutAtLineEnds(span: Span, text: string): Span {
  return span.flatMap(({ start, end }) =>
    [...text.slice(start, end).matchAll(/[^\n\r\v\f\x85\u2028\u2029]+/g)].map(({ index, 0: line }) => ({
      start: start + index,
      end: start + index + line.length,
    })),
  );
}

export function wordsOf(span: Span, text: string): string {
  return span.map(({ start, end }) => text.slice(start, end)).join(' ');
}
