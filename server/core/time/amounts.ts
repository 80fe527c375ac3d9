// Lengths of time, such as "3 weeks", "a year and a half", "a few days" and the British "2/52". All take plain words.
import { isFiner, type Amount, type Unit } from './value';

const SPELLINGS: readonly (readonly [pattern: string, unit: Unit, times?: number])[] = [
  ['centur(?:y|ies)', 'year', 100],
  ['decades?', 'year', 10],
  ['years?|yrs?|y', 'year'],
  ['quarters?', 'month', 3],
  ['months?|mos?|mn?ths?', 'month'],
  ['fortnights?', 'week', 2],
  ['weeks?|wks?|w', 'week'],
  ['days?|nights?|d', 'day'],
  ['hours?|hrs?|h', 'hour'],
  ['minutes?|mins?', 'minute'],
  ['seconds|secs?', 'second'],
];

export const UNIT = `(?:${SPELLINGS.map(([pattern]) => pattern).join('|')})\\b`;
const UNIT_TESTS = SPELLINGS.map(([pattern, unit, times = 1]) => ({
  test: new RegExp(`^(?:${pattern})$`),
  unit,
  times,
}));

/** `word` matches `UNIT`. */
export function amountIn(word: string, count: number | undefined): Amount[number] {
  const { unit, times } = UNIT_TESTS.find(({ test }) => test.test(word)) as (typeof UNIT_TESTS)[number];
  return [count && count * times, unit];
}

export const NUMBER = String.raw`(?:\d{1,4}(?:\.\d{1,2})?)`;
export const RANGE = String.raw`${NUMBER} ?(?:-|to|-to-|or) ?${NUMBER}`;
const VAGUE = '(?:a )?(?:few|several|many|some|number of|multiple|numerous)';
const FILLER =
  '(?:more|additional|further|extra|full|whole|consecutive|straight|successive|business|working|calendar|plus)';
const PART = new RegExp(
  String.raw`(?<![\w./])(?:(${RANGE}|${VAGUE})|(${NUMBER})\+?|(an?|another) |((?:a )?couple(?: of)?))?[ -]?(?:${FILLER} )?(${UNIT})`,
  'g',
);
const SHORTHAND = new RegExp(String.raw`(?<![\w/])(?:(${RANGE})|(\d\d?))/(7|52|12|24)(?![\w/])`);
const SHORTHAND_UNITS: Record<string, Unit> = { 7: 'day', 52: 'week', 12: 'month', 24: 'hour' };

export interface Measured {
  readonly amount: Amount;
  /** False for a bare unit, as in "last week". */
  readonly isCounted: boolean;
  /** The words on either side. */
  readonly before: string;
  readonly after: string;
}

function withFractions(words: string): string {
  return words
    .replace(/\b(?:half an? |(?<!and )(?:a )?half[ -]|(?<!\d )1\/2 )(hour|hr|day|year)\b/, (_, unit: string) =>
      unit === 'year' ? '6 months' : unit === 'day' ? '12 hours' : '30 minutes',
    )
    .replace(/(\d)(?:[ -]and[ -](?:a|1)[ -]half| 1\/2)/, '$1.5')
    .replace(/\b(an?|\d+) (\w+) and a half/, (_, count: string, unit: string) => `${Number(count) || 1}.5 ${unit}`)
    .replace(/\ban? (\w+) or (\d)\b/, '1-$2 $1')
    .replace(/\b(?:x|for)(?=\d)/, 'for ');
}

export function readShorthand(words: string): Measured | undefined {
  const match = SHORTHAND.exec(words);
  if (!match) return undefined;
  const [before, after] = [words.slice(0, match.index), words.slice(match.index + match[0].length)];
  const amount: Amount = [[match[2] ? Number(match[2]) : undefined, SHORTHAND_UNITS[match[3]]]];
  return /\d/.test(before + after) ? undefined : { amount, isCounted: true, before, after };
}

/** Undefined where the words hold a number that is no part of the length. */
export function readAmount(written: string): Measured | undefined {
  const words = withFractions(written);
  const parts: Amount[number][] = [];
  let [start, end, isCounted] = [0, 0, false];
  for (const { 0: whole, 1: vague, 2: number, 3: one, 4: couple, 5: unit, index } of words.matchAll(PART)) {
    if (unit.length === 1 && !/\d/.test(whole)) continue;
    const isBare = whole.trim() === unit;
    const count = number ? Number(number) : couple ? 2 : one || !unit.endsWith('s') ? 1 : undefined;
    const part = amountIn(unit, vague ? undefined : count);
    if (parts.length === 0) [start, isCounted] = [index, !isBare || count === undefined];
    else if (!/^,? ?(?:and ?)?$/.test(words.slice(end, index)) || !isFiner(part[1], parts[parts.length - 1][1])) break;
    parts.push(part);
    end = index + whole.length;
  }
  const [before, after] = [words.slice(0, start), words.slice(end)];
  const hasOtherNumber = /\d/.test(before.replace(/\b1(?:st|th)\b/, '')) || /^\W*(?:to|or|and)?\W*\d/.test(after);
  return parts.length === 0 || hasOtherNumber ? undefined : { amount: parts, isCounted, before, after };
}
