// Pairs two people's annotations of one note, and says how each pair differs.
import {
  canonicalKey,
  entityKey,
  pairKey,
  resolveLinks,
  tlinkRefs,
  type Annotations,
  type Entity,
  type EntityKey,
  type LinkRef,
  type Properties,
  type ResolvedLink,
} from '../annotation/annotations';
import { TimeOrder } from '../annotation/order';
import { choicesOf, completeProperties, type Schema } from '../annotation/schema';
import { addTo } from '../base/collections';
import { compareSpans, type Span } from '../text/span';

export type Side = 0 | 1;

/** What each of the two has. At least one has something. */
export type Pair<T> = readonly [T | undefined, T | undefined];

export interface EntityMatch {
  readonly sides: Pair<Entity>;
  readonly kind: 'same' | 'value' | 'span' | 'type' | 'missing';
  /** The properties that differ, where both have an entity of one type. */
  readonly names: readonly string[];
}

export interface LinkMatch {
  readonly sides: Pair<ResolvedLink>;
  /** An `implied` link is one person's, and follows from the other's links. `type` covers the direction too. */
  readonly kind: 'same' | 'implied' | 'type' | 'missing';
}

export interface Comparison {
  /** In reading order. No key is in two of them. */
  readonly entities: readonly EntityMatch[];
  readonly links: readonly LinkMatch[];
}

export function isAgreed({ kind }: EntityMatch | LinkMatch): boolean {
  return kind === 'same' || kind === 'implied';
}

export function present<T>(sides: Pair<T>): T[] {
  return sides.filter((side) => side !== undefined);
}

/** A missing value is the default, as in Anafora. That of an added property stays missing. */
export function valuesOf({ type, properties }: Entity, schema: Schema): Properties {
  return { ...properties, ...completeProperties(schema, type, properties) };
}

/** Where only one person gave free text or a time's value, or was asked for an added property, they do not differ. */
function differingNames(a: Entity, b: Entity, schema: Schema): string[] {
  const [first, second] = [valuesOf(a, schema), valuesOf(b, schema)];
  const isChoice = (name: string): boolean =>
    name in first && name in second && choicesOf(schema, a.type, name).length > 0;
  return Object.keys({ ...first, ...second }).filter(
    (name) => (first[name] ?? '') !== (second[name] ?? '') && (isChoice(name) || (first[name] && second[name])),
  );
}

function matchEntities(a: Entity, b: Entity, schema: Schema): EntityMatch {
  if (a.type !== b.type) return { sides: [a, b], kind: 'type', names: [] };
  const names = differingNames(a, b, schema);
  if (entityKey(a) !== entityKey(b)) return { sides: [a, b], kind: 'span', names };
  return { sides: [a, b], kind: names.length > 0 ? 'value' : 'same', names };
}

export function sharedLength(a: Span, b: Span): number {
  const lengths = a.flatMap((x) => b.map((y) => Math.min(x.end, y.end) - Math.max(x.start, y.start)));
  return lengths.reduce((sum, length) => sum + (length > 0 ? length : 0), 0);
}

/** The first item with each key. */
function byKey<T, K>(items: readonly T[], keyOf: (item: T) => K): Map<K, T> {
  const firsts = new Map<K, T>();
  for (const item of items) if (!firsts.has(keyOf(item))) firsts.set(keyOf(item), item);
  return firsts;
}

/** Equal spans are paired first. Of the rest, those of one type that overlap most are, and then those of two types. */
export function compareEntities(first: readonly Entity[], second: readonly Entity[], schema: Schema): EntityMatch[] {
  const [ours, theirs] = [byKey(first, entityKey), byKey(second, entityKey)];
  const matches = [...ours].flatMap(([key, a]) => {
    const b = theirs.get(key);
    return b ? [matchEntities(a, b, schema)] : [];
  });
  const onlyOurs = new Set([...ours].flatMap(([key, entity]) => (theirs.has(key) ? [] : [entity])));
  const onlyTheirs = new Set([...theirs].flatMap(([key, entity]) => (ours.has(key) ? [] : [entity])));
  const overlapping = [...onlyOurs]
    .flatMap((a) =>
      [...onlyTheirs]
        .filter((b) => sharedLength(a.span, b.span) > 0)
        .map((b) => ({ a, b, sameType: Number(a.type === b.type), shared: sharedLength(a.span, b.span) })),
    )
    .sort((x, y) => y.sameType - x.sameType || y.shared - x.shared);
  for (const { a, b } of overlapping) {
    if (!onlyOurs.has(a) || !onlyTheirs.has(b)) continue;
    onlyOurs.delete(a);
    onlyTheirs.delete(b);
    matches.push(matchEntities(a, b, schema));
  }
  for (const a of onlyOurs) matches.push({ sides: [a, undefined], kind: 'missing', names: [] });
  for (const b of onlyTheirs) matches.push({ sides: [undefined, b], kind: 'missing', names: [] });
  return matches.sort((x, y) => compareSpans(present(x.sides)[0].span, present(y.sides)[0].span));
}

/** Names a link's ends by their pairs, so that one disagreement about a span does not count again for each of its links. */
export function pairing(entities: readonly EntityMatch[]): (ref: LinkRef) => LinkRef {
  const pairNames = new Map<EntityKey, EntityKey>();
  for (const keys of entities.map(({ sides }) => present(sides).map(entityKey)))
    for (const key of keys) pairNames.set(key, keys[0]);
  return (ref) => ({
    ...ref,
    source: pairNames.get(ref.source) ?? ref.source,
    target: pairNames.get(ref.target) ?? ref.target,
  });
}

function compareLinks(first: Annotations, second: Annotations, entities: readonly EntityMatch[]): LinkMatch[] {
  const paired = pairing(entities);
  const links = [first, second].map((each) => byKey(resolveLinks(each), ({ ref }) => canonicalKey(paired(ref))));
  const orders = [first, second].map((each) => new TimeOrder(tlinkRefs(each).map(paired)));

  const byEnds = new Map<string, Pair<ResolvedLink>[]>();
  for (const [key, { ref }] of new Map([...links[0], ...links[1]]))
    addTo(byEnds, `${ref.kind} ${pairKey(paired(ref))}`, [links[0].get(key), links[1].get(key)]);
  return [...byEnds.values()].flatMap((group): LinkMatch[] => {
    const [a, b] = group;
    if (group.length === 2 && !a[1] && !b[0]) return [{ sides: [a[0], b[1]], kind: 'type' }];
    return group.map((sides) => {
      if (sides[0] && sides[1]) return { sides, kind: 'same' };
      const { ref } = present(sides)[0];
      const isImplied = ref.kind === 'TLINK' && group.length === 1 && orders[sides[0] ? 1 : 0].implies(paired(ref));
      return { sides, kind: isImplied ? 'implied' : 'missing' };
    });
  });
}

export function compare(first: Annotations, second: Annotations, schema: Schema): Comparison {
  const entities = compareEntities(first.entities, second.entities, schema);
  return { entities, links: compareLinks(first, second, entities) };
}
