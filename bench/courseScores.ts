// Scores courses against true ones, in the columns of models/patients/courses.csv.
import type { Bound, Course } from '../server/core/history/course';
import { DAY } from '../server/core/time/value';

export type TrueCourse = Readonly<Record<string, string>>;

export interface Matched {
  readonly pairs: readonly (readonly [TrueCourse, Course])[];
  readonly missed: readonly TrueCourse[];
  readonly extra: readonly Course[];
}

const dayOf = (date: string): number => Date.parse(date) / DAY;
const distance = ({ min, max }: Bound, date: string): number =>
  date ? Math.max(0, min - dayOf(date), dayOf(date) - max) : 0;

/** A row is of one true course with its concept and status. Of several, those whose bounds fit best are paired first. */
export function matched(truth: readonly TrueCourse[], courses: readonly Course[]): Matched {
  const misfit = ([each, course]: Matched['pairs'][number]): number =>
    distance(course.start, each.start) + distance(course.end, each.end);
  const candidates = truth.flatMap((each) =>
    courses
      .filter(({ concept, status }) => concept.name === each.concept && status === each.status)
      .map((course) => [each, course] as const),
  );
  const taken = new Set<object>();
  const pairs = candidates
    .sort((a, b) => misfit(a) - misfit(b))
    .filter((pair) => !pair.some((side) => taken.has(side)) && pair.every((side) => taken.add(side)));
  return {
    pairs,
    missed: truth.filter((each) => !taken.has(each)),
    extra: courses.filter((course) => !taken.has(course)),
  };
}

/** For each bound that the row has, whether the true date keeps to it. A course that has not ended keeps to any least end. */
export function boundsHeld([truth, { start, end }]: Matched['pairs'][number]): boolean[] {
  const held = ({ min, max }: Bound, day: number): boolean[] => [
    ...(min > -Infinity ? [min <= day] : []),
    ...(max < Infinity ? [day <= max] : []),
  ];
  return truth.status === 'happened'
    ? [...held(start, dayOf(truth.start)), ...held(end, truth.end ? dayOf(truth.end) : Infinity)]
    : [];
}

export function courseScores(patients: readonly Matched[]): {
  found: number;
  happened: number;
  bounds: number;
  boundCount: number;
  ongoing: number;
} {
  const pairs = patients.flatMap((patient) => patient.pairs);
  const real = pairs.filter(([{ status }]) => status === 'happened');
  const extra = patients.flatMap((patient) => patient.extra).filter(({ status }) => status === 'happened');
  const held = pairs.flatMap(boundsHeld);
  return {
    found: pairs.length / (pairs.length + patients.flatMap(({ missed }) => missed).length),
    happened: real.length / (real.length + extra.length),
    bounds: held.filter(Boolean).length / held.length,
    boundCount: held.length,
    ongoing: real.filter(([truth, { isOngoing }]) => String(isOngoing) === truth.ongoing).length / real.length,
  };
}
