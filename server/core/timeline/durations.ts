// Where a duration lies, given a date at one of its ends.
import { DateTime, Duration } from 'luxon';
import { DAY, amountOf, lengthOf, periodOf } from '../time/value';

/** Milliseconds, with the end exclusive. */
interface Stretch {
  readonly start: number;
  readonly end: number;
}

function shifted(time: number, length: Duration): number {
  return +DateTime.fromMillis(time, { zone: 'utc' }).plus(length);
}

/** Undefined for a length of nothing, and for one that leaves the calendar. */
function between(start: number, end: number): Stretch | undefined {
  return start < end ? { start, end } : undefined;
}

/** "A week from March" may start on any day of March, so the stretch holds every such week. */
export function countFrom(date: string | undefined, duration: string): Stretch | undefined {
  const [period, length] = [periodOf(date), lengthOf(amountOf(duration))];
  return period && length && between(+period.start, shifted(Math.max(+period.start, +period.end - DAY), length));
}

export function countUpTo(date: string | undefined, duration: string): Stretch | undefined {
  const [period, length] = [periodOf(date), lengthOf(amountOf(duration))];
  return period && length && between(shifted(Math.min(+period.end, +period.start + DAY), length.negate()), +period.end);
}

/** People round a duration to its finest unit. This is its end when it is longer by so many of those units. */
function roughEnd(start: number, duration: string, units: number): number {
  const amount = amountOf(duration);
  const slack = Duration.fromObject({ [amount[amount.length - 1][1]]: units });
  return shifted(start, (lengthOf(amount) as Duration).plus(slack));
}

/** Whether a duration from this start cannot be over by then. */
export function runsPast(begins: Stretch, duration: string, time: number): boolean {
  return roughEnd(begins.start, duration, -0.5) > time;
}

/** Whether it misses the end by more than one of its units. */
export function disagrees(begins: Stretch, ends: Stretch, duration: string): boolean {
  return roughEnd(begins.start, duration, -1) > ends.end || roughEnd(begins.end, duration, 1) < ends.start;
}
