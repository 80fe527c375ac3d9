// A patient's timeline as CSV, and as the ChemoTimelines shared task's triples.
import { csv } from '../base/csv';
import type { Fact } from './facts';
import { hasHappened } from './standing';

const COLUMNS = [
  'patient',
  'event',
  'phrase',
  'relation',
  'date',
  'polarity',
  'modality',
  'planned',
  'status',
  'dated_by',
  'conflict',
  'sources',
  'date_min',
  'date_max',
  'experiencer',
  'concept',
];

/** The table is printed, and tools such as `cut` and `awk` would take a CR for part of its last cell. */
export const LINE_END = '\n';

export const CSV_HEADER: string = csv([COLUMNS], LINE_END);

const dayOf = (time: number): string => new Date(time).toISOString().split('T')[0];

export function csvRows(
  patient: string,
  facts: readonly Fact[],
  conceptsOf: (fact: Fact) => string[] = () => [],
): string {
  return csv(
    facts.map((fact) => [
      patient,
      fact.event,
      fact.phrase,
      fact.relation,
      fact.value,
      fact.polarity,
      fact.modality,
      fact.planned,
      fact.confirmed ? 'confirmed' : 'suggested',
      fact.dateConfirmed ? 'annotator' : 'reader',
      fact.conflicts.join('; '),
      fact.sources.map(({ note, start, end }) => `${note}:${start}-${end}`).join('; '),
      dayOf(fact.start),
      dayOf(Math.max(fact.start, fact.end - 1)),
      fact.experiencer,
      conceptsOf(fact).join('; '),
    ]),
    LINE_END,
  );
}

export type Triple = readonly [event: string, relation: string, date: string];

export interface Triples {
  readonly triples: Triple[];
  /** Counts of facts: those that the format cannot hold, and those that it holds without their conflict. */
  readonly leftOut: number;
  readonly inConflict: number;
}

/** The format holds only what happened to the patient, and no date but a day or a week. */
export function triplesOf(facts: readonly Fact[], namesOf: (fact: Fact) => string[] = ({ event }) => [event]): Triples {
  const dateOf = ({ value }: Fact): string => /^\d{4}-(?:\d\d-\d\d|W\d\d)/.exec(value)?.[0].toLowerCase() ?? '';
  const kept = facts.filter((fact) => hasHappened(fact) && dateOf(fact));
  const triples = kept.flatMap((fact) => namesOf(fact).map((name): Triple => [name, fact.relation, dateOf(fact)]));
  return {
    triples: [...new Map(triples.map((triple) => [triple.join('\n'), triple])).values()],
    leftOut: facts.length - kept.length,
    inConflict: kept.filter(({ conflicts }) => conflicts.length > 0).length,
  };
}
