// How far two annotators agree on spans, attributes and links. The first is a `NotePair`'s reference.
import { entityKey, resolveLinks, type Annotations, type Entity } from '../annotation/annotations';
import { POINT_RELATIONS } from '../annotation/linkTypes';
import { completeProperties, typeSchema, type Schema } from '../annotation/schema';
import { addTo } from '../base/collections';
import { extent, overlaps } from '../text/span';
import type { Bootstrap, Interval, Tally } from './bootstrap';
import { confusionOf, kappaOf, type Confusion, type Kappa, type Rating } from './kappa';
import {
  countedEntities,
  countLinks,
  countLinksExactly,
  sumCounts,
  toScore,
  type Counts,
  type NotePair,
} from './scoring';

export interface Matched {
  /** How many items each annotator has. */
  readonly first: number;
  readonly second: number;
  /** How many of those the other has too, or implies. */
  readonly firstMatched: number;
  readonly secondMatched: number;
  readonly f1: number;
  readonly interval: Interval | null;
}

export interface SpanAgreement {
  readonly type: string;
  readonly exact: Matched;
  readonly overlapping: Matched;
}

export interface AttributeAgreement extends Kappa {
  readonly type: string;
  readonly property: string;
  /** Only of a choice in the schema. Other values, such as dates, come from the notes. */
  readonly confusion: Confusion | null;
}

export interface LinkAgreement extends Matched {
  readonly kind: string;
  /** Null for all TLINKs, closed together. */
  readonly type: string | null;
  /** False for a type that implies nothing, whose links must be the very same. */
  readonly closure: boolean;
}

export interface Measures {
  readonly spans: readonly SpanAgreement[];
  readonly attributes: readonly AttributeAgreement[];
  readonly links: readonly LinkAgreement[];
}

interface EntityRating {
  readonly key: string;
  readonly rating: Rating;
}

/** What one note adds to each row. A row's name is the JSON of the fields that tell it from the others. */
export interface NoteTally {
  readonly exact: ReadonlyMap<string, Counts>;
  readonly overlapping: ReadonlyMap<string, Counts>;
  readonly ratings: ReadonlyMap<string, readonly EntityRating[]>;
  readonly links: ReadonlyMap<string, Counts>;
}

export type AttributeRow = Pick<AttributeAgreement, 'type' | 'property'> & { readonly isChoice: boolean };
export type LinkRow = Pick<LinkAgreement, 'kind' | 'type' | 'closure'>;

/** Each takes at most one partner. Going by their ends pairs as many as can be, whichever annotator is first. */
function countOverlapping(first: readonly Entity[], second: readonly Entity[]): number {
  const waiting = [first, second]
    .flatMap((entities, side) => entities.map(({ span }) => ({ span, side, ...extent(span) })))
    .filter(({ start, end }) => start < end)
    .sort((a, b) => b.end - a.end || b.start - a.start);
  let pairs = 0;
  while (waiting.length > 1) {
    const [{ span, side }] = waiting.splice(-1);
    const partner = waiting.findLastIndex(
      (other) => other.side !== side && span.some((a) => other.span.some((b) => overlaps(a, b))),
    );
    if (partner < 0) continue;
    waiting.splice(partner, 1);
    pairs++;
  }
  return pairs;
}

/** A property that a file lacks has its default, as in Anafora. */
function rate(first: Entity, second: Entity, schema: Schema, ratings: Map<string, EntityRating[]>): void {
  const { type } = first;
  const [ours, theirs] = [first, second].map(
    ({ properties }) => new Map(Object.entries({ ...properties, ...completeProperties(schema, type, properties) })),
  );
  for (const property of new Set([...ours.keys(), ...theirs.keys()])) {
    const input = typeSchema(schema, type)?.properties.find(({ name }) => name === property)?.input ?? 'text';
    const row: AttributeRow = { type, property, isChoice: input === 'choice' || input === 'multichoice' };
    const rating = [ours.get(property) ?? '', theirs.get(property) ?? ''] as const;
    addTo(ratings, JSON.stringify(row), { key: entityKey(first), rating });
  }
}

function tallyLinks(note: NotePair): Map<string, Counts> {
  const counts = new Map<string, Counts>();
  const add = (row: LinkRow, count: () => Counts): void => {
    if (!counts.has(JSON.stringify(row))) counts.set(JSON.stringify(row), count());
  };
  for (const { link } of [note.reference, note.predicted].flatMap(resolveLinks)) {
    const { kind, type } = link;
    const closure = kind === 'TLINK' && POINT_RELATIONS.has(type);
    add({ kind, type, closure }, () => (closure ? countLinks(note, type) : countLinksExactly(note, type, kind)));
    if (closure) add({ kind, type: null, closure }, () => countLinks(note));
  }
  return counts;
}

/** A property that points to an entity must name it by its span, not by its id. */
export function tallyNote(note: NotePair, schema: Schema): NoteTally {
  // Of twins, the first counts.
  const byKey = (annotations: Annotations): Map<string, Entity> =>
    new Map([...countedEntities(note, annotations)].reverse().map((entity) => [entityKey(entity), entity]));
  const [first, second] = [byKey(note.reference), byKey(note.predicted)];
  const [exact, overlapping] = [new Map<string, Counts>(), new Map<string, Counts>()];
  for (const type of new Set([...first.values(), ...second.values()].map((entity) => entity.type))) {
    const [ours, theirs] = [first, second].map((side) => [...side.values()].filter((entity) => entity.type === type));
    const onlyOurs = ours.filter((entity) => !second.has(entityKey(entity)));
    const onlyTheirs = theirs.filter((entity) => !first.has(entityKey(entity)));
    const counts = (matched: number): Counts => ({
      reference: ours.length,
      predicted: theirs.length,
      precisionCorrect: matched,
      recallCorrect: matched,
    });
    const same = ours.length - onlyOurs.length;
    exact.set(type, counts(same));
    overlapping.set(type, counts(same + countOverlapping(onlyOurs, onlyTheirs)));
  }
  const ratings = new Map<string, EntityRating[]>();
  for (const [key, entity] of first) {
    const other = second.get(key);
    if (other) rate(entity, other, schema, ratings);
  }
  return { exact, overlapping, ratings, links: tallyLinks(note) };
}

function f1OfSums([reference, predicted, precisionCorrect, recallCorrect]: Float64Array): number | null {
  return reference + predicted > 0 ? toScore({ reference, predicted, precisionCorrect, recallCorrect }).f1 : null;
}

export function matchedOf(byPatient: readonly (readonly Counts[])[], bootstrap: Bootstrap): Matched {
  const sums = byPatient.map(sumCounts);
  const tallies = sums.map(({ reference, predicted, precisionCorrect, recallCorrect }): Tally => [
    ...[reference, predicted, precisionCorrect, recallCorrect].entries(),
  ]);
  const total = sumCounts(sums);
  return {
    first: total.reference,
    second: total.predicted,
    firstMatched: total.recallCorrect,
    secondMatched: total.precisionCorrect,
    f1: toScore(total).f1,
    interval: bootstrap.interval(tallies, 4, f1OfSums),
  };
}

/** A property that nobody gave a value has no row. */
export function rowsOf(notes: readonly NoteTally[], part: keyof NoteTally): string[] {
  const isGiven = (note: NoteTally, row: string): boolean =>
    part !== 'ratings' || (note.ratings.get(row) ?? []).some(({ rating }) => rating.some(Boolean));
  return [...new Set(notes.flatMap((note) => [...note[part].keys()].filter((row) => isGiven(note, row))))].sort();
}

/** `patients` has each one's notes. */
export function measuresOf(patients: readonly (readonly NoteTally[])[], bootstrap: Bootstrap): Measures {
  const notes = patients.flat();
  const matched = (part: 'exact' | 'overlapping' | 'links', row: string): Matched =>
    matchedOf(
      patients.map((own) => own.flatMap((note) => note[part].get(row) ?? [])),
      bootstrap,
    );
  const attribute = (row: string): AttributeAgreement => {
    const { type, property, isChoice } = JSON.parse(row) as AttributeRow;
    const ratings = patients.map((own) =>
      own.flatMap((note) => note.ratings.get(row) ?? []).map(({ rating }) => rating),
    );
    return { type, property, ...kappaOf(ratings, bootstrap), confusion: isChoice ? confusionOf(ratings.flat()) : null };
  };
  return {
    spans: rowsOf(notes, 'exact').map((type) => ({
      type,
      exact: matched('exact', type),
      overlapping: matched('overlapping', type),
    })),
    attributes: rowsOf(notes, 'ratings').map(attribute),
    links: rowsOf(notes, 'links')
      .map((row) => ({ ...(JSON.parse(row) as LinkRow), ...matched('links', row) }))
      .filter(({ first, second }) => first + second > 0)
      .sort((a, b) => b.first + b.second - a.first - a.second),
  };
}
