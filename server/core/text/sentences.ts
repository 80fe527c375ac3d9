// Sentences are the unit of review and the lines of the review view. The model never sees them.
import { isFullStop } from './fullStops';
import { sectionsOf } from './sections';
import { firstEndingAfter, holds, type Range } from './span';
import { unwrap } from './wrapping';

export interface Sentence extends Range {
  /** False for THYME's markers and the sections that it leaves out. */
  readonly annotated: boolean;
}

/** White space after a full stop, around a line end or beside one of THYME's markers; or a space that was left out. */
const GAP =
  /(?<=[.!?]["”')]?)\s+|(?<=\S)\s*[\r\n]\s*|(?<=")\]\s*|(?<=(?:\p{Ll}{2}|\p{Lu}{2}|[\d)%])\.)(?=\p{Lu}\p{Ll})/gu;
/** Enough on either side of a gap to see an abbreviation and its neighbours. */
const NEAR = 24;

/** Every visible character is in exactly one sentence. */
export function sentencesOf(note: string): Sentence[] {
  const text = unwrap(note);
  const annotated = sectionsOf(text).filter((section) => section.annotated);
  const sentences: Sentence[] = [];
  const limit = text.trimEnd().length;
  let start = text.length - text.trimStart().length;
  const close = (end: number): void => {
    const section = annotated.at(firstEndingAfter(annotated, start));
    if (start < end) sentences.push({ start, end, annotated: section !== undefined && holds(section, start) });
  };
  for (const { 0: gap, index } of text.matchAll(GAP)) {
    const next = index + gap.length;
    const before = text.slice(Math.max(start, index - NEAR), index);
    if (!/[\]\r\n]/.test(gap) && !isFullStop(before, text.slice(next, next + NEAR))) continue;
    close(gap.startsWith(']') ? index + 1 : index);
    start = next;
  }
  close(limit);
  return sentences;
}

/** Whether a blank line stands before this sentence. */
export function startsParagraph(text: string, sentences: readonly Range[], i: number): boolean {
  return i > 0 && /[\r\n]\s*[\r\n]/.test(text.slice(sentences[i - 1].end, sentences[i].start).replaceAll('\r\n', '\n'));
}

export function sentenceAt(sentences: readonly Range[], offset: number): number {
  return Math.max(0, Math.min(firstEndingAfter(sentences, offset), sentences.length - 1));
}
