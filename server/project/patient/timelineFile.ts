// A table of true facts, or any output of `timeline`, as the triples that are scored.
import * as z from 'zod';
import { addTo } from '../../core/base/collections';
import { describeIssue } from '../../core/base/errors';
import type { StatedTriple, Timelines } from '../../core/history/triples';
import { periodOf } from '../../core/time/value';
import { hasHappened, type Standing } from '../../core/timeline/standing';
import { unreadable } from '../../storage/files';
import { readUtf8, sheetOf, type Sheet } from '../files/sheet';

const RELATIONS = ['begins-on', 'ends-on', 'contains-1'];
const STATUSES = ['happened', 'planned', 'not done'];
const NAMES = ['concept', 'term', 'event'];

const chemoTimelines = z.record(z.string(), z.array(z.tuple([z.string(), z.string(), z.string()])));

type Row = Sheet['rows'][number];

/** `where` names the row. A time of day is dropped. */
function tripleOf(
  path: string,
  where: string,
  [concept, relation, date]: readonly string[],
  evidence: string,
): StatedTriple {
  const triple = {
    concept: concept.toLowerCase(),
    relation: relation.toLowerCase(),
    date: date.toUpperCase().replace(/(?<=\d)[T ].*/, ''),
    evidence,
  };
  if (!RELATIONS.includes(triple.relation))
    throw unreadable(path, `the relation in ${where} is none of ${RELATIONS.join(', ')}`);
  if (!periodOf(triple.date))
    throw unreadable(
      path,
      `the date in ${where} is not written as 2019-03-04, 2019-03 or 2019. Excel rewrites dates unless their column is text`,
    );
  return triple;
}

/** The relations and dates of a row, if it tells of something that happened. */
function datesOf(path: string, { cell, number }: Row, header: readonly string[]): string[][] {
  const given = (name: string, usual: string): string => (header.includes(name) ? cell(name) : usual);
  if (!header.includes('relation')) {
    const [status, start, end] = [given('status', 'happened').toLowerCase(), cell('start'), cell('end')];
    if (!STATUSES.includes(status))
      throw unreadable(path, `the status in row ${number} is none of ${STATUSES.join(', ')}`);
    const isOneDay = cell('kind') === 'procedure' && start === end;
    const dates = isOneDay
      ? [['contains-1', start]]
      : [
          ['begins-on', start],
          ['ends-on', end],
        ];
    return status === 'happened' ? dates.filter(([, date]) => date) : [];
  }
  const standing = {
    polarity: given('polarity', 'POS'),
    modality: given('modality', 'ACTUAL'),
    experiencer: given('experiencer', 'PATIENT'),
    planned: given('planned', 'no'),
  };
  return cell('relation') !== 'lasts' && hasHappened(standing as Standing) ? [[cell('relation'), cell('date')]] : [];
}

function fromJson(path: string, text: string): Timelines {
  let patients: z.infer<typeof chemoTimelines>;
  try {
    patients = chemoTimelines.parse(JSON.parse(text));
  } catch (error) {
    // The parser's own message quotes the file.
    throw unreadable(path, error instanceof SyntaxError ? 'it is not valid JSON' : describeIssue(error));
  }
  return new Map(
    Object.entries(patients).map(([patient, triples], p) => [
      patient,
      triples.map((cells, i) => tripleOf(path, `triple ${i + 1} of patient ${p + 1}`, cells, '')),
    ]),
  );
}

export function readTimelines(path: string): Timelines {
  const text = readUtf8(path);
  if (text.trimStart().startsWith('{')) return fromJson(path, text);
  const { header = [], rows = [] } = sheetOf(path, text, 'patient') ?? {};
  const has = (...names: string[]): boolean => names.every((name) => header.includes(name));
  if (!NAMES.some((name) => has(name)) || !(has('relation') ? has('date') : has('start', 'end')))
    throw unreadable(
      path,
      'its first row must name the columns patient and concept, with relation and date, or with start and end',
    );
  const timelines = new Map<string, StatedTriple[]>(rows.map(({ cell }) => [cell('patient'), []]));
  for (const row of rows) {
    const evidence = [row.cell('evidence'), row.cell('sources') || row.cell('notes')].filter(Boolean).join(' ');
    const [patient, names] = [row.cell('patient'), NAMES.map(row.cell).find(Boolean)];
    if (!patient || !names) throw unreadable(path, `row ${row.number} has no ${patient ? 'concept' : 'patient'}`);
    for (const name of names.split('; '))
      for (const dated of datesOf(path, row, header))
        addTo(timelines, patient, tripleOf(path, `row ${row.number}`, [name, ...dated], evidence));
  }
  return timelines;
}
