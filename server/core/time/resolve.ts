// From what a time says, and the dates around it, to its value. What is unknown stays unknown.
import type { DateTime } from 'luxon';
import { dateValue, type WrittenDate } from './calendar';
import { timeOf } from './clock';
import { WEEKEND, type Expression, type Meaning, type MeaningOf, type Sign } from './meaning';
import { isFiner, isValue, lengthOf, NO_VALUE, periodOf, valueAt, type Amount, type Grain, type Period } from './value';

/** `side` is where the time's events lie from the document time. */
export interface Setting {
  readonly anchor?: Period;
  readonly side?: Sign;
  /** The part of the day that the anchor names, such as `NI`. */
  readonly part?: string;
}

/** With no document date, two digits name a year from 1936 to 2035. */
export const USUAL_YEAR = 2025;
/** With nothing else to go by, a date is taken for past unless it comes this soon. */
const DAYS_AHEAD = { day: 75, month: 45, this: 150 };
const STORY_DAYS = 95;
/** A number that may be a day or a year gives no value if, as a year, it would be at most this old. */
const RECENT_YEARS = 5;

function fullYear(short: number, { anchor, side }: Setting): number {
  const year = anchor?.start.year ?? USUAL_YEAR;
  // A year's grace, so that a wrong DocTimeRel is reported and does not move the date by a century.
  const latest = year + (!anchor || !side ? 10 : side < 0 ? 1 : 50);
  return latest - ((latest - short) % 100);
}

/** The years around the anchor's in which the date exists, in order. */
function candidates(date: WrittenDate, anchor: Period): (Period & { year: number })[] {
  return [-2, -1, 0, 1].flatMap((shift) => {
    const year = anchor.start.year + shift;
    const period = periodOf(dateValue({ ...date, year }));
    return period ? [{ ...period, year }] : [];
  });
}

/** Whether a date with no year falls within about three months after this one. */
export function followsSoon(date: WrittenDate, anchor: Period): boolean {
  const limit = anchor.end.plus({ days: STORY_DAYS });
  const isSoon = ({ start, end }: Period): boolean => end > anchor.start && start < limit;
  return anchor.grain !== 'year' && candidates(date, anchor).some(isSoon);
}

function yearOf({ date, way, years }: MeaningOf<'date'>, { anchor, side }: Setting): number | undefined {
  if (date.year !== undefined) {
    const year = date.year < 100 ? fullYear(date.year, { anchor, side }) : date.year;
    // Until its December comes, a year's winter is the one that it began with.
    return year - Number(date.part === 'WI' && side !== 1 && year === anchor?.start.year && anchor.start.month < 12);
  }
  if (!anchor) return undefined;
  if (years !== undefined || anchor.grain === 'year') return anchor.start.year + (years ?? way ?? 0);
  const all = candidates(date, anchor);
  if (way)
    return (way < 0 ? all.findLast(({ end }) => end <= anchor.start) : all.find(({ start }) => start >= anchor.end))
      ?.year;
  if (side === 1) return all.find(({ end }) => end > anchor.start)?.year;
  const limit = anchor.end.plus({
    days: side === -1 ? 0 : DAYS_AHEAD[way === 0 ? 'this' : date.day ? 'day' : 'month'],
  });
  return all.findLast(({ start }) => start < limit)?.year;
}

function weekdayValue({ day, way, weeks, plus }: MeaningOf<'weekday'>, { anchor, side }: Setting): string | undefined {
  if (!anchor || isFiner('day', anchor.grain)) return undefined;
  const today = anchor.start.startOf('day');
  const inThisWeek = today.startOf('week').plus({ days: Math.floor(day) - 1 });
  const gap = day === WEEKEND && today.weekday >= 6 ? 0 : Math.sign(+inThisWeek - +today);
  const heading = way ?? (side === 1 ? 1 : -1);
  const isThere = gap === heading || (gap === 0 && !way && side !== 1);
  const found: DateTime = inThisWeek.plus({ weeks: weeks ?? (isThere ? 0 : heading) });
  const moved = plus ? lengthOf(plus) : 0;
  if (moved === undefined) return undefined;
  return day === WEEKEND ? `${valueAt(found.plus(moved), 'week')}-WE` : valueAt(found.plus(moved), 'day');
}

function offsetValue(amount: Amount, heading: Sign | undefined, anchor?: Period, grain?: Grain): string | undefined {
  const [length, unit] = [lengthOf(amount), amount[amount.length - 1][1]];
  if (!anchor || !length || heading === undefined) return undefined;
  const shift = length.mapUnits((count) => count * heading);
  if (!isFiner(unit, anchor.grain)) return valueAt(anchor.start.plus(shift), grain ?? unit);
  const isWholeDays = anchor.grain === 'day' && length.as('hours') % 24 === 0;
  return isWholeDays ? valueAt(anchor.start.plus(shift), 'day') : undefined;
}

function mayBeRecentYear({ orYear }: MeaningOf<'date'>, { anchor }: Setting): boolean {
  return orYear !== undefined && anchor !== undefined && (anchor.start.year - orYear) % 100 <= RECENT_YEARS;
}

function dayValue(meaning: Meaning, setting: Setting): string | undefined {
  switch (meaning.kind) {
    case 'fixed':
      return meaning.value;
    case 'date': {
      if (mayBeRecentYear(meaning, setting)) return undefined;
      const value = dateValue({ ...meaning.date, year: yearOf(meaning, setting) });
      const period = meaning.grain && periodOf(value);
      // An ISO week starts on Monday, and the week of a Sunday is the one that follows it.
      return meaning.grain ? period && valueAt(period.start.plus({ days: 1 }), 'week') : value;
    }
    case 'weekday':
      return weekdayValue(meaning, setting);
    case 'offset':
      return offsetValue(meaning.amount, meaning.way ?? (setting.side || undefined), setting.anchor, meaning.grain);
    case 'ahead':
      return offsetValue(meaning.amount, setting.side === -1 ? undefined : 1, setting.anchor);
    default:
      return setting.anchor && !isFiner('day', setting.anchor.grain) ? valueAt(setting.anchor.start, 'day') : NO_VALUE;
  }
}

function atClock(day: string, { time, isNextDay }: ReturnType<typeof timeOf>): string | undefined {
  if (!time || !/^[\dX]{4}-[\dX-]{5}$/.test(day)) return day;
  const next = isNextDay && day !== NO_VALUE ? periodOf(day)?.end.toISODate() : day;
  return `${next ?? NO_VALUE}T${time}`;
}

export function resolve(expression: Expression, setting: Setting): string | undefined {
  const day = dayValue(expression, setting);
  const value = day && expression.clock ? atClock(day, timeOf(expression.clock, setting.part)) : day;
  return value && value !== NO_VALUE && isValue(value) ? value : undefined;
}
