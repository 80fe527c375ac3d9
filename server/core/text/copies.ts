// How a sentence that was copied forward is known again in a later note.
import { startsParagraph } from './sentences';
import type { Range } from './span';

/** A shorter sentence, such as "- fever" or "Negative.", takes its sense from what stands above it. */
const WORDS_TO_STAND_ALONE = 6;

/** For each sentence, a key that its copies share, however they are wrapped. */
export function sentenceKeys(text: string, sentences: readonly Range[]): string[] {
  let [heading, previous] = ['', ''];
  return sentences.map(({ start, end }, i) => {
    const words = text.slice(start, end).split(/\s+/);
    const own = words.join('');
    if (startsParagraph(text, sentences, i) && !previous.endsWith(':')) [heading, previous] = ['', ''];
    const isHeading = own.endsWith(':');
    const above = words.length >= WORDS_TO_STAND_ALONE || isHeading ? '' : previous;
    if (isHeading) heading = own;
    previous = own;
    return [heading, above, own].join('\n');
  });
}

/** The offsets of a sentence's visible characters, which its copies have as many of. */
export function visibleOffsets(text: string, { start, end }: Range): number[] {
  return [...text.slice(start, end).matchAll(/\S/g)].map(({ index }) => start + index);
}
