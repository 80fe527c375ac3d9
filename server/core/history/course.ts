// One course: its bounds, its conflicts, and the few claims that show them.
import { DAY } from '../time/value';
import type { Claim } from './claims';
import { bestFirst, claimsOf, datesOfOneDay, hasHappened, writtenOn, type Dated, type Run } from './run';
import type { Concept } from './terms';

/** A start or an end. `min` and `max` are days, and infinite where there is no bound. */
export interface Bound {
  readonly value?: string;
  readonly min: number;
  readonly max: number;
}

/** What a sentence shows of its course. A `rival` contradicts another. */
export type Role =
  'start' | 'end' | 'date' | 'not yet' | 'begun' | 'going on' | 'over' | 'last named' | 'status' | 'rival';

export interface Evidence {
  readonly role: Role;
  readonly claim: Claim;
  /** With the other claims of the same date. */
  readonly same: Dated;
}

export interface Course {
  readonly concept: Concept;
  readonly status: 'happened' | 'planned' | 'not done';
  readonly start: Bound;
  readonly end: Bound;
  readonly isOngoing: boolean;
  readonly isConfirmed: boolean;
  readonly conflicts: readonly string[];
  /** The few claims from which all of the above follows. The first shows it best. */
  readonly evidence: readonly Evidence[];
  readonly claims: readonly Claim[];
}

type Reading = Omit<Course, 'isConfirmed'>;

/** Whoever confirms these has confirmed the course. Other evidence only narrows its bounds. */
const DECISIVE: readonly Role[] = ['start', 'end', 'date', 'rival', 'status'];

export const isoDay = (day: number): string =>
  Number.isFinite(day) ? new Date(day * DAY).toISOString().split('T')[0] : '';

/** The best of the claims that give the greatest number. */
function furthest(claims: readonly Claim[], of: (claim: Claim) => number): Claim | undefined {
  const usable = claims.filter((claim) => Number.isFinite(of(claim)));
  return usable.sort((a, b) => of(b) - of(a) || bestFirst(a, b)).at(0);
}

/** A vague start is no later than the end, and a vague end no earlier than the start. */
function narrowed(start: Bound, end: Bound): Bound[] {
  if (end.max < start.min) return [start, end];
  return [
    { ...start, max: Math.min(start.max, end.max) },
    { ...end, min: Math.max(end.min, start.min) },
  ];
}

class CourseReader {
  private readonly evidence: Evidence[] = [];
  private readonly conflicts: string[] = [];
  private readonly claims: Claim[];
  private readonly happened: Claim[];

  /** It lies within `limits`, which the runs before and after it set. */
  constructor(
    private readonly run: Run,
    private readonly limits: Bound,
  ) {
    this.claims = claimsOf(run);
    this.happened = this.claims.filter(hasHappened);
  }

  read(): Reading {
    const { run, claims, happened } = this;
    const { concept } = claims[0];
    const day = this.stated(datesOfOneDay(run), 'date');
    const began = day ?? this.start();
    const { isOngoing, ...ended } = day ? { ...day, isOngoing: false } : this.end(began);
    const [start, end] = narrowed(began, ended);
    if (this.evidence.length === 0) this.cite('status', happened.toSorted(bestFirst)[0]);
    if (end.max < start.min) this.conflicts.push('it ends before it starts');
    const denial = claims.find((claim) => claim.kind === 'denial' && this.isDeniedBy(claim, start));
    if (denial) this.contradicts('a note says that it was not done', [denial]);
    const conflicts = [...new Set([...this.conflicts, ...this.evidence.flatMap(({ claim }) => claim.conflicts)])];
    return { concept, status: 'happened', start, end, isOngoing, conflicts, evidence: this.evidence, claims };
  }

  /** "Never had it" denies a course that had begun. After an end it may mean "no more", and beside the course, one dose. */
  private isDeniedBy(denial: Claim, start: Bound): boolean {
    const { value, confirmed, from, to, path, isCopied, begins, concept } = denial;
    if (value || to < start.max) return false;
    if (confirmed && !this.happened.some((claim) => claim.confirmed)) return true;
    if (from > -Infinity || isCopied || begins === 'again' || concept.kind === 'condition') return false;
    return this.run.ends.length === 0 && !this.happened.some((claim) => claim.path === path);
  }

  private cite(role: Role, claim: Claim | undefined, same?: Dated): Claim | undefined {
    if (claim) this.evidence.push({ role, claim, same: same ?? [claim] });
    return claim;
  }

  private contradicts(words: string, dated: Dated): void {
    this.conflicts.push(words);
    this.cite('rival', dated[0], dated);
  }

  /** Of rival dates, one that people confirmed outranks the others. Otherwise none is chosen, and the bounds hold all. */
  private stated(dates: readonly Dated[], role: 'start' | 'end' | 'date'): Bound | undefined {
    const rivals = dates
      .filter(([{ value }]) => value)
      .sort((a, b) => Number(b[0].confirmed) - Number(a[0].confirmed) || b.length - a.length);
    if (rivals.length === 0) return undefined;
    this.cite(role, rivals[0][0], rivals[0]);
    for (const rival of rivals.slice(1))
      this.contradicts(`its ${role} is ${rivals[0][0].value} or ${rival[0].value}`, rival);
    const lastDay = ({ from, to, written = to }: Claim): number => (written < from ? to : Math.min(to, written));
    const left = rivals.map(([claim]) => claim).filter(({ confirmed }) => confirmed === rivals[0][0].confirmed);
    const [min, max] = [Math.min(...left.map(({ from }) => from)), Math.max(...left.map(lastDay))];
    return { value: left.length === 1 ? left[0].value : undefined, min, max };
  }

  private start(): Bound {
    const { run, claims, happened } = this;
    const stated = this.stated(run.starts, 'start');
    if (stated) {
      const early = run.during.find(([{ to }]) => to < stated.min);
      if (early) this.contradicts(`it went on by ${isoDay(early[0].to)}, before its start`, early);
      return stated;
    }
    // After an earlier course, only what is placed in this one says that this one had begun.
    const placed = happened.filter((claim) => claim.value ?? !run.others.includes(claim));
    const own = this.limits.min > -Infinity && placed.length > 0 ? placed : happened;
    const restart = this.cite('start', run.starts.at(0)?.[0]);
    const first = furthest(own, ({ to }) => -to);
    if (first !== restart) this.cite('begun', first);
    const known = own.reduce((day, { written = -Infinity, to }) => Math.min(day, written, to + 1), Infinity);
    const plans = claims.filter(
      ({ kind, written = Infinity, isCopied }) => kind === 'plan' && !isCopied && written < known,
    );
    const plan = this.cite('not yet', furthest(plans, writtenOn));
    return { min: Math.max(this.limits.min, plan?.written ?? -Infinity), max: first?.to ?? Infinity };
  }

  private end(start: Bound): Bound & Pick<Course, 'isOngoing'> {
    const { run, claims, happened } = this;
    const stated = this.stated(run.ends, 'end');
    const stop = stated ? undefined : this.cite('end', run.ends.at(0)?.[0]);
    const over = stated?.max ?? stop?.to ?? Infinity;
    const late = run.during.findLast(([{ from }]) => from > over);
    if (late) this.contradicts(`it went on at ${isoDay(late[0].from)}, after its end`, late);
    if (stated) return { ...stated, isOngoing: false };

    const lasting = happened.filter(({ isCopied, value, from }) => (value ?? !isCopied) && from < over);
    const latest = furthest(lasting, ({ from }) => from);
    const min = Math.max(start.min, latest?.from ?? -Infinity);
    if (latest && latest.from > start.min) this.cite('going on', latest);
    if (stop || this.limits.max < Infinity) return { min, max: Math.min(over, this.limits.max), isOngoing: false };

    const lastDay = claims.reduce((last, claim) => Math.max(last, writtenOn(claim)), -Infinity);
    const goesOn = ({ kind, value, to, written = Infinity, isCopied }: Claim): boolean =>
      kind === 'active' ||
      (kind === 'plan' ? !isCopied && written >= start.max : kind !== 'denial' && value !== undefined && to >= written);
    const signs = claims.filter(goesOn);
    const now = signs.filter((claim) => writtenOn(claim) === lastDay).sort(bestFirst);
    // A note that names it only in the past, with no later sign of it, was written after its end. "History of diabetes" is not.
    const lastSign = Math.max(min, ...signs.map(writtenOn));
    const pasts = happened.filter(
      (claim) => claim.kind === 'past' && claim.concept.kind !== 'condition' && claim.to > lastSign,
    );
    const past =
      now.length > 0
        ? undefined
        : this.cite(
            'over',
            furthest(pasts, ({ to }) => -to),
          );
    if (!past) this.cite('last named', now.at(0) ?? furthest(claims, writtenOn));
    return { min, max: past?.to ?? Infinity, isOngoing: now.length > 0 };
  }
}

function confirmedPart({ starts, ends, during, others }: Run): Run {
  const kept = (claims: Dated): Claim[] => claims.filter(({ confirmed }) => confirmed);
  const keptOf = (dates: readonly Dated[]): Dated[] => dates.map(kept).filter(({ length }) => length > 0);
  return { starts: keptOf(starts), ends: keptOf(ends), during: keptOf(during), others: kept(others) };
}

/** Whether all that the notes say goes against what was confirmed: a bound, or that it goes on. */
function overturns(all: Reading, vouched: Reading): boolean {
  const isOver = all.evidence.some(({ role, claim }) => role === 'over' || claim.kind === 'denial');
  return (
    all.end.min > vouched.end.max ||
    all.start.max < vouched.start.min ||
    (vouched.isOngoing && !all.isOngoing && isOver)
  );
}

/** A confirmed course has only the bounds that were confirmed, so a new note that agrees with it changes nothing. */
export function courseOf(run: Run, limits: Bound): Course {
  const all = new CourseReader(run, limits).read();
  const isVouchedFor =
    all.claims.some((claim) => claim.confirmed && hasHappened(claim)) &&
    all.evidence.every(({ role, claim }) => claim.confirmed || !DECISIVE.includes(role));
  const vouched = isVouchedFor && new CourseReader(confirmedPart(run), limits).read();
  return vouched && !overturns(all, vouched)
    ? { ...vouched, isConfirmed: true, claims: all.claims }
    : { ...all, isConfirmed: false };
}
