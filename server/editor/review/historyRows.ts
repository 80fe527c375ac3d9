// All that the patient's page draws, as plain data.
import { pathToFileURL } from 'node:url';
import type { ItemKey } from '../../core/annotation/annotations';
import { groupBy, uniqueBy } from '../../core/base/collections';
import type { Claim, Mention } from '../../core/history/claims';
import { isoDay, type Bound, type Course, type Evidence, type Role } from '../../core/history/course';
import { placeOf, type History } from '../../core/history/history';
import { DAY, sayValue } from '../../core/time/value';
import type { AxisLine } from '../../core/timeline/axis';

/** Some items of one note. */
export interface NoteItems {
  readonly uri: string;
  readonly keys: readonly ItemKey[];
}

/** A sentence that is drawn beneath its row. Accepting the row confirms its `keys`. */
export interface Excerpt extends NoteItems {
  readonly note: string;
  /** What it shows, and the day of its note. */
  readonly caption: string;
  readonly offset: number;
  /** The links by which any note gives the same date. */
  readonly dateLinks: readonly NoteItems[];
}

/** Days. The course surely ran from the second to the third, and may have from the first to the last. Null is no bound. */
export type Bar = readonly [number | null, number | null, number | null, number | null];

export interface HistoryRow {
  readonly id: string;
  readonly kind: 'course' | 'sentence' | 'event';
  readonly title: string;
  /** In words, why it is not something that happened. */
  readonly doubts: readonly string[];
  readonly words: string;
  readonly bar?: Bar;
  readonly isOngoing?: boolean;
  readonly isConfirmed: boolean;
  readonly conflicts: readonly string[];
  readonly evidence: readonly Excerpt[];
  /** Its other mentions in new sentences. */
  readonly more: readonly Excerpt[];
  readonly toReject: readonly NoteItems[];
}

const ROLES: Readonly<Record<Role, string>> = {
  start: 'Its start',
  end: 'Its end',
  date: 'Its date',
  'not yet': 'Not yet begun',
  begun: 'Begun by then',
  'going on': 'Still going on',
  over: 'Told as past',
  'last named': 'Last named',
  status: 'Its standing',
  rival: '⚠ But',
};
const MOST_EXCERPTS = 30;

const uriOf = ({ path }: { path: string }): string => pathToFileURL(path).href;
const sentenceOf = ({ path, sentence }: Mention): string => `${path}\n${sentence}`;

function byNote(claims: readonly Claim[], keysOf: (claim: Claim) => readonly ItemKey[]): NoteItems[] {
  // A copy follows the sentence that it was copied from, unless it was confirmed itself.
  const own = claims.filter(({ isCopied, confirmed }) => !isCopied || confirmed);
  return groupBy(own.length > 0 ? own : claims, ({ path }) => path).map((same) => ({
    uri: uriOf(same[0]),
    keys: [...new Set(same.flatMap(keysOf))],
  }));
}

function excerptOf(mention: Mention, title?: string): Excerpt {
  const caption = [title, mention.written !== undefined && `note of ${isoDay(mention.written)}`]
    .filter(Boolean)
    .join(' · ');
  return {
    uri: uriOf(mention),
    note: mention.note,
    caption,
    offset: mention.start,
    keys: mention.speakers,
    dateLinks: [],
  };
}

/** They are all in one sentence. A date is rejected at the TLINK nearest to its event, which leaves "started" its sense. */
function evidenceOf(cited: readonly Evidence[]): Excerpt {
  const titles = cited.map(({ role, claim: { value } }) => ROLES[role] + (value ? ` ${sayValue(value)}` : ''));
  const dates = cited.filter(({ claim }) => claim.value);
  return {
    ...excerptOf(cited[0].claim, [...new Set(titles)].join(', ')),
    keys: [...new Set(cited.flatMap(({ claim }) => [...claim.items, ...claim.speakers]))],
    dateLinks:
      dates.length === 1
        ? byNote(dates[0].same, ({ items }) => items.filter((key) => key.startsWith('TLINK|')).slice(0, 1))
        : [],
  };
}

function sayBound({ value, min, max }: Bound): string {
  const [from, to] = [min, max].map(isoDay);
  if (value ?? (from && from === to)) return sayValue(value ?? from);
  return from && to ? `between ${from} and ${to}` : to ? `by ${to}` : from && `${from} or later`;
}

function sayCourse({ status, start, end, isOngoing }: Course): string {
  if (status !== 'happened') return start.value ? `for ${sayValue(start.value)}` : '';
  if (start.value && start.value === end.value) return sayValue(start.value);
  const [began, ended] = [start, end].map(sayBound);
  return (
    [began && `began ${began}`, isOngoing ? 'ongoing' : ended && `ended ${ended}`].filter(Boolean).join(', ') ||
    'undated'
  );
}

/** `vouched` are the other courses that are confirmed. Their events stay, even if this one has them too. */
function courseRow(course: Course, index: number, vouched: readonly Course[]): HistoryRow {
  const kept = new Set(vouched.flatMap(({ claims }) => claims.filter(({ confirmed }) => confirmed).map(placeOf)));
  const { concept, status, start, end, isOngoing, isConfirmed, conflicts, evidence, claims } = course;
  const cited = groupBy(evidence, ({ claim }) => sentenceOf(claim));
  const shown = new Set(evidence.map(({ claim }) => sentenceOf(claim)));
  const others = uniqueBy(
    claims.filter((claim) => !claim.isCopied && !shown.has(sentenceOf(claim))),
    sentenceOf,
  );
  const bar = [start.min, start.max, end.min, end.max].map((day) =>
    Number.isFinite(day) ? day : null,
  ) as unknown as Bar;
  return {
    ...{ id: `${concept.name}\n${index}`, kind: 'course', title: concept.name, isOngoing, isConfirmed, conflicts },
    doubts: status === 'happened' ? [] : [status],
    words: sayCourse(course),
    bar: status === 'happened' ? bar : undefined,
    evidence: cited.sort((a, b) => Number(a[0].claim.written) - Number(b[0].claim.written)).map(evidenceOf),
    more: others
      .sort((a, b) => Number(a.written) - Number(b.written))
      .slice(-MOST_EXCERPTS)
      .map((claim) => excerptOf(claim)),
    toReject: byNote(
      claims.filter((claim) => claim.concept === concept && !kept.has(placeOf(claim))),
      ({ items }) => items.slice(0, 1),
    ),
  };
}

function sentenceRow(mentions: readonly Mention[]): HistoryRow {
  const excerpt = { ...excerptOf(mentions[0]), keys: mentions.flatMap(({ speakers }) => speakers) };
  const title = [...new Set(mentions.map(({ concept }) => concept.name))].join(', ');
  const rest = { doubts: [], isConfirmed: false, conflicts: [], more: [] };
  return {
    ...rest,
    id: sentenceOf(mentions[0]),
    kind: 'sentence',
    title,
    words: mentions[0].quote,
    evidence: [excerpt],
    toReject: [{ uri: excerpt.uri, keys: mentions.flatMap(({ key }) => key ?? []) }],
  };
}

export function historyRows({ courses, leftOver }: History): HistoryRow[] {
  const counts = new Map<string, number>();
  const indexOf = ({ concept: { name } }: Course): number =>
    counts.set(name, (counts.get(name) ?? 0) + 1).get(name) as number;
  return [
    ...courses.map((course) =>
      courseRow(
        course,
        indexOf(course),
        courses.filter((other) => other.isConfirmed && other !== course),
      ),
    ),
    ...groupBy(leftOver, sentenceOf).map(sentenceRow),
  ];
}

/** For a project with no terms. */
export function eventRows(axis: readonly AxisLine[]): HistoryRow[] {
  return axis.flatMap(({ shape, when, start, end, events }) =>
    events.map(({ phrase, doubts, confirmed, conflicts, sources }): HistoryRow => {
      const [from, to] = [start, end - 1].map((time) => Math.floor(time / DAY));
      const excerpts = sources.slice(0, MOST_EXCERPTS).map(({ note, path, key, start: offset }) => {
        return { uri: uriOf({ path }), note, caption: '', offset, keys: [key], dateLinks: [] };
      });
      return {
        ...{
          id: [phrase, when, ...doubts].join('\n'),
          kind: 'event',
          title: phrase,
          doubts,
          words: when,
          isConfirmed: confirmed,
          toReject: [],
        },
        bar: [shape === 'until' ? null : from, from, to, shape === 'from' ? null : to],
        conflicts: conflicts.map((conflict) => (/^[\dP]/.test(conflict) ? `elsewhere ${conflict}` : conflict)),
        evidence: excerpts.slice(0, 1),
        more: excerpts.slice(1),
      };
    }),
  );
}
