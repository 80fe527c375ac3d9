// Divides what is claimed of one concept into runs, each of which becomes a course. docs/history.md has the rules in words.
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
const GAPS = {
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
export const hasHappened = isOf('start', 'end', 'dose', 'active', 'past');
export const claimsOf = ({ starts, ends, during, others }: Run): Claim[] => [
  ...[...starts, ...ends, ...during].flat(),
  ...others,
];

function gapBetween(a: Pick<Claim, 'from' | 'to'>, b: Pick<Claim, 'from' | 'to'>): number {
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

/** A vague date joins the sharper one within it. */
function byDate(claims: readonly Claim[]): Dated[] {
  const groups: Claim[][] = [];
  for (const claim of claims.toSorted((a, b) => a.to - a.from - (b.to - b.from))) {
    const slack = (other: Claim): number =>
      [claim, other].some(({ value }) => value?.includes('W')) ? GAPS.rounding : 0;
    const group = groups.find(([sharpest]) => gapBetween(sharpest, claim) <= slack(sharpest));
    if (group) group.push(claim);
    else groups.push([claim]);
  }
  return groups.map((group) => group.sort(bestFirst));
}

function sharpest(dated: Dated): Claim {
  return dated.reduce((best, claim) => (claim.to - claim.from < best.to - best.from ? claim : best));
}

/** Whether a start follows an end of the same day, and is not that of a course of one day. */
function resumesAtOnce(start: Claim, dates: readonly Claim[]): boolean {
  const before = (kind: ClaimKind): number => dates.filter((each) => each.kind === kind && each.to < start.from).length;
  const endsThen = dates.some(({ kind, from, to }) => kind === 'end' && from === start.from && to === start.to);
  return endsThen && (start.begins === 'again' || before('start') > before('end'));
}

/** Within one day, a note's undated "stopped" comes before its "resumed", and that before its "is on". */
function inOrder(all: readonly Dated[]): Dated[] {
  const dates = all.map(sharpest).filter(({ value, kind }) => value && kind !== 'dose');
  const place = (claim: Claim): number => {
    const { kind, value, from, to } = claim;
    if (!value) return to + (3 + ['end', 'start', 'active'].indexOf(kind)) / 10;
    if (kind === 'start' && resumesAtOnce(claim, dates)) return to + 0.25;
    return (kind === 'end' ? to : from) + ['start', 'dose', 'end'].indexOf(kind) / 10;
  };
  const places = new Map(all.map((dated) => [dated, place(sharpest(dated))]));
  return all.toSorted((a, b) => Number(places.get(a)) - Number(places.get(b)));
}

const isOfItsDay = ({ from, to, written }: Claim): boolean => from === written && to === written;

function shareANote(a: Dated, b: Dated): boolean {
  return a.some(({ path }) => b.some((other) => other.path === path));
}

/** The last day on which the run is known to have been there. */
export function lastDayOf({ starts, ends, during, others }: Run): number {
  const placed = [...starts, ...ends, ...during].map(sharpest);
  return (placed.length > 0 ? placed : others.filter(hasHappened)).reduce(
    (last, { to }) => Math.max(last, to),
    -Infinity,
  );
}

function beginsAnother(run: Run, dated: Dated, lastDay: number): boolean {
  const claim = sharpest(dated);
  const isProcedure = claim.concept.kind === 'procedure';
  const [start, end] = [run.starts.at(-1), run.ends.findLast(([{ value }]) => value) ?? run.ends.at(-1)];
  const since = claim.kind === 'start' && start?.[0].value ? sharpest(start).from : lastDay;
  const isFar = claim.from - since > (isProcedure ? GAPS.procedure : GAPS.drug);
  const isRestart = dated.some(({ begins }) => begins === 'again');
  if (claim.kind === 'end')
    return end?.[0].value !== undefined && claim.value !== undefined && (isFar || shareANote(dated, end));
  // A restart with no date may be a retelling of the one that began this run.
  if (claim.kind === 'start' && !claim.value) return end !== undefined;
  if (claim.kind === 'start')
    return end !== undefined || isRestart || isFar || (start !== undefined && shareANote(dated, start));
  const isAfterEnd = end !== undefined && claim.from - sharpest(end).to > GAPS.afterEnd;
  // One note's tense is too weak to begin a course, unless a person vouches for it and for the end before it.
  if (claim.kind === 'active') return isAfterEnd && claim.confirmed && end[0].confirmed && !isProcedure;
  if (end) return isAfterEnd;
  const doses = run.during.filter(([{ kind }]) => kind === 'dose');
  // Two notes that each say "today" are not two opinions of one date.
  const isApart = (dose: Dated): boolean =>
    shareANote(dose, dated) || (dose.some(isOfItsDay) && dated.some(isOfItsDay));
  if (isProcedure && !start) return doses.length > 0 && (isFar || doses.some(isApart));
  return isProcedure ? claim.from - lastDay > GAPS.drug : !start && claim.from - lastDay > GAPS.silence;
}

/** A note's undated "stopped" or "resumed" may tell again of an earlier stop, and then says nothing of this run. */
function isRetold(run: Run, claim: Claim, all: readonly Claim[]): boolean {
  if (claim.value) return false;
  // A suggested tense gives way to the day of the end that its own note states.
  if (claim.kind === 'active')
    return (
      !claim.confirmed && run.ends.flat().some(({ value, path, to }) => value && path === claim.path && to < claim.to)
    );
  if (claim.kind === 'start') return run.ends.length === 0;
  const ofNote = all.filter(({ path, isCopied }) => path === claim.path && !isCopied);
  const resumes = ofNote.some(({ kind, value }) => kind === 'start' && !value);
  const wasResumed = run.starts.flat().some(({ begins }) => begins === 'again');
  return run.ends.length > 0 || (resumes ? wasResumed : ofNote.some(isOf('active')));
}

function newRun(...others: Claim[]): Run {
  return { starts: [], ends: [], during: [], others };
}

/** From the claims that can be put in order. The rest are returned. */
function frame(claims: readonly Claim[]): { runs: Run[]; rest: Claim[] } {
  const isPlaced = ({ kind, value, from, to, isCopied, concept }: Claim): boolean =>
    value
      ? kind !== 'dose' || concept.kind === 'procedure' || to - from < GAPS.procedure + 1
      : kind !== 'past' && !isCopied && to < Infinity;
  const placed = claims.filter((claim) => hasHappened(claim) && isPlaced(claim));
  const dated = (['start', 'end', 'dose'] as const).flatMap((kind) =>
    byDate(placed.filter((claim) => claim.kind === kind && claim.value)),
  );
  const runs: Run[] = [];
  let lastDay = -Infinity;
  for (const each of inOrder([...dated, ...placed.filter(({ value }) => !value).map((claim) => [claim])])) {
    const [claim] = each;
    let run = runs.at(-1);
    if (run && isRetold(run, claim, claims)) {
      run.others.push(claim);
      continue;
    }
    if (!run || beginsAnother(run, each, lastDay)) runs.push((run = newRun()));
    (claim.kind === 'start' ? run.starts : claim.kind === 'end' ? run.ends : run.during).push(each);
    lastDay = sharpest(each).from > -Infinity ? sharpest(each).from : claim.to;
  }
  const used = new Set(placed);
  return { runs, rest: claims.filter((claim) => !used.has(claim)) };
}

/** From its first known day to its last. */
export function spanOf(run: Run): Pick<Claim, 'from' | 'to'> {
  const days = claimsOf(run).filter((claim) => hasHappened(claim) && (claim.value || !run.others.includes(claim)));
  const from = days.reduce((first, claim) => Math.min(first, claim.from > -Infinity ? claim.from : claim.to), Infinity);
  return from < Infinity ? { from, to: lastDayOf(run) } : { from: -Infinity, to: lastDayOf(run) };
}

/** Whether a plan that came after all that is known of a run only carries it on. */
function carriesOn(run: Run, { begins, written = Infinity, concept, isCopied }: Claim): boolean {
  const isOver = run.ends.length > 0 || (concept.kind === 'procedure' && run.starts.length === 0);
  return isCopied === true || (!isOver && (!begins || written - lastDayOf(run) <= GAPS.afterEnd));
}

/** What is planned anew well after a run is over, and later told as past, has happened a second time. */
function repeatOf(last: Run | undefined, claims: readonly Claim[]): Claim[] {
  if (!last) return [];
  const over = lastDayOf(last) + GAPS.procedure;
  const plans = claims.filter(
    (claim) => claim.kind === 'plan' && Number(claim.written) > over && !carriesOn(last, claim),
  );
  const planned = Math.min(...plans.map(({ written }) => Number(written)));
  return claims.filter(({ kind, isCopied, written }) => kind === 'past' && !isCopied && Number(written) > planned);
}

/** The runs that happened, in order, and the plans and denials of one that has not. */
export function runsOf(claims: readonly Claim[]): { runs: Run[]; unfulfilled: Claim[] } {
  const { runs, rest } = frame(claims);
  const spans = new Map(runs.map((run) => [run, spanOf(run)]));
  const spanned = (run: Run): Pick<Claim, 'from' | 'to'> => spans.get(run) ?? spanOf(run);
  for (const claim of rest.filter(({ kind, value }) => kind === 'dose' && value).sort(bestFirst)) {
    const [nearest] = runs.toSorted((a, b) => gapBetween(spanned(a), claim) - gapBetween(spanned(b), claim));
    if (nearest && gapBetween(spanned(nearest), claim) <= GAPS.drug) nearest.others.push(claim);
    else runs.push(newRun(claim));
  }
  runs.sort((a, b) => spanned(a).from - spanned(b).from);
  const runAt = ({ written = Infinity }: Claim): Run => runs.findLast((run) => spanned(run).from <= written) ?? runs[0];
  const undated = rest.filter((each) => hasHappened(each) && !each.value);
  const repeated = repeatOf(runs.at(-1), rest);
  for (const claim of undated.filter((each) => !repeated.includes(each))) {
    if (runs.length === 0) runs.push(newRun(claim));
    else (runs.length === 1 ? runs[0] : runAt(claim)).others.push(claim);
  }
  if (repeated.length > 0) runs.push(newRun(...repeated));

  const lastDays = runs.map(lastDayOf);
  const unfulfilled: Claim[] = [];
  for (const plan of rest.filter(isOf('plan'))) {
    const last = runs.at(-1);
    const run =
      runs.find((_, i) => lastDays[i] >= (plan.written ?? -Infinity)) ?? (last && carriesOn(last, plan) && last);
    (run ? run.others : unfulfilled).push(plan);
  }
  const plannedAt = unfulfilled.reduce((first, { written = -Infinity }) => Math.min(first, written), Infinity);
  for (const denial of rest.filter(isOf('denial')))
    (runs.length === 0 || (denial.written ?? -Infinity) >= plannedAt ? unfulfilled : runAt(denial).others).push(denial);
  return { runs, unfulfilled };
}
