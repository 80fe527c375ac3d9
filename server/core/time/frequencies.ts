// The period of a SET: the time from one occurrence to the next. "Twice a day" is 12 hours.
import { amountIn, NUMBER, RANGE, readAmount, UNIT } from './amounts';
import { durationValue, type Amount, type Unit } from './value';

/** Prescribers' Latin and the adverbs, as the words that they stand for. */
const SPELLED_OUT: readonly (readonly [RegExp, string])[] = [
  [/\b(?:bid|bd|bds)\b/, '2 times a day'],
  [/\b(?:tid|tds)\b/, '3 times a day'],
  [/\b(?:qid|qds)\b/, '4 times a day'],
  [/\b(?:qod|(?:on )?alternate days)\b/, 'every 2 days'],
  [/\b(?:qd|od|qhs|hs|qam|qpm|nocte|mane|daily|nightly|everyday)\b/, 'a day'],
  [/\bq(?=[ \d]|day|week|month) ?/, 'every '],
  [new RegExp(`(${RANGE}|${NUMBER})[ -]?(hour|hr|week|month|year)ly`), 'every $1 $2'],
  [/\bfortnightly\b/, 'every 2 weeks'],
  [/\b(?:semi-?|bi-?)annual(?:ly)?\b/, 'every 6 months'],
  [/\bannual(?:ly)?\b/, 'a year'],
  [/(?<![\w-])(hour|week|month|quarter|year)ly\b/, 'a $1'],
  [/\b(?:every (?:other|alternate)|alternate)\b/, 'every 2'],
  [/\bevery (\d+)(?:st|nd|rd|th)\b/, 'every $1'],
  [/\b(?:morning|afternoon|evening|bedtime|night-?time)s?\b|\bnights$/, 'day'],
  [/\b(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|\bweekends?\b/, 'week'],
];

const SMALLER: Partial<Record<Unit, readonly [count: number, unit: Unit]>> = {
  year: [12, 'month'],
  day: [24, 'hour'],
  hour: [60, 'minute'],
};

const EVIDENT =
  /\b(?:every|each(?! of)|per|daily|nightly|(?:hour|week|month|year)ly|annually|bid|tid|qid|qds|tds|qhs|qod|q\d+ ?h)\b|\b(?:once|twice|times) an? /;
const TIMES = new RegExp(`(?<!${NUMBER} ?(?:-|to|or) ?)\\b(?:(\\d+) ?(?:times?|x)|x ?(\\d+))\\b`);
const EVERY = new RegExp(`\\b(?:every|each) (.*?(?<![a-z])${UNIT})`);
const PER = new RegExp(`(?<![a-z])(${UNIT})`);

/** Whether the words are a frequency, whatever class they were given. */
export function isFrequency(words: string): boolean {
  return EVIDENT.test(words);
}

/** Where the count does not divide the unit evenly, the period is the unit. */
function divided([count, unit]: Amount[number], times: number): Amount[number] {
  const smaller = SMALLER[unit];
  if (count === undefined || !smaller || times < 2 || (count * smaller[0]) % times !== 0) return [count, unit];
  return [(count * smaller[0]) / times, smaller[1]];
}

export function readFrequency(written: string): string | undefined {
  const plain = written
    .replace(/(?<=\b[a-z])\./g, '')
    .replace(/\btwice\b-?/, '2 times ')
    .replace(/\bthrice\b-?/, '3 times ');
  const words = SPELLED_OUT.reduce((all, [pattern, meaning]) => all.replace(pattern, meaning), plain);
  const every = EVERY.exec(words);
  const unit = PER.exec(words)?.[1];
  const [period] = (every && readAmount(every[1])?.amount) ?? (unit && unit.length > 1 ? [amountIn(unit, 1)] : []);
  // In "8 hours a day" and "3 days in 4 weeks", the first unit is not the period.
  if (!period || (words.match(new RegExp(PER, 'g')) ?? []).filter((each) => each.length > 1).length > 1)
    return undefined;
  if (!every && new RegExp(`${NUMBER}[ -]?${UNIT}`).test(words)) return undefined;
  // What happens three times a night is not spread over the day.
  const times = /night\b/.test(plain) ? undefined : TIMES.exec(words);
  return durationValue([divided(period, Number(times?.[1] ?? times?.[2] ?? 1))]);
}
