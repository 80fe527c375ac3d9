// A timeline's facts as they are drawn: each date with its events, and each stretch as a bar.
import { groupBy } from '../base/collections';
import { periodOf, sayValue } from '../time/value';
import { kindOf, type Fact } from './facts';
import { mayBeSame } from './phrases';
import { doubtsOf } from './standing';
import type { Source } from './statements';

export interface AxisEvent {
  readonly phrase: string;
  /** In words, why it is not something that happened, such as `negated`. */
  readonly doubts: readonly string[];
  readonly confirmed: boolean;
  readonly conflicts: readonly string[];
  readonly sources: readonly Pick<Source, 'note' | 'path' | 'key' | 'start'>[];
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

function lineOf(shape: AxisLine['shape'], when: string, ...facts: Fact[]): AxisLine {
  const sources = facts
    .flatMap((fact) => fact.sources)
    .map(({ note, path, key, start }) => ({ note, path, key, start }));
  const event = {
    phrase: facts.reduce((longest, { phrase }) => (phrase.length > longest.length ? phrase : longest), ''),
    doubts: doubtsOf(facts[0]),
    confirmed: facts.every(({ confirmed }) => confirmed),
    conflicts: [...new Set(facts.flatMap(({ conflicts }) => conflicts))],
    sources: groupBy(sources, ({ path, key }) => path + key).map(([source]) => source),
  };
  const dateConfirmed = facts.every((fact) => fact.dateConfirmed);
  return { shape, when, start: facts[0].start, end: facts[facts.length - 1].end, dateConfirmed, events: [event] };
}

/** Whether one mention gives both. */
function areToldTogether(a: Fact, b: Fact): boolean {
  return a.sources.some(
    ({ path, key, role }) =>
      role === 'exact' && b.sources.some((other) => other.path === path && other.key === key && other.role === role),
  );
}

/** The start that is told with the end, or else the last one before it. After a restart, no end belongs to the first start. */
function startOf(end: Fact, starts: readonly Fact[], drawn: ReadonlySet<Fact>): Fact | undefined {
  const possible = starts.filter(({ start, phrase }) => start < end.end && mayBeSame(phrase, end.phrase));
  const toldWith = possible.filter((start) => !drawn.has(start) && areToldTogether(start, end));
  const likely = toldWith.length > 0 ? toldWith : possible;
  const last = likely.findLast((start) => start.end <= end.start || (!start.isRestart && start.start < end.start));
  return last && !drawn.has(last) ? last : likely.find((start) => start.end > end.start && !drawn.has(start));
}

const COUNTED = { 'begins-on': 'from', 'ends-on': 'until', note: 'as of' };

/** The facts are of one kind, in order, and either all plans or none. A duration or an end makes a bar with its start. */
function linesOfKind(facts: readonly Fact[]): AxisLine[] {
  const lines: AxisLine[] = [];
  const drawn = new Set<Fact>();
  const draw = (shape: AxisLine['shape'], when: string, ...shown: Fact[]): void => {
    lines.push(lineOf(shape, when, ...shown));
    for (const fact of shown) drawn.add(fact);
  };
  const left = (relation: Fact['relation']): Fact[] =>
    facts.filter((fact) => fact.relation === relation && !drawn.has(fact));
  const [starts, ends] = [left('begins-on'), left('ends-on')];

  for (const fact of facts) {
    const { relation, value, anchor } = fact;
    if (relation === 'contains-1') draw('date', sayValue(value), fact);
    if (!anchor) continue;
    const bound = (anchor.relation === 'begins-on' ? starts : anchor.relation === 'ends-on' ? ends : []).find(
      (other) => other.value === anchor.value && areToldTogether(other, fact),
    );
    const when = `${sayValue(value)} ${COUNTED[anchor.relation]} ${sayValue(anchor.value)}`;
    draw('bar', when, ...(!bound ? [fact] : bound.relation === 'begins-on' ? [bound, fact] : [fact, bound]));
  }
  for (const end of left('ends-on')) {
    const start = startOf(end, starts, drawn);
    if (start) draw('bar', `${sayValue(start.value)} to ${sayValue(end.value)}`, start, end);
    else draw('until', `until ${sayValue(end.value)}`, end);
  }
  for (const start of left('begins-on')) draw('from', `from ${sayValue(start.value)}`, start);
  return lines;
}

/** `documentDate` is that of the note at hand, and gets a line of its own. */
export function axisOf(facts: readonly Fact[], documentDate?: string): AxisLine[] {
  const single = groupBy(facts, (fact) => kindOf(fact) + fact.planned).flatMap(linesOfKind);
  const lines = groupBy(single, ({ when, start }) => `${when} ${start}`).map((same) => ({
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
