// Dates as they are written. Chrono's grammar reads those with the name of a month. All take plain words.
import * as chrono from 'chrono-node/en';
import { moment } from './value';

/** `doubtful` is that of a project that has not said, in a note with a date that cannot be month first. */
export type DateOrder = 'month-first' | 'day-first' | 'doubtful';

export const ORDERS = ['month-first', 'day-first'] as const;

export interface WrittenDate {
  /** Under 100 if it was written with two digits. */
  readonly year?: number;
  readonly month?: number;
  readonly day?: number;
  /** In place of a month: a season, quarter or week, as TimeML spells it. */
  readonly part?: string;
}

const MONTHS =
  'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?';
export const MONTH = `(?<![a-z])(?:${MONTHS})(?![a-z])`;
const HAS_MONTH = new RegExp(MONTH);
const YEAR = String.raw`(?:1[89]|2[0-2])\d\d`;
const SEASONS = new Map(Object.entries({ spring: 'SP', summer: 'SU', fall: 'FA', autumn: 'FA', winter: 'WI' }));
export const two = (number: number | string): string => String(number).padStart(2, '0');

export function dateValue({ year, month, day, part }: WrittenDate): string {
  return [year ?? 'XXXX', part ?? (month && two(month)), day && two(day)].filter(Boolean).join('-');
}

function real(date: WrittenDate): WrittenDate | undefined {
  const { year = 2020, month = 1, day = 1 } = date;
  return moment(`${year < 100 ? 2000 + year : year}-${two(month)}-${two(day)}`).isValid ? date : undefined;
}

function inOrder(first: number, second: number, year: number | undefined, order: DateOrder): WrittenDate | undefined {
  const monthFirst = real({ year, month: first, day: second });
  const dayFirst = real({ year, month: second, day: first });
  if (order !== 'doubtful') return order === 'day-first' ? dayFirst : monthFirst;
  return monthFirst && dayFirst && first !== second ? undefined : (monthFirst ?? dayFirst);
}

const alone = (pattern: string): RegExp => new RegExp(String.raw`^\D*(?:${pattern})\D*$`);
const YEAR_FIRST = alone(String.raw`(${YEAR})(?:([/.-])(\d\d?)(?:\2(\d\d?))?|(\d\d)(\d\d))?`);
const THREE_PARTS = alone(String.raw`(\d\d?)([/.-])(\d\d?)\2(${YEAR}|\d\d)`);
const TWO_PARTS = alone(String.raw`(\d\d?)([/.-])(${YEAR}|\d\d?)`);
const numberOf = (digits: string | undefined): number | undefined => (digits ? Number(digits) : undefined);

export function hasThreeNumbers(words: string): boolean {
  return /\d([/.-])\d\d?\1\d/.test(words);
}

function readNumbers(words: string, order: DateOrder): WrittenDate | undefined {
  let match = YEAR_FIRST.exec(words);
  if (match) {
    const [year, month, day] = [match[1], match[3] ?? match[5], match[4] ?? match[6]].map(numberOf);
    // 2010-11 may be two years, and 2010/11 is.
    return match[2] === '/' && !day && month === (Number(year) + 1) % 100 ? undefined : real({ year, month, day });
  }
  if ((match = THREE_PARTS.exec(words))) return inOrder(Number(match[1]), Number(match[3]), Number(match[4]), order);
  if (!(match = TWO_PARTS.exec(words))) return undefined;
  const [first, second] = [Number(match[1]), Number(match[3])];
  if (second > 31 || match[3] === '00') return real({ month: first, year: second });
  return match[2] === '.' && order !== 'day-first' ? undefined : inOrder(first, second, undefined, order);
}

/** In "the first week of May", the number is no day. */
const PART_OF_MONTH = /\b[1-5](?:st|nd|rd|th) (?:week(?:end)?|half|part|[a-z]+day)\b/;

/** Chrono picks a century and counts from the real today, so it is given no year, and a leap year to count from. */
function readNamedMonth(written: string): WrittenDate | undefined {
  const words = written
    .replace(PART_OF_MONTH, '')
    .replace(/(?<=\d)(?!st|nd|rd|th)(?=[a-z])|(?<=[a-z])(?=\d)/g, ' ')
    .replace(/\bthe\b|[,./-]/g, ' ');
  const numbers = [...words.matchAll(/'?\d+(?:st|nd|rd|th)?/g)].map(([digits]) => digits);
  const isYear = (digits: string): boolean => /^'\d\d$|^\d{4}$|^(?:00|3[2-9]|[4-9]\d)$/.test(digits);
  const year = numbers.find(isYear) ?? (numbers.length === 2 && /^\d\d$/.test(numbers[1]) ? numbers[1] : undefined);
  const days = year === undefined ? numbers : numbers.toSpliced(numbers.lastIndexOf(year), 1);
  const isRange = /\d(?:st|nd|rd|th)? ?(?:-|to|and|or|through) ?\d/.test(written.replace(new RegExp(`^${YEAR}-`), ''));
  const months = words.match(new RegExp(MONTH, 'g')) ?? [];
  if (days.length > 1 || months.length > 1 || isRange) return undefined;
  const day = days.length > 0 ? Number.parseInt(days[0], 10) : undefined;
  const start = chrono.strict.parse(`${months[0]} ${day ?? 1}, 2020`).at(0)?.start;
  if (!start || start.get('day') !== (day ?? 1)) return undefined;
  return real({ year: numberOf(year?.replace("'", '')), month: start.get('month') ?? undefined, day });
}

function readPartOfYear(words: string): WrittenDate | undefined {
  const year = numberOf(new RegExp(`\\b${YEAR}\\b|(?<=')\\d\\d\\b`).exec(words)?.[0]);
  const season = SEASONS.get(/\b(?:spring|summer|fall|autumn|winter)\b/.exec(words)?.[0] ?? '');
  const quarter = /\bq([1-4])\b|\b([1-4])(?:st|nd|rd|th) quarter\b/.exec(
    words.replace(/\b(?:last|final) quarter of/, 'q4'),
  );
  const half = /\bh([12])\b|\b([12])(?:st|nd|th) half\b/.exec(words);
  const week = /(?:-w|\bweek )(\d\d?)\b/.exec(words);
  if (season) return { year, part: season };
  if (year && quarter) return { year, part: `Q${quarter[1] ?? quarter[2]}` };
  if (year && half) return { year, part: `H${half[1] ?? half[2]}` };
  if (year && week) return { year, part: `W${two(week[1])}` };
  return /^\D*'\d\d\D*$/.test(words) ? { year } : undefined;
}

export function readDate(words: string, order: DateOrder): WrittenDate | undefined {
  if (HAS_MONTH.test(words)) return readNamedMonth(words);
  return readPartOfYear(words) ?? readNumbers(words, order);
}
