// The words that a project looks for, and the concepts that they name. Terms are words, never patterns.
import { addTo } from '../base/collections';
import type { Range } from '../text/span';

export const KINDS = ['drug', 'procedure', 'condition'] as const;

export interface Concept {
  readonly name: string;
  readonly kind: (typeof KINDS)[number] | '';
  /** An OMOP concept id, or empty. */
  readonly code: string;
  /** Of a regimen: the names of its concepts, and of theirs. */
  readonly parts: readonly string[];
}

export interface Term {
  readonly words: string;
  readonly concept: Concept;
}

export interface TermMatch extends Range, Term {}

/** Hyphens count as spaces. Any other sign is a word, so "carboplatin/Alimta" has two terms, and "HER2+" is not "HER2". */
const WORD = /[\p{L}\p{M}\p{N}]+|[^\s\p{Pd}\p{Cf}]/gu;
const BLANK_LINE = /\n\s*\n/;

/** What a note may have for the slash of a term such as "gem/cis". */
const JOINS = new Set(['+', '&', 'and', 'plus']);

const plain = (word: string): string => word.normalize('NFKC').toLowerCase().replace('’', "'");

/** The same for all spellings that match the same words. It is empty for what could match none. */
export function termKey(words: string): string {
  return /[\p{L}\p{N}]/u.test(words) ? (words.match(WORD) ?? []).map(plain).join(' ') : '';
}

export class Terms {
  /** By first word, the longest first. */
  private readonly byStart = new Map<string, { words: string[]; term: Term }[]>();

  constructor(
    readonly all: readonly Term[],
    readonly hasConcepts: boolean,
  ) {
    // A concept's name is one of its synonyms, unless a row says otherwise.
    const listed = new Set(all.map(({ words }) => termKey(words)));
    const names = [...new Set(all.map(({ concept }) => concept))]
      .map((concept) => ({ words: concept.name, concept }))
      .filter(({ words }) => !listed.has(termKey(words)));
    const split = [...all, ...names].map((term) => ({ words: termKey(term.words).split(' '), term }));
    for (const each of split.sort((a, b) => b.words.length - a.words.length)) addTo(this.byStart, each.words[0], each);
  }

  /** In order, and never overlapping: "nab-paclitaxel" is not also "paclitaxel". */
  find(text: string): TermMatch[] {
    const found = [...text.matchAll(WORD)];
    const words = found.map(([word]) => plain(word));
    const matches: TermMatch[] = [];
    for (let i = 0; i < words.length; i++) {
      const fits = (word: string, k: number): boolean =>
        words[i + k] === word || (word === '/' && JOINS.has(words[i + k]));
      const match = this.byStart.get(words[i])?.find((each) => each.words.every(fits));
      if (!match) continue;
      const last = i + match.words.length - 1;
      const range = { start: found[i].index, end: found[last].index + found[last][0].length };
      if (BLANK_LINE.test(text.slice(range.start, range.end))) continue;
      matches.push({ ...range, ...match.term });
      i = last;
    }
    return matches;
  }
}
