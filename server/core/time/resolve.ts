// From what a time says, and the dates around it, to its value. What is unknown stays unknown.
import type { DateTime } from 'luxon';
import { dateValue, type WrittenDate } from './calendar';
import { WEEKEND, type Expression, type Meaning, type Sign } from './expression';
import { isFiner, isValue, lengthOf, NO_VALUE, periodOf, valueAt, type Amount, type Period } from './value';

/** `side` is where the time's events lie from the document time. */
export interface Setting {
  readonly anchor?: Period;
  readonly side?: Sign;
}

type Of<K extends Meaning['kind']> = Extract<Meaning, { kind: K }>;

/** With no document date, two digits name a year from 1936 to 2035. */
const USUAL_YEAR = 2025;
/** With nothing else to go by, a date is taken for past unless it comes this soon. */
const DAYS_AHEAD = { day: 75, month: 45 };
const STORY_DAYS = 95;

function fullYear(short: number, { anchor, side }: Setting): number {
  const year = anchor?.start.year ?? USUAL_YEAR;
  // A year's grace, so that a wrong DocTimeRel is reported and does not move the date by a century.
  const latest = year + (!anchor || !side ? 10 : side < 0 ? 1 : 50);
  return latest - ((latest - short) % 100);
}

/** The years around the anchor's in which the date exists, in order. */
function candidates(date: WrittenDate, anchor: Period): (Period & { year: number })[] {
  return [-1, 0, 1].flatMap((shift) => {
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

function yearOf({ date, way, years }: Of<'date'>, { anchor, side }: Setting): number | undefined {
  if (date.year !== undefined) return date.year < 100 ? fullYear(date.year, { anchor, side }) : date.year;
  if (!anchor) return undefined;
  if (years !== undefined || anchor.grain === 'year') return anchor.start.year + (years ?? way ?? 0);
  const all = candidates(date, anchor);
  if (way)
    return (way < 0 ? all.findLast(({ end }) => end <= anchor.start) : all.find(({ start }) => start >= anchor.end))
      ?.year;
  if (side === 1) return all.find(({ end }) => end > anchor.start)?.year;
  const limit = anchor.end.plus({ days: side === -1 ? 0 : DAYS_AHEAD[date.day ? 'day' : 'month'] });
  return all.findLast(({ start }) => start < limit)?.year;
}

function weekdayValue({ day, way, weeks }: Of<'weekday'>, { anchor, side }: Setting): string | undefined {
  if (!anchor || isFiner('day', anchor.grain)) return undefined;
  const today = anchor.start.startOf('day');
  const inThisWeek = today.startOf('week').plus({ days: Math.floor(day) - 1 });
  const gap = day === WEEKEND && today.weekday >= 6 ? 0 : Math.sign(+inThisWeek - +today);
  const heading = way ?? (side === 1 ? 1 : -1);
  const isThere = gap === heading || (gap === 0 && !way && side !== 1);
  const found: DateTime = inThisWeek.plus({ weeks: weeks ?? (isThere ? 0 : heading) });
  return day === WEEKEND ? `${valueAt(found, 'week')}-WE` : valueAt(found, 'day');
}

function offsetValue(amount: Amount, heading: Sign | undefined, anchor: Period | undefined): string | undefined {
  const [length, grain] = [lengthOf(amount), amount[amount.length - 1][1]];
  if (!anchor || !length || heading === undefined) return undefined;
  const shift = length.mapUnits((count) => count * heading);
  if (!isFiner(grain, anchor.grain)) return valueAt(anchor.start.plus(shift), grain);
  const isWholeDays = anchor.grain === 'day' && length.as('hours') % 24 === 0;
  return isWholeDays ? valueAt(anchor.start.plus(shift), 'day') : undefined;
}

function dayValue(meaning: Meaning, setting: Setting): string | undefined {
  switch (meaning.kind) {
    case 'fixed':
      return meaning.value;
    case 'date':
      return dateValue({ ...meaning.date, year: yearOf(meaning, setting) });
    case 'weekday':
      return weekdayValue(meaning, setting);
    case 'offset':
      return offsetValue(meaning.amount, meaning.way ?? (setting.side || undefined), setting.anchor);
    case 'ahead':
      return offsetValue(meaning.amount, setting.side === -1 ? undefined : 1, setting.anchor);
    default:
      return setting.anchor && !isFiner('day', setting.anchor.grain) ? valueAt(setting.anchor.start, 'day') : NO_VALUE;
  }
}

export function resolve(expression: Expression, setting: Setting): string | undefined {
  const day = dayValue(expression, setting);
  const value = expression.clock && /^[\dX]{4}-[\dX-]{5}$/.test(day ?? '') ? `${day}T${expression.clock}` : day;
  return value && value !== NO_VALUE && isValue(value) ? value : undefined;
}
