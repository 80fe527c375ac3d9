// TimeML's values, such as `2019-03-04`, `2019-W10`, `XXXX-03-08T14:30` and `P3W`, and the stretch of time that each names.
import { DateTime, Duration } from 'luxon';
import { memoize } from '../base/memoize';
import { plural } from '../base/plural';

/** In milliseconds. */
export const DAY = 86_400_000;

/** From coarse to fine. */
export const UNITS = ['year', 'month', 'week', 'day', 'hour', 'minute', 'second'] as const;
export type Unit = (typeof UNITS)[number];

/** What a person gives a time that has no value, so that none is suggested again. */
export const NO_VALUE = 'XXXX-XX-XX';

export interface Period {
  readonly start: DateTime;
  /** The first moment after it. */
  readonly end: DateTime;
  /** The finest unit that can be counted from it. */
  readonly grain: Unit;
}

const REFERENCES = new Map(Object.entries({ PRESENT_REF: 'now', PAST_REF: 'past', FUTURE_REF: 'future' }));
const PARTS_OF_DAY = new Map(
  Object.entries({ MO: 'morning', MI: 'midday', AF: 'afternoon', EV: 'evening', NI: 'night', DT: 'daytime' }),
);
/** The first month and the length. A winter has the year of its December, as in SUTime. */
const PARTS_OF_YEAR = new Map<string, readonly [month: number, months: number, words: string]>([
  ['SP', [3, 4, 'spring']],
  ['SU', [6, 4, 'summer']],
  ['FA', [9, 4, 'autumn']],
  ['WI', [12, 4, 'winter']],
  ...[1, 2, 3, 4].map((n) => [`Q${n}`, [3 * n - 2, 3, `Q${n}`]] as const),
  ...[1, 2].map((n) => [`H${n}`, [6 * n - 5, 6, `H${n}`]] as const),
]);

const COUNT = String.raw`(?:\d{1,6}(?:\.\d{1,3})?|X)`;
const DURATION = new RegExp(
  `^P(?=.)(?:(${COUNT})Y)?(?:(${COUNT})M)?(?:(${COUNT})W)?(?:(${COUNT})D)?(?:T(?=.)(?:(${COUNT})H)?(?:(${COUNT})M)?(?:(${COUNT})S)?)?$`,
);
/** TimeML's quarters, decades and centuries, which ISO 8601 lacks. */
const LONG_DURATION = new RegExp(`^P(${COUNT})(?:(Q)|(DE)|CE?)$`);
const POINT =
  /^(?:\d{3}[\dX]|\d\dXX|XXXX)(?:-(?:SP|SU|FA|WI|Q[1-4X]|H[12X]|W(?:\d\d|XX)(?:-(?:WE|[1-7]))?|(?:\d\d|XX)(?:-(?:\d\d|XX))?))?$/;
const CLOCK = /^(?:MO|MI|AF|EV|NI|DT|24(?::00){0,2}|(?:[01]\d|2[0-3])(?::[0-5]\d){0,2})$/;

/** Notes name no time zone, so no hour is lost or doubled in spring and autumn. */
export function moment(iso: string): DateTime {
  return DateTime.fromISO(iso, { zone: 'utc', locale: 'en' });
}

export function isFiner(unit: Unit, than: Unit): boolean {
  return UNITS.indexOf(unit) > UNITS.indexOf(than);
}

export function isDuration(value: string): boolean {
  return DURATION.test(value) || LONG_DURATION.test(value);
}

function lasting(start: DateTime, grain: Unit, count: number = 1): Period | undefined {
  return start.isValid ? { start, end: start.plus({ [grain]: count }), grain } : undefined;
}

function parsePeriod(value: string | undefined): Period | undefined {
  const [date, clock = ''] = (value ?? '').split('T');
  if (!POINT.test(date) || date.startsWith('X')) return undefined;
  if (date[3] === 'X')
    return lasting(moment(date.slice(0, 4).replaceAll('X', '0')), 'year', date[2] === 'X' ? 100 : 10);
  const known = date.replace(/-[WQH]?X.*/, '');
  const part = PARTS_OF_YEAR.get(known.slice(5));
  if (part) {
    const start = moment(known.slice(0, 4)).set({ month: part[0] });
    return { start, end: start.plus({ months: part[1] }), grain: 'year' };
  }
  if (known.endsWith('-WE')) {
    const weekend = lasting(moment(known.replace('WE', '6')), 'day', 2);
    return weekend && { ...weekend, grain: 'week' };
  }
  const grain = known.length === 10 ? 'day' : known.length === 8 ? 'week' : known.length === 7 ? 'month' : 'year';
  if (grain !== 'day' || !/^\d/.test(clock)) return lasting(moment(known), grain);
  return lasting(moment(`${known}T${clock}`), UNITS[3 + clock.split(':').length]);
}

/** Undefined for a duration, and for a date whose year is unknown. */
export const periodOf: typeof parsePeriod = memoize(parsePeriod);

/** The day in which a value lies. Undefined for anything longer. */
export function dayOf(value: string | undefined): string | undefined {
  const period = periodOf(value);
  return (period && !isFiner('day', period.grain) && period.start.toISODate()) || undefined;
}

export function isValue(value: string): boolean {
  if (REFERENCES.has(value) || isDuration(value)) return true;
  const [date, clock, ...rest] = value.split('T');
  if (!POINT.test(date) || rest.length > 0) return false;
  if (clock !== undefined && !(CLOCK.test(clock) && date.length === 10)) return false;
  // 2020 has both a 29 February and a 53rd week.
  return periodOf(date.replace('XXXX', '2020').replace('-WXX', '-W01').replace('-XX', '-01')) !== undefined;
}

/** The stretches of the calendar that a value can name. */
export type Grain = Unit | 'quarter' | 'decade' | 'century';

export function valueAt(time: DateTime, grain: Grain): string | undefined {
  if (!time.isValid || time.year < 1000 || time.year > 9999) return undefined;
  if (grain === 'quarter') return `${time.year}-Q${time.quarter}`;
  if (grain === 'decade' || grain === 'century')
    return `${time.year}`.slice(0, grain === 'decade' ? 3 : 2).padEnd(4, 'X');
  if (grain === 'week') return time.toISOWeekDate()?.slice(0, 8);
  return time.toISO()?.slice(0, { year: 4, month: 7, day: 10, hour: 16, minute: 16, second: 19 }[grain]);
}

/** A count that is not known is undefined. */
export type Amount = readonly (readonly [count: number | undefined, unit: Unit])[];

export function durationValue(amount: Amount): string {
  const spell = (ofClock: boolean): string =>
    amount
      .filter(([, unit]) => isFiner(unit, 'day') === ofClock)
      .map(([count, unit]) => `${count ?? 'X'}${unit[0].toUpperCase()}`)
      .join('');
  return `P${spell(false)}${spell(true) && `T${spell(true)}`}`;
}

export function amountOf(value: string): Amount {
  const long = LONG_DURATION.exec(value);
  if (long) return [[Number(long[1]) * (long[2] ? 3 : long[3] ? 10 : 100) || undefined, long[2] ? 'month' : 'year']];
  const counts: (string | undefined)[] = DURATION.exec(value)?.slice(1) ?? [];
  return counts.flatMap((count, i) => (count ? [[count === 'X' ? undefined : Number(count), UNITS[i]] as const] : []));
}

/** Undefined if a count is not known. */
export function lengthOf(amount: Amount): Duration | undefined {
  if (amount.length === 0 || amount.some(([count]) => count === undefined)) return undefined;
  const none = Duration.fromObject({}, { locale: 'en' });
  return amount.reduce((length, [count, unit]) => length.plus({ [unit]: count }), none);
}

/** For people who do not read TimeML. A SET's value is its period. */
export function sayValue(value: string, isSet: boolean = false): string {
  if (!isValue(value)) return value;
  if (value === NO_VALUE) return 'no value';
  if (isDuration(value)) {
    const parts = amountOf(value).map(([count, unit]) => (count === undefined ? `some ${unit}s` : plural(count, unit)));
    return isSet
      ? `every ${parts
          .join(' ')
          .replace(/^1 (?=\w+$)/, '')
          .replace(/^some/, 'few')}`
      : parts.join(' ');
  }
  const reference = REFERENCES.get(value);
  if (reference) return reference;
  const [date, clock = ''] = value.split('T');
  const first = date.includes('-W') && periodOf(date)?.start.toISODate();
  const part = PARTS_OF_YEAR.get(date.slice(5));
  let day = date === NO_VALUE ? '' : date.replaceAll('X', '?');
  if (part) day = `${part[2]} ${day.slice(0, 4)}`;
  else if (first) day = /-\d$/.test(date) ? first : `${date.endsWith('WE') ? 'weekend' : 'week'} of ${first}`;
  return `${day} ${PARTS_OF_DAY.get(clock) ?? clock}`.trim();
}
