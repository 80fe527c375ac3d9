// Sentences are the unit of review and the lines of the review view. The model never sees them.
import { sectionsOf } from './sections';
import { firstEndingAfter, holds, type Range } from './span';
import { unwrap } from './wrapping';

export interface Sentence extends Range {
  /** False for THYME's markers and the sections that it leaves out. */
  readonly annotated: boolean;
}

/** White space after a full stop, around a line end, or beside one of THYME's markers. */
const GAP = /(?<=[.!?]["”')]?)\s+|(?<=\S)\s*[\r\n]\s*|(?<=")\]\s*/g;
const NO_FULL_STOP =
  /(?:^\W*\w{1,2}|\b(?:Dr|Drs|Mr|Mrs|Ms|Prof|St|vs|Fig|No|approx|e\.g|i\.e|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|\s[A-Z])\.$/;
/** Enough of what precedes a gap to see an abbreviation. */
const LOOK_BACK = 12;

function endsSentence(before: string, gap: string, next: string): boolean {
  return /[\]\r\n]/.test(gap) || (!/\p{Ll}/u.test(next) && !NO_FULL_STOP.test(before));
}

/** Every visible character is in exactly one. */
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
    if (!endsSentence(text.slice(Math.max(start, index - LOOK_BACK), index), gap, text.charAt(next))) continue;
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
