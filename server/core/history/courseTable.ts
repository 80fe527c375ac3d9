// A patient's courses as CSV.
import { csv } from '../base/csv';
import { LINE_END } from '../timeline/tables';
import { isoDay, type Course } from './course';

const COLUMNS =
  'patient concept kind code status start end start_min start_max end_min end_max ongoing review evidence sources conflict';

export const COURSES_HEADER: string = csv([COLUMNS.split(' ')], LINE_END);

export function courseRows(patient: string, courses: readonly Course[]): string {
  return csv(
    courses.map(({ concept, status, start, end, isOngoing, isConfirmed, evidence, claims, conflicts }) => [
      ...[patient, concept.name, concept.kind, concept.code, status, start.value ?? '', end.value ?? ''],
      ...[start.min, start.max, end.min, end.max].map(isoDay),
      isOngoing ? 'yes' : 'no',
      isConfirmed ? 'confirmed' : 'suggested',
      evidence[0].claim.quote,
      [
        ...new Set(
          [...evidence.map(({ claim }) => claim), ...claims].map((each) => `${each.note}:${each.start}-${each.end}`),
        ),
      ].join('; '),
      conflicts.join('; '),
    ]),
    LINE_END,
  );
}
