// From what a patient's notes claim to their courses. The editor, the table and OMOP all show this one function's result.
import { groupBy } from '../base/collections';
import type { Claim } from './claims';
import { courseOf, type Bound, type Course } from './course';
import { bestFirst, claimsOf, hasHappened, isOf, spanOf, writtenOn } from './run';
import { runsOf } from './runs';

const UNBOUNDED: Bound = { min: -Infinity, max: Infinity };
/** In days. A regimen's drug may begin or end this far outside what is known of the regimen. */
const WITHIN_REGIMEN = 31;

/** The last word counts, and gives a plan its date. A dose that is denied for one day leaves the plan standing, as does "not begun" before its date. */
function unfulfilledCourse(claims: readonly Claim[]): Course {
  const due = claims.reduce(
    (day, { kind, value, to }) => (kind === 'plan' && value ? Math.max(day, to) : day),
    -Infinity,
  );
  const isEarly = (claim: Claim): boolean =>
    claim.kind === 'denial' && claim.begins !== undefined && claim.from === -Infinity && writtenOn(claim) < due;
  const isOfOneDay = ({ kind, value }: Claim): boolean => kind === 'denial' && value !== undefined;
  const [word] = claims.toSorted(
    (a, b) =>
      Number(a.isCopied) - Number(b.isCopied) ||
      Number(isEarly(a)) - Number(isEarly(b)) ||
      writtenOn(b) - writtenOn(a) ||
      Number(isOfOneDay(a)) - Number(isOfOneDay(b)) ||
      b.start - a.start,
  );
  const [last] = claims.filter(({ path, kind }) => path === word.path && kind === word.kind).sort(bestFirst);
  const since = claims
    .filter((claim) => claim.kind !== last.kind && !isEarly(claim))
    .reduce((day, claim) => Math.max(day, writtenOn(claim)), -Infinity);
  const dateOf = ({ kind, value }: Claim): string | undefined => (kind === 'plan' ? value : undefined);
  const agrees = (each: Claim): boolean => each.kind === last.kind && [undefined, dateOf(each)].includes(dateOf(last));
  const claim = claims.findLast((each) => each.confirmed && agrees(each) && writtenOn(each) >= since) ?? last;
  return {
    ...{ concept: last.concept, end: UNBOUNDED, isOngoing: false, conflicts: [], claims },
    start: { ...UNBOUNDED, value: dateOf(claim) },
    status: last.kind === 'plan' ? 'planned' : 'not done',
    isConfirmed: claim.confirmed,
    evidence: [{ role: 'status', claim, same: [claim] }],
  };
}

function coursesOfConcept(claims: readonly Claim[]): Course[] {
  const { runs, unfulfilled } = runsOf(claims);
  const courses: Course[] = [];
  for (const [i, run] of runs.entries()) {
    const next = runs.at(i + 1);
    const nextBegun = next
      ? Math.min(
          ...claimsOf(next)
            .filter(isOf('start', 'dose', 'active'))
            .map(({ to }) => to),
        )
      : Infinity;
    courses.push(courseOf(run, { min: courses.at(-1)?.end.min ?? -Infinity, max: nextBegun }));
  }
  return unfulfilled.length > 0 ? [...courses, unfulfilledCourse(unfulfilled)] : courses;
}

/** Whether all that is said of a drug lies within the course of a regimen that has it. */
function isPartOf(part: Course, regimen: Course): boolean {
  if (
    !regimen.concept.parts.includes(part.concept.name) ||
    (part.isConfirmed && !regimen.isConfirmed && part.status === 'happened' && part.start.value)
  )
    return false;
  const notes = new Set(regimen.claims.map(({ path }) => path));
  if (part.status !== 'happened')
    return part.claims.every(
      (claim) => notes.has(claim.path) && (claim.isCopied === true || writtenOn(claim) <= regimen.end.max),
    );
  const stoppedEarly = part.end.value && part.end.max < regimen.end.min - WITHIN_REGIMEN;
  const joinedLate = part.start.value && part.start.min > regimen.start.max + WITHIN_REGIMEN;
  if (regimen.status !== 'happened' || stoppedEarly || joinedLate) return false;
  const { from, to } = spanOf({
    starts: [],
    ends: [],
    during: regimen.claims.filter(hasHappened).map((claim) => [claim]),
    others: [],
  });
  const [first, last] = [
    regimen.start.min > -Infinity ? regimen.start.min : from,
    Math.min(regimen.end.max, regimen.isOngoing ? Infinity : to),
  ];
  return part.claims
    .filter((claim) => hasHappened(claim) && (claim.value ?? !claim.isCopied))
    .every((claim) => claim.to >= first - WITHIN_REGIMEN && claim.from <= last + WITHIN_REGIMEN);
}

/** A regimen that is only named as a plan is fulfilled once each of its drugs is given. This is the course of the first. */
function fulfilling({ status, concept, evidence }: Course, all: readonly Course[]): Course | undefined {
  const isSincePlan = (claim: Claim): boolean =>
    hasHappened(claim) && !claim.isCopied && claim.from >= (evidence[0].claim.written ?? Infinity);
  const given = concept.parts.map((part) =>
    all.find((course) => course.concept.name === part && course.claims.some(isSincePlan)),
  );
  return status === 'planned' && given.every(Boolean) ? given[0] : undefined;
}

/** In order of time, with what has not happened last. A drug that only ran within a regimen is evidence for that. */
export function coursesOf(claims: readonly Claim[]): Course[] {
  const all = groupBy(claims, ({ concept }) => concept.name).flatMap(coursesOfConcept);
  const regimens = all.filter(({ concept }) => concept.parts.length > 0);
  const wholes = new Map(
    all.map((course) => [course, regimens.find((regimen) => isPartOf(course, regimen)) ?? fulfilling(course, all)]),
  );
  const withParts = (course: Course): Claim[] => [
    ...course.claims,
    ...all.filter((part) => wholes.get(part) === course).flatMap(withParts),
  ];
  const day = ({ start, status }: Course): number => (status === 'happened' ? Math.min(start.max, 1e9) : 2e9);
  return all
    .filter((course) => !wholes.get(course))
    .map((course) => ({ ...course, claims: withParts(course) }))
    .sort(
      (a, b) => day(a) - day(b) || (a.concept.name < b.concept.name ? -1 : Number(a.concept.name > b.concept.name)),
    );
}
