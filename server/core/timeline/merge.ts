// Joins what several notes say: a repeated fact is one row, a vaguer date gives way, and dates that disagree are marked.
import { addTo } from '../base/collections';
import { periodOf } from '../time/value';
import type { Fact, Source } from './facts';

export interface Row extends Fact {
  /** The other dates that other notes give it. */
  readonly conflicts: readonly string[];
}

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return [...groups.values()];
}

/** "Replacement" may be the "knee replacement", but the "hip replacement" is not. */
export function mayBeSame(a: Fact, b: Fact): boolean {
  const isWithin = (inner: string, outer: string): boolean =>
    inner.split(' ').every((word) => outer.split(' ').includes(word));
  return a.phrase === b.phrase || isWithin(a.phrase, b.phrase) || isWithin(b.phrase, a.phrase);
}

export function kindOf({ event, polarity, modality }: Fact): string {
  return JSON.stringify([event, polarity, modality]);
}

/** The first fact has the date. Only those with that very date vouch for it. */
function joined(facts: readonly Fact[]): Fact {
  const [first] = facts;
  const exact = facts.filter(({ value }) => value === first.value);
  const sources = new Map<string, Source>();
  for (const { value, sources: own } of facts) {
    for (const source of own.filter(({ path, key }) => !sources.has(path + key)))
      sources.set(source.path + source.key, { ...source, isVaguer: source.isVaguer || value !== first.value });
  }
  return {
    ...first,
    phrase: exact.reduce((longest, { phrase }) => (phrase.length > longest.length ? phrase : longest), ''),
    planned: facts.every(({ planned }) => planned),
    isRestart: facts.some(({ isRestart }) => isRestart),
    confirmed: exact.some(({ confirmed }) => confirmed),
    dateConfirmed: exact.some(({ dateConfirmed }) => dateConfirmed),
    sources: [...sources.values()],
  };
}

/** The facts are of one kind and relation. */
function sharpened(facts: readonly Fact[]): Fact[] {
  const distinct = groupBy(facts, ({ phrase, value, start }) => `${value} ${start} ${phrase}`).map(joined);
  const rows: Fact[][] = [];
  for (const fact of distinct.sort(
    (a, b) => a.end - a.start - (b.end - b.start) || b.phrase.length - a.phrase.length,
  )) {
    const holds = (row: Fact): boolean =>
      fact.start <= row.start && row.end <= fact.end && (fact.relation !== 'lasts' || fact.value === row.value);
    const sharper = rows.filter(([row]) => holds(row) && mayBeSame(fact, row));
    if (sharper.length === 0) rows.push([fact]);
    for (const row of sharper) row.push(fact);
  }
  return rows.map(joined);
}

const BOUND_BETWEEN = new Map([
  ['begins-on', 'ends-on'],
  ['ends-on', 'begins-on'],
]);

/** Two dates can be two occasions. They are if one note tells of both, or of the first before the second had come. */
function conflictsIn(facts: readonly Fact[]): Row[] {
  const exact = facts.map(({ sources }) => sources.filter(({ isVaguer }) => !isVaguer));
  const notes = exact.map((sources) => new Set(sources.map(({ path }) => path)));
  const writtenBy = (sources: readonly Source[]): number =>
    sources.reduce((last, { written }) => Math.max(last, Number(periodOf(written)?.end ?? Infinity)), -Infinity);
  const conflicts = facts.map(() => new Set<string>());
  for (const [i, early] of facts.entries()) {
    const { relation } = early;
    if (relation === 'lasts') continue;
    const lastWritten = writtenBy(exact[i]);
    const closed = facts.find(
      (other) => other.relation === BOUND_BETWEEN.get(relation) && other.end > early.start && mayBeSame(early, other),
    );
    const limit = relation === 'contains-1' ? lastWritten : (closed?.start ?? Infinity);
    for (let j = i + 1; j < facts.length && facts[j].start < limit; j++) {
      const late = facts[j];
      if (late.relation !== relation || late.start < early.end || late.isRestart || late.planned || early.planned)
        continue;
      if (!mayBeSame(early, late) || [...notes[j]].some((path) => notes[i].has(path))) continue;
      conflicts[i].add(late.value);
      conflicts[j].add(early.value);
    }
  }
  return facts.map((fact, i) => ({ ...fact, conflicts: [...conflicts[i]].sort() }));
}

const RELATIONS = ['begins-on', 'lasts', 'contains-1', 'ends-on'];

function inOrder(a: Fact, b: Fact): number {
  const byName = a.phrase === b.phrase ? 0 : a.phrase < b.phrase ? -1 : 1;
  return a.start - b.start || a.end - b.end || RELATIONS.indexOf(a.relation) - RELATIONS.indexOf(b.relation) || byName;
}

/** In order of time. */
export function merge(facts: readonly Fact[]): Row[] {
  return groupBy(facts, kindOf)
    .flatMap((kind) =>
      conflictsIn(
        groupBy(kind, ({ relation }) => relation)
          .flatMap(sharpened)
          .sort(inOrder),
      ),
    )
    .sort(inOrder);
}
