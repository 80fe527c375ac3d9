// Between the adjudicator's work and Anafora's way to hold it: both people's items, each marked gold, not gold or neither.
import {
  canonicalKey,
  entityKey,
  givenValues,
  GOLD,
  ownerOf,
  resolveLinks,
  withIds,
  type Annotations,
  type Entity,
  type EntityKey,
  type LinkRef,
  type Properties,
  type ResolvedLink,
} from '../annotation/annotations';
import type { Schema } from '../annotation/schema';
import { NO_DECISIONS, type Work } from '../annotation/work';
import { isAgreed, present, valuesOf, type Comparison, type EntityMatch } from './differences';
import { Rulings } from './rulings';

export type Mark = 'gold' | 'not gold';

export interface Marked {
  /** By the id of a person's item. One that is undecided has none. */
  readonly marks: ReadonlyMap<string, Mark>;
  /** What is gold, and is neither person's item as it stands. */
  readonly entities: readonly Entity[];
  readonly links: readonly LinkRef[];
}

export const UNMARKED: Marked = { marks: new Map(), entities: [], links: [] };

/** Where both marked something, it is in the gold from the start: on the first one's words, with the values they share. */
function provisional({ sides: [a, b], kind, names }: EntityMatch, schema: Schema): Entity | undefined {
  if (!a || !b) return undefined;
  const given = kind === 'type' ? {} : givenValues(valuesOf(b, schema));
  const open = Object.fromEntries(names.map((name) => [name, '']));
  return { ...a, properties: { ...valuesOf(a, schema), ...given, ...open } };
}

function haveSameValues(a: Properties, b: Properties): boolean {
  return Object.keys({ ...a, ...b }).every((name) => (a[name] ?? '') === (b[name] ?? ''));
}

function unique<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

function chosenEntities({ entities, links }: Comparison, { marks }: Marked, schema: Schema): Entity[] {
  // Choosing a link chooses its ends.
  const goldLinks = links.flatMap(({ sides }) => present(sides)).filter(({ link }) => marks.get(link.id) === 'gold');
  const ends = new Set(goldLinks.flatMap(({ source, target }) => [source.id, target.id]));
  return entities.flatMap((match) => {
    const items = present(match.sides);
    const left = items.filter(({ id }) => marks.get(id) !== 'not gold');
    const chosen = left.filter(({ id }) => marks.get(id) === 'gold' || (items.length === 1 && ends.has(id)));
    if (chosen.length > 0) return chosen.map((entity) => ({ ...entity, properties: valuesOf(entity, schema) }));
    return (left.length === 2 && provisional(match, schema)) || [];
  });
}

/** What the two agree on is accepted, unless it is marked otherwise. */
export function workFromMarks(comparison: Comparison, marked: Marked, schema: Schema, task: string): Work {
  const { marks } = marked;
  const author = { task, annotator: GOLD };
  const entities = unique([...marked.entities, ...chosenEntities(comparison, marked, schema)], entityKey);
  const kept = new Set(entities.map(entityKey));
  const rejectedEntities = comparison.entities
    .flatMap(({ sides }) => present(sides))
    .filter((entity) => marks.get(entity.id) === 'not gold' && !kept.has(entityKey(entity)))
    .map((entity) => ({ entity: entityKey(entity) }));
  const decisions = { ...NO_DECISIONS, rejectedEntities: unique(rejectedEntities, ({ entity }) => entity) };
  const rulings = new Rulings(comparison, { annotations: withIds(entities, [], author), decisions }, schema);

  const placed = (links: readonly ResolvedLink[]): LinkRef[] => links.flatMap(({ ref }) => rulings.placed(ref) ?? []);
  const chosen = comparison.links.flatMap((match) => {
    const items = present(match.sides);
    const isUnmarked = items.every(({ link }) => !marks.has(link.id));
    return isUnmarked && isAgreed(match) ? [items[0]] : items.filter(({ link }) => marks.get(link.id) === 'gold');
  });
  const refs = unique(
    [...marked.links.flatMap((ref) => rulings.placed(ref) ?? []), ...placed(chosen)],
    canonicalKey,
  ).filter(({ source, target }) => kept.has(source) && kept.has(target));
  const held = new Set(refs.map(canonicalKey));
  const lost = comparison.links.flatMap(({ sides }) =>
    present(sides).filter(({ link }) => marks.get(link.id) === 'not gold'),
  );
  const rejectedLinks = unique(placed(lost), canonicalKey).filter((ref) => !held.has(canonicalKey(ref)));
  return { annotations: withIds(entities, refs, author), decisions: { ...decisions, rejectedLinks } };
}

/** Anafora can only hand a link to the winner of a pair of one type, and only show links among one person's entities. */
function markEntities(
  { entities }: Comparison,
  rulings: Rulings,
  { annotations }: Work,
  schema: Schema,
  mustBeOwn: ReadonlySet<EntityKey>,
): Omit<Marked, 'links'> {
  const marks = new Map<string, Mark>();
  const unclaimed = new Map(annotations.entities.map((entity) => [entityKey(entity), entity]));
  const claims = (entity: Entity, values: Properties): boolean => {
    const key = entityKey(entity);
    const stored = unclaimed.get(key);
    const isFree = !mustBeOwn.has(key) || ownerOf(entity.id) === GOLD;
    return stored !== undefined && isFree && haveSameValues(stored.properties, values) && unclaimed.delete(key);
  };
  const open = new Map([...rulings.disputes.values()].flatMap((each) => ('names' in each ? [[each.match, each]] : [])));
  for (const match of entities) {
    const dispute = open.get(match);
    match.sides.forEach((entity, side) => {
      if (!entity || dispute?.entities[side] || marks.has(entity.id)) return;
      const wins = !dispute && match.kind !== 'type' && claims(entity, valuesOf(entity, schema));
      marks.set(entity.id, wins ? 'gold' : 'not gold');
    });
    const start = dispute && present(dispute.entities).length === 2 && provisional(match, schema);
    if (start) claims(start, start.properties);
  }
  return { marks, entities: [...unclaimed.values()] };
}

export function marksOfWork(comparison: Comparison, work: Work, rulings: Rulings, schema: Schema): Marked {
  const marks = new Map<string, Mark>();
  const unclaimed = refsByKey(work.annotations);
  for (const match of comparison.links) {
    match.sides.forEach((item, side) => {
      if (!item || rulings.openLinks.get(match)?.[side]) return;
      const ref = rulings.placed(item.ref);
      marks.set(item.link.id, ref && unclaimed.delete(canonicalKey(ref)) ? 'gold' : 'not gold');
    });
  }
  const links = [...unclaimed.values()];
  const ends = new Set(links.flatMap(({ source, target }) => [source, target]));
  const entities = markEntities(comparison, rulings, work, schema, ends);
  return { marks: new Map([...entities.marks, ...marks]), entities: entities.entities, links };
}

function refsByKey(annotations: Annotations): Map<string, LinkRef> {
  return new Map(resolveLinks(annotations).map(({ ref }) => [canonicalKey(ref), ref]));
}
