// A run is the claims that become one course.
import type { Claim, ClaimKind } from './claims';

/** Claims that give one date, the one to go by first. */
export type Dated = readonly Claim[];

export interface Run {
  readonly starts: Dated[];
  readonly ends: Dated[];
  /** Its doses, and the notes at which it went on. */
  readonly during: Dated[];
  /** All else that tells of it. */
  readonly others: Claim[];
}

/** In days. */
export const GAPS = {
  /** "Three weeks ago" may miss the day by this much. */
  rounding: 7,
  /** A dose within this long of an end more likely contradicts it than begins a course that no note starts. */
  afterEnd: 60,
  /** Two dates this far apart are of two courses, and no longer two opinions of one. */
  drug: 180,
  procedure: 30,
  /** Doses this far apart, with nothing in between. */
  silence: 365,
};

export const isOf =
  (...kinds: ClaimKind[]) =>
  ({ kind }: Claim): boolean =>
    kinds.includes(kind);
export const hasHappened = isOf('start', 'end', 'dose', 'active', 'past', 'begun');
export const writtenOn = ({ written = -Infinity }: Claim): number => written;
export const claimsOf = ({ starts, ends, during, others }: Run): Claim[] => [
  ...[...starts, ...ends, ...during].flat(),
  ...others,
];

export function gapBetween(a: Pick<Claim, 'from' | 'to'>, b: Pick<Claim, 'from' | 'to'>): number {
  return Math.max(a.from - b.to, b.from - a.to, 0);
}

/** What people confirmed comes first, then the sharpest, and then where it was first written. */
export function bestFirst(a: Claim, b: Claim): number {
  const width = ({ from, to }: Claim): number => Math.min(to - from, Number.MAX_SAFE_INTEGER);
  return (
    Number(b.confirmed) - Number(a.confirmed) ||
    width(a) - width(b) ||
    Number(a.isCopied) - Number(b.isCopied) ||
    (a.written ?? Infinity) - (b.written ?? Infinity) ||
    0
  );
}

export function sharpest(dated: Dated): Claim {
  return dated.reduce((best, claim) => (claim.to - claim.from < best.to - best.from ? claim : best));
}

const isOfItsDay = ({ from, to, written }: Claim): boolean => from === written && to === written;

/** Whether a procedure was done on both dates: one note has both, or two notes each say "today". */
export function areBothDone(a: Dated, b: Dated): boolean {
  return a.some(({ path }) => b.some((other) => other.path === path)) || (a.some(isOfItsDay) && b.some(isOfItsDay));
}

/** The rival dates of a procedure that has no start, no end and no sessions. */
export function datesOfOneDay({ starts, ends, during }: Run): Dated[] {
  const doses = during.filter(([{ kind, concept }]) => kind === 'dose' && concept.kind === 'procedure');
  const hasSessions = doses.some((dose, i) => i > 0 && areBothDone(doses[i - 1], dose));
  return starts.length + ends.length > 0 || hasSessions ? [] : doses;
}

/** The last day on which the run is known to have been there. */
export function lastDayOf({ starts, ends, during, others }: Run): number {
  const placed = [...starts, ...ends, ...during].map(sharpest);
  return (placed.length > 0 ? placed : others.filter(hasHappened)).reduce(
    (last, { to }) => Math.max(last, to),
    -Infinity,
  );
}

export function newRun(...others: Claim[]): Run {
  return { starts: [], ends: [], during: [], others };
}

/** From its first known day to its last. An undated "stopped" does not say when it ran. */
export function spanOf(run: Run): Pick<Claim, 'from' | 'to'> {
  const days = claimsOf(run).filter(
    (claim) => hasHappened(claim) && (claim.value ?? (claim.kind !== 'end' && !run.others.includes(claim))),
  );
  const from = days.reduce((first, claim) => Math.min(first, claim.from > -Infinity ? claim.from : claim.to), Infinity);
  return from < Infinity ? { from, to: lastDayOf(run) } : { from: -Infinity, to: lastDayOf(run) };
}
