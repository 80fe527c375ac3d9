// Where some words stand in a text, whatever their case and the white space between them.
import type { Range } from './span';

const IN_WORD = String.raw`[\p{L}\p{M}\p{N}]`;

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/['’]/g, "['’]");
}

/** An accent may be stored with its letter or after it. */
function spellings(word: string): string {
  return `(?:${[...new Set([word.normalize('NFC'), word.normalize('NFD')])].map(literal).join('|')})`;
}

/** Only whole words are found: "pain" is not in "painful". `words` must not be blank. */
export function finderOf(words: string): (text: string) => Range[] {
  const wanted = words.trim();
  const before = new RegExp(`^${IN_WORD}`, 'u').test(wanted) ? `(?<!${IN_WORD})` : '';
  const after = new RegExp(`${IN_WORD}$`, 'u').test(wanted) ? `(?!${IN_WORD})` : '';
  const pattern = new RegExp(
    before +
      wanted
        .split(/\s+/)
        .map(spellings)
        .join(String.raw`\s+`) +
      after,
    'giu',
  );
  return (text) =>
    [...text.matchAll(pattern)].map(({ 0: found, index }) => ({ start: index, end: index + found.length }));
}
