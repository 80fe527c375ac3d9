// A time's words in the one spelling that the grammar reads: lower case, single spaces, and numbers in digits.
import { memoize } from '../base/memoize';

const SMALL =
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen';
const SMALL_ORDINALS =
  'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth';
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety';

const DIGITS = new Map([
  ...SMALL.split(' ').map((word, i) => [word, `${i + 1}`] as const),
  ...SMALL_ORDINALS.split(' ').map((word, i) => [word, `${i + 1}th`] as const),
  ...TENS.split(' ').flatMap((word, i) => [
    [word, `${i + 2}0`] as const,
    [word.replace(/y$/, 'ieth'), `${i + 2}0th`] as const,
  ]),
]);

const either = (words: string, count?: number): string => words.split(' ').slice(0, count).join('|');
const COMPOUND = new RegExp(`\\b(${either(TENS)})[ -](${either(SMALL, 9)}|${either(SMALL_ORDINALS, 9)})\\b`, 'g');
const digitsOf = (word: string): string => DIGITS.get(word) ?? word;

function withDigits(words: string): string {
  return words
    .replace(/(?<=\b(?:a|one|per|every|\d+)[ -])second\b(?! (?:day|night|week|month|year|post|hospital))/g, 'sec')
    .replace(COMPOUND, (_, tens: string, ones: string) => digitsOf(tens)[0] + digitsOf(ones))
    .replace(/\b(nineteen|twenty) (\w+)\b/g, (whole, century: string, rest: string) =>
      /^\d\d$/.test(digitsOf(rest)) ? digitsOf(century) + digitsOf(rest) : whole,
    )
    .replace(/[a-z]+/g, digitsOf)
    .replace(/\b(a|\d\d?) (hundred|thousand)(?:(?: and)? (\d\d?))?\b/g, (_, count: string, size, rest?: string) =>
      String((Number(count) || 1) * (size === 'hundred' ? 100 : 1000) + Number(rest ?? 0)),
    );
}

function plainly(words: string): string {
  const plain = words
    .replaceAll('½', ' 1/2')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/[‘’`]/g, "'")
    .replace(/\p{Cf}|\[?\*\*\]?/gu, '')
    .replace(/\s+/g, ' ')
    .replace(/\byest\b/g, 'yesterday')
    .replace(/\btmrw?\b/g, 'tomorrow')
    .replace(/\b(to)?nite\b/g, '$1night')
    .replace(/(?<=\d) (?=(?:st|nd|rd|th)\b)/g, '')
    .replace(/(?<=\d) ?\/ ?(?=\d)/g, '/');
  return withDigits(plain.trim());
}

export const plainWords: typeof plainly = memoize(plainly);
