// How brat's standoff format spells offsets and names, and what stands in for the things that it cannot say.
import { choicesOf, linkKinds, type Schema } from '../annotation/schema';
import type { Span } from '../text/span';

/** An attribute of what nobody confirmed. */
export const SUGGESTED = 'Suggested';
/** An attribute of a link whose kind does not follow from its type. */
export const KIND = 'Kind';
/** The value of an attribute that is written without one. */
export const TRUE = 'true';
/** Annotator notes: the whole of a span that was cut at line ends, and work that was in progress. */
export const WHOLE_SPAN = 'Chronolens span ';
export const UNFINISHED = 'Chronolens unfinished';

/** Brat counts code points, and we count UTF-16 code units. */
export class CodePoints {
  /** Where each character of two code units starts. */
  private readonly pairs: readonly number[];

  constructor(text: string) {
    this.pairs = [...text.matchAll(/[\u{10000}-\u{10FFFF}]/gu)].map(({ index }) => index);
  }

  fromUnits(offset: number): number {
    return offset - this.pairs.filter((start) => start + 1 < offset).length;
  }

  toUnits(offset: number): number {
    return offset + this.pairs.filter((start, before) => start - before < offset).length;
  }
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

/** Names and values are set apart by spaces, and in annotation.conf by commas and bars. */
export function encodeName(name: string): string {
  return name.replace(/[\s,|]|%(?=[\dA-F]{2})/g, encodeURIComponent);
}

export function decodeName(name: string): string {
  return name.replace(/%(?:09|0A|0D|20|25|2C|7C|C2%A0|E2%80%[8A][\dA-F]|E3%80%80)/g, decodeURIComponent);
}

/** A relation is named by its type alone, such as CONTAINS. */
export function kindOfType(type: string, schema: Schema): string {
  return linkKinds(schema).find((kind) => kind === type || choicesOf(schema, kind, 'Type').includes(type)) ?? 'TLINK';
}
