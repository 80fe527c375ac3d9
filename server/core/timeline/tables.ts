// A patient's timeline as CSV, and as the ChemoTimelines shared task's triples.
import { csv } from '../base/csv';
import type { Row } from './merge';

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
];

export const CSV_HEADER: string = csv([COLUMNS]);

const dated = (rows: readonly Row[]): Row[] => rows.filter(({ relation }) => relation !== 'lasts');

export function csvRows(patient: string, rows: readonly Row[]): string {
  return csv(
    dated(rows).map((row) => [
      patient,
      row.event,
      row.phrase,
      row.relation,
      row.value,
      row.polarity,
      row.modality,
      row.planned ? 'yes' : 'no',
      row.confirmed ? 'confirmed' : 'suggested',
      row.dateConfirmed ? 'annotator' : 'reader',
      row.conflicts.join('; '),
      row.sources.map(({ note, start, end }) => `${note}:${start}-${end}`).join('; '),
    ]),
  );
}

export type Triple = readonly [event: string, relation: string, date: string];

/** The format has no polarity or modality, and no date but a day or a week, so other rows are left out. */
export function triplesOf(rows: readonly Row[]): { triples: Triple[]; leftOut: number } {
  const all = dated(rows);
  const triples = all.flatMap(({ event, relation, value, polarity, modality }): Triple[] => {
    const date = /^\d{4}-(?:\d\d-\d\d|W\d\d)/.exec(value)?.[0];
    return date && polarity === 'POS' && ['ACTUAL', 'HEDGED'].includes(modality)
      ? [[event, relation, date.toLowerCase()]]
      : [];
  });
  return {
    triples: [...new Map(triples.map((triple) => [triple.join('\n'), triple])).values()],
    leftOut: all.length - triples.length,
  };
}
