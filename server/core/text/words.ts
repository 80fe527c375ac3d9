import type { Range } from './span';

/** A run of letters and digits, one other visible character, or a run of line ends. */
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*|[\r\n]\s*|[^\s\p{Cf}\p{Cc}\p{M}]\p{M}*/gu;

export interface Word extends Range {
  /** `\n` for line ends of any kind and number. */
  readonly text: string;
}

export const LINE_END = '\n';

/** Line ends count as a word, since in a clinical note they often do the work of punctuation. */
export function wordsOf(text: string, { start, end }: Range): Word[] {
  const body = text.slice(start, end).trimEnd();
  const words = [...body.matchAll(WORD)].map(({ 0: word, index }) => ({
    start: start + index,
    end: start + index + word.length,
    text: /^[\r\n]/.test(word) ? LINE_END : word,
  }));
  return words[0]?.text === LINE_END ? words.slice(1) : words;
}

/** Counts the runs of text between white space, as a word processor does. */
export function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}
