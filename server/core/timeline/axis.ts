// A timeline's rows as they are drawn: each date with its events, and each stretch as a bar.
import { addTo } from '../base/collections';
import { periodOf, sayValue } from '../time/value';
import type { Source } from './facts';
import { kindOf, mayBeSame, type Row } from './merge';

export interface AxisEvent {
  readonly phrase: string;
  /** In words, why it is not something that happened, such as `negated`. */
  readonly doubts: readonly string[];
  readonly confirmed: boolean;
  readonly conflicts: readonly string[];
  readonly sources: readonly Pick<Source, 'note' | 'path' | 'key'>[];
}

export interface AxisLine {
  /** Of `from`, only the start is known, and of `until` only the end. */
  readonly shape: 'date' | 'bar' | 'from' | 'until' | 'note';
  readonly when: string;
  /** Milliseconds. */
  readonly start: number;
  readonly end: number;
  readonly dateConfirmed: boolean;
  readonly events: readonly AxisEvent[];
}

function eventOf(...rows: Row[]): AxisEvent {
  const [{ phrase, polarity, modality, planned }] = rows;
  const doubts = [
    polarity === 'NEG' && 'negated',
    modality !== 'ACTUAL' && modality.toLowerCase(),
    (!polarity || !modality) && 'undecided',
    planned && 'planned',
  ];
  const sources = rows
    .flatMap((row) => row.sources)
    .map(({ note, path, key }) => [path + key, { note, path, key }] as const);
  return {
    phrase,
    doubts: doubts.filter((doubt): doubt is string => Boolean(doubt)),
    confirmed: rows.every(({ confirmed }) => confirmed),
    conflicts: rows.flatMap(({ conflicts }) => conflicts),
    sources: [...new Map(sources).values()],
  };
}

function lineOf(shape: AxisLine['shape'], when: string, ...rows: Row[]): AxisLine {
  const dateConfirmed = rows.every((row) => row.dateConfirmed);
  return {
    shape,
    when,
    start: rows[0].start,
    end: rows[rows.length - 1].end,
    dateConfirmed,
    events: [eventOf(...rows)],
  };
}

/** The rows are of one kind, in order. A start is joined to the next end, or to its duration. */
function linesOfKind(rows: readonly Row[]): AxisLine[] {
  const lines: AxisLine[] = [];
  const ends = new Set(rows.filter(({ relation }) => relation === 'ends-on'));
  const measured = new Set(
    rows
      .filter(({ relation }) => relation === 'lasts')
      .flatMap(({ sources }) => sources.map(({ path, key }) => path + key)),
  );
  const isMeasured = ({ sources, conflicts }: Row): boolean =>
    conflicts.length === 0 && sources.some(({ path, key }) => measured.has(path + key));
  for (const row of rows) {
    const when = sayValue(row.value);
    if (row.relation === 'contains-1') lines.push(lineOf('date', when, row));
    if (row.relation === 'lasts')
      lines.push(lineOf('bar', `${when} from ${new Date(row.start).toISOString().slice(0, 10)}`, row));
    if (row.relation !== 'begins-on') continue;
    const end = [...ends].find((other) => other.end > row.start && mayBeSame(row, other));
    if (end) lines.push(lineOf('bar', `${when} to ${sayValue(end.value)}`, row, end));
    else if (!isMeasured(row)) lines.push(lineOf('from', `from ${when}`, row));
    if (end) ends.delete(end);
  }
  return [
    ...lines,
    ...[...ends].filter((row) => !isMeasured(row)).map((row) => lineOf('until', `until ${sayValue(row.value)}`, row)),
  ];
}

/** `documentDate` is that of the note at hand, and gets a line of its own. */
export function axisOf(rows: readonly Row[], documentDate?: string): AxisLine[] {
  const kinds = new Map<string, Row[]>();
  for (const row of rows) addTo(kinds, kindOf(row), row);
  const alike = new Map<string, AxisLine[]>();
  for (const line of [...kinds.values()].flatMap(linesOfKind)) addTo(alike, `${line.when} ${line.start}`, line);
  const lines = [...alike.values()].map((same) => ({
    ...same[0],
    dateConfirmed: same.every(({ dateConfirmed }) => dateConfirmed),
    events: same.flatMap(({ events }) => events),
  }));
  const now = periodOf(documentDate);
  if (documentDate && now)
    lines.push({
      shape: 'note',
      when: documentDate,
      start: +now.start,
      end: +now.end,
      dateConfirmed: true,
      events: [],
    });
  return lines.sort(
    (a, b) => a.start - b.start || b.end - a.end || Number(b.shape === 'date') - Number(a.shape === 'date'),
  );
}
