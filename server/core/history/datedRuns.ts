// Puts a concept's dated claims in order, and says where one run ends and the next begins.
import type { Claim, ClaimKind } from './claims';
import {
  areBothDone,
  bestFirst,
  datesOfOneDay,
  GAPS,
  gapBetween,
  hasHappened,
  isOf,
  newRun,
  sharpest,
  type Dated,
  type Run,
} from './run';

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

function isOfOneMention(a: Dated, b: Dated): boolean {
  return a.some(({ path, key }) => b.some((other) => other.path === path && other.key === key));
}

/** Two dates that one note gives to two mentions are not two opinions of one. */
function areToldApart(a: Dated, b: Dated): boolean {
  return a.some(({ path, key }) => b.some((other) => other.path === path && other.key !== key));
}

/** An end that is told after the start, and is all that is known of its run, more likely contradicts it than ends an earlier course. */
function isOutOfTurn({ starts, ends, during }: Run, start: Dated): boolean {
  const isLater = (a: Claim, b: Claim): boolean =>
    a.path === b.path ? a.start >= b.start : Number(a.written) > Number(b.written);
  const toldAfter = ends.flat().every((end) => end.value && start.some((each) => isLater(end, each)));
  return starts.length + during.length === 0 && toldAfter;
}

function beginsAnother(run: Run, dated: Dated, lastDay: number): boolean {
  const claim = sharpest(dated);
  const isProcedure = claim.concept.kind === 'procedure';
  const [start, end] = [run.starts.at(-1), run.ends.findLast(([{ value }]) => value) ?? run.ends.at(-1)];
  const since = claim.kind === 'start' && start?.[0].value ? sharpest(start).from : lastDay;
  const isFar = claim.from - since > (isProcedure ? GAPS.procedure : GAPS.drug);
  const isRestart = dated.some(({ begins }) => begins === 'again') && !(start && !end && isOfOneMention(dated, start));
  if (claim.kind === 'end')
    return end?.[0].value !== undefined && claim.value !== undefined && (isFar || areToldApart(dated, end));
  // A restart with no date may be a retelling of the one that began this run.
  if (claim.kind === 'start' && !claim.value) return end !== undefined;
  if (claim.kind === 'start')
    return isRestart || isFar || (end ? !isOutOfTurn(run, dated) : start !== undefined && areToldApart(dated, start));
  const isAfterEnd = end !== undefined && claim.from - sharpest(end).to > GAPS.afterEnd;
  // One note's tense is too weak to begin a course, unless a person vouches for it and for the end before it.
  if (claim.kind === 'active') return isAfterEnd && claim.confirmed && end[0].confirmed && !isProcedure;
  if (end) return isAfterEnd;
  const doses = run.during.filter(([{ kind }]) => kind === 'dose');
  if (isProcedure && !start) return doses.length > 0 && (isFar || doses.some((dose) => areBothDone(dose, dated)));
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

/** Three or more days of a procedure, each close to the last, are the sessions of one course. */
function withSessionsJoined(runs: readonly Run[]): Run[] {
  const chains: Run[][] = [];
  const dayOf = (run?: Run): number => (run && datesOfOneDay(run).at(0)?.[0].from) ?? NaN;
  for (const [i, run] of runs.entries()) {
    if (i > 0 && dayOf(run) - dayOf(runs[i - 1]) <= GAPS.procedure) chains.at(-1)?.push(run);
    else chains.push([run]);
  }
  return chains.flatMap((chain) =>
    chain.length < 3
      ? chain
      : { ...newRun(...chain.flatMap(({ others }) => others)), during: chain.flatMap(({ during }) => during) },
  );
}

/** From the claims that can be put in order. The rest are returned. */
export function datedRuns(claims: readonly Claim[]): { runs: Run[]; rest: Claim[] } {
  const isOfACourse = (dose: Claim): boolean =>
    dose.concept.kind !== 'procedure' ||
    claims.some((other) => isOf('start', 'end')(other) && other.value && gapBetween(other, dose) === 0);
  // A year does not say where a dose lies among other dates. It may be all that is known of an operation.
  const isPlaced = (claim: Claim): boolean =>
    claim.value
      ? claim.kind !== 'dose' || claim.to - claim.from <= GAPS.procedure || !isOfACourse(claim)
      : !isOf('past', 'begun')(claim) && !claim.isCopied && claim.to < Infinity;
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
  return { runs: withSessionsJoined(runs), rest: claims.filter((claim) => !used.has(claim)) };
}
