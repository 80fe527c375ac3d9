// Divides what is claimed of one concept into runs, each of which becomes a course. docs/history.md has the rules in words.
import { groupBy } from '../base/collections';
import type { Claim } from './claims';
import { datedRuns } from './datedRuns';
import {
  bestFirst,
  datesOfOneDay,
  GAPS,
  gapBetween,
  hasHappened,
  isOf,
  lastDayOf,
  newRun,
  spanOf,
  writtenOn,
  type Run,
} from './run';

interface Runs {
  readonly runs: Run[];
  readonly unfulfilled: Claim[];
}

/** Whether a plan that came after all that is known of a run only carries it on. */
function carriesOn(run: Run, { begins, written = Infinity, concept, isCopied }: Claim): boolean {
  const isOver = run.ends.length > 0 || (concept.kind === 'procedure' && run.starts.length === 0);
  return isCopied === true || (!isOver && (!begins || written - lastDayOf(run) <= GAPS.afterEnd));
}

/** What is told as having happened well before the first run's stated start, or as past beside its restart, is of an earlier course. */
function earlierThan(first: Run | undefined, undated: readonly Claim[]): Claim[] {
  const stated = first ? [...first.starts, ...datesOfOneDay(first)].flat().filter(({ value }) => value) : [];
  const begins = Math.min(...stated.map(({ from }) => from));
  const isEarlier = ({ kind, to, path }: Claim): boolean =>
    to < begins - GAPS.procedure ||
    (kind === 'past' && stated.some((start) => start.begins === 'again' && start.path === path));
  return stated.length > 0 ? undated.filter((claim) => !claim.isCopied && isEarlier(claim)) : [];
}

/** The first plan that is made when all that came before is over. */
function freshPlan(claims: readonly Claim[]): Claim | undefined {
  let [done, past, going] = [-Infinity, -Infinity, -Infinity];
  const own = claims.filter(({ isCopied, written }) => !isCopied && written !== undefined);
  for (const note of groupBy(
    own.sort((a, b) => writtenOn(a) - writtenOn(b)),
    ({ path }) => path,
  )) {
    for (const { kind, from, to, written = to, concept } of note) {
      const isProcedure = concept.kind === 'procedure';
      if (kind === 'end' || (isProcedure && kind === 'dose')) done = Math.max(done, Math.min(to, written));
      // An operation that is told again was not done again.
      else if (isProcedure && (kind === 'past' || kind === 'begun')) done = done > going ? done : written;
      else if (kind === 'past') past = written;
      else if (kind === 'active' || kind === 'begun') going = written;
      else if (kind === 'start' || kind === 'dose') going = Math.max(going, from - 1);
    }
    const isFresh = ({ kind, begins, ends, written = NaN }: Claim): boolean =>
      kind === 'plan' &&
      !ends &&
      (begins ? Math.max(done, past) > going : done > going && written - done > GAPS.procedure);
    const plan = note.filter(isFresh).sort(bestFirst).at(0);
    if (plan) return plan;
  }
  return undefined;
}

/** Whether a claim tells of what that plan begins, and not of what came before it. */
function follows(plan: Claim, claim: Claim): boolean {
  const { kind, value, from, ends, isCopied } = claim;
  const [made, written] = [plan, claim].map(writtenOn);
  if (kind === 'plan') return written >= made && !ends;
  if (value && kind !== 'denial') return written > made && (kind === 'end' ? from > made : from >= made);
  if (isCopied) return false;
  if (kind === 'denial') return written >= made;
  // Until the plan's date has come, a past tense still tells of the course before.
  return written > (kind === 'active' ? made : Math.max(made, plan.from));
}

/** The runs that happened, in order, and the plans and denials of one that has not. */
export function runsOf(claims: readonly Claim[]): Runs {
  const plan = freshPlan(claims);
  if (!plan) return runsWithin(claims);
  const isOfPlan = (claim: Claim): boolean => follows(plan, claim);
  const [before, after] = [runsWithin(claims.filter((claim) => !isOfPlan(claim))), runsOf(claims.filter(isOfPlan))];
  before.runs.at(-1)?.others.push(...before.unfulfilled);
  return { runs: [...before.runs, ...after.runs], unfulfilled: after.unfulfilled };
}

function runsWithin(claims: readonly Claim[]): Runs {
  const { runs, rest } = datedRuns(claims);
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
  const earlier = earlierThan(runs.at(0), undated);
  for (const claim of undated.filter((each) => !earlier.includes(each))) {
    if (runs.length === 0) runs.push(newRun(claim));
    else (runs.length === 1 ? runs[0] : runAt(claim)).others.push(claim);
  }
  if (earlier.length > 0) runs.unshift(newRun(...earlier));

  const lastDays = runs.map(lastDayOf);
  const unfulfilled: Claim[] = [];
  for (const plan of rest.filter(isOf('plan'))) {
    const last = runs.at(-1);
    const run =
      runs.find((_, i) => lastDays[i] >= (plan.written ?? -Infinity)) ?? (last && carriesOn(last, plan) && last);
    // A plan to stop is no plan of a course.
    if (run) run.others.push(plan);
    else if (plan.ends) last?.others.push(plan);
    else unfulfilled.push(plan);
  }
  const plannedAt = unfulfilled.reduce((first, { written = -Infinity }) => Math.min(first, written), Infinity);
  for (const denial of rest.filter(isOf('denial')))
    (runs.length === 0 || (denial.written ?? -Infinity) >= plannedAt ? unfulfilled : runAt(denial).others).push(denial);
  return { runs, unfulfilled };
}
