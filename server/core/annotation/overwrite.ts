// Comparing annotations with what someone else saved over them.
import { entityKey, linkKey, resolveLinks, type Annotations, type Entity, type Link } from './annotations';

function statements(annotations: Annotations): string[][] {
  const values = (entity: Entity): string[] =>
    Object.entries(entity.properties)
      .filter(([, value]) => value)
      .map((entry) => `${entityKey(entity)} ${entry.join(' ')}`);
  return [
    ...annotations.entities.map((entity) => [entityKey(entity), ...values(entity)]),
    ...resolveLinks(annotations).map(({ ref }) => [linkKey(ref)]),
  ];
}

/** How many of our annotations are missing from theirs, or say something else there. */
export function countLost(ours: Annotations, theirs: Annotations): number {
  const kept = new Set(statements(theirs).flat());
  return statements(ours).filter((each) => !each.every((statement) => kept.has(statement))).length;
}

/** Our annotations, tied by id to the nodes of their file, so that they can be written into it. */
export function rebase(ours: Annotations, theirs: Annotations): Annotations {
  const tie = <T extends Entity | Link>(items: readonly T[], others: readonly T[]): T[] => {
    const origins = new Map(others.map(({ id, origin }) => [id, origin]));
    return items.map((item) => {
      const origin = origins.get(item.id);
      origins.delete(item.id);
      return { ...item, origin };
    });
  };
  return { entities: tie(ours.entities, theirs.entities), links: tie(ours.links, theirs.links) };
}
