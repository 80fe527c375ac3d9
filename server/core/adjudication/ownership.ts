// Two people's items in one file, where only an id says whose each is.
import {
  entityKey,
  formatId,
  GOLD,
  idNumber,
  ownerOf,
  resolveLinks,
  type Annotations,
  type Author,
  type Entity,
  type EntityId,
} from '../annotation/annotations';
import type { Schema } from '../annotation/schema';
import { compareEntities, present } from './differences';

export type Sides = readonly [Annotations, Annotations];

/** Everyone but gold who has an item here. */
export function ownersOf({ entities, links }: Annotations): string[] {
  return [...new Set([...entities, ...links].map(({ id }) => ownerOf(id)))].filter((name) => name !== GOLD);
}

/** Keeps each number, unless it is taken. Anafora tells a person's items apart by that alone. */
function renaming(kind: 'e' | 'r', author: Author, ids: readonly string[], reserved: readonly string[]): string[] {
  const taken = new Set(reserved.map(idNumber));
  let highest = [...ids, ...reserved].reduce((most, id) => Math.max(most, idNumber(id)), 0);
  return ids.map((id) => {
    const number = taken.has(idNumber(id)) ? ++highest : idNumber(id);
    taken.add(number);
    return formatId(number, kind, author);
  });
}

/** All under this name, but for the entities that keep their ids. */
export function under(author: Author, { entities, links }: Annotations, kept: readonly Entity[] = []): Annotations {
  const keeps = new Set(kept);
  const others = entities.filter((entity) => !keeps.has(entity));
  const idsOf = (items: readonly { id: string }[]): string[] => items.map(({ id }) => id);
  const entityIds = renaming('e', author, idsOf(others), idsOf(kept)) as EntityId[];
  const renamed = new Map(others.map((entity, i) => [entity, { ...entity, id: entityIds[i] }]));
  const successors = new Map(entities.map((entity) => [entity.id, (renamed.get(entity) ?? entity).id]));
  const follow = (id: EntityId): EntityId => successors.get(id) ?? id;
  const linkIds = renaming('r', author, idsOf(links), []);
  return {
    entities: entities.map((entity) => renamed.get(entity) ?? entity),
    links: links.map((link, i) => ({
      ...link,
      id: linkIds[i],
      source: follow(link.source),
      target: follow(link.target),
    })),
  };
}

/** An earlier pass's gold entity stays gold's where both left it as it was. All else takes its annotator's name. */
export function joinable(sides: Sides, annotators: readonly [string, string], task: string): Sides {
  const content = (entity: Entity): string =>
    JSON.stringify([entity.id, entityKey(entity), Object.entries(entity.properties).sort()]);
  const named = (side: 0 | 1): Annotations => {
    const theirs = new Set(sides[1 - side].entities.map(content));
    const shared = sides[side].entities.filter((entity) => ownerOf(entity.id) === GOLD && theirs.has(content(entity)));
    return under({ task, annotator: annotators[side] }, sides[side], shared);
  };
  return [named(0), named(1)];
}

/**
 * Each person's items, with the gold entities that are no copy of somebody's. A link that was handed to such a copy goes
 * back to the person's own entity of that pair.
 */
export function sidesOf(all: Annotations, annotators: readonly [string, string], schema: Schema): Sides {
  const [first, second] = annotators.map((name) => all.entities.filter(({ id }) => ownerOf(id) === name));
  const matches = compareEntities(first, second, schema);
  const matchOf = new Map(
    matches.flatMap((match) => present(match.sides).map((each) => [entityKey(each), match] as const)),
  );
  const shared = all.entities.filter((entity) => ownerOf(entity.id) === GOLD && !matchOf.has(entityKey(entity)));
  const resolved = resolveLinks(all);
  const sideOf = (side: 0 | 1, own: readonly Entity[]): Annotations => {
    const byKey = new Map([...own, ...shared].map((entity) => [entityKey(entity), entity]));
    const idOf = (end: Entity): EntityId => {
      const key = entityKey(end);
      const entity = byKey.get(key) ?? matchOf.get(key)?.sides[side] ?? end;
      byKey.set(entityKey(entity), entity);
      return entity.id;
    };
    const links = resolved
      .filter(({ link }) => ownerOf(link.id) === annotators[side])
      .map(({ link, source, target }) => ({ ...link, source: idOf(source), target: idOf(target) }));
    return { entities: [...byKey.values()], links };
  };
  return [sideOf(0, first), sideOf(1, second)];
}
