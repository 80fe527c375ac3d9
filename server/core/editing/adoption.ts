import {
  entityKey,
  formatId,
  idNumber,
  isMachineMade,
  linkKey,
  resolveLinks,
  type Annotations,
  type Author,
  type EntityId,
  type ItemKey,
} from '../annotation/annotations';
import { mapPointers } from '../annotation/pointers';

/**
 * Anafora copies a pre-annotation under the machine's ids, and will not adjudicate two files that both have those. What a
 * person vouches for takes their name, and keeps its number.
 */
export function adopted(annotations: Annotations, keys: ReadonlySet<ItemKey>, author: Author): Annotations {
  const ownId = (id: string, kind: 'e' | 'r'): string => formatId(idNumber(id), kind, author);
  const entities = annotations.entities.filter((entity) => isMachineMade(entity) && keys.has(entityKey(entity)));
  const ids = new Map(entities.map(({ id }) => [id, ownId(id, 'e') as EntityId]));
  const copied = resolveLinks({ ...annotations, links: annotations.links.filter(isMachineMade) });
  const links = new Set(copied.filter(({ ref }) => keys.has(linkKey(ref))).map(({ link }) => link));
  if (ids.size + links.size === 0) return annotations;
  const follow = (id: string): EntityId => ids.get(id as EntityId) ?? (id as EntityId);
  return {
    entities: annotations.entities.map((entity) =>
      mapPointers(ids.has(entity.id) ? { ...entity, id: follow(entity.id) } : entity, follow),
    ),
    links: annotations.links.map((link) => {
      if (!links.has(link) && !ids.has(link.source) && !ids.has(link.target)) return link;
      const id = links.has(link) ? ownId(link.id, 'r') : link.id;
      return { ...link, id, source: follow(link.source), target: follow(link.target) };
    }),
  };
}
