// Properties that point to other annotations. Such a value is their ids, one to a line.
import type { Entity, Properties } from './annotations';

export function isId(value: string): boolean {
  return value[0] <= '9' && /^\d+@[er]@/.test(value);
}

/** None, for a value of any other kind. */
export function pointedIds(value: string): string[] {
  return isId(value) ? value.split('\n') : [];
}

/** An id that maps to nothing is dropped. It returns the same object if no id changes. */
export function mapPointers<T extends { readonly properties: Properties }>(
  item: T,
  change: (id: string) => string | undefined,
): T {
  if (!Object.values(item.properties).some(isId)) return item;
  const changed = Object.entries(item.properties).flatMap(([name, value]) => {
    const next = isId(value)
      ? pointedIds(value)
          .flatMap((id) => change(id) ?? [])
          .join('\n')
      : value;
    return next === value ? [] : [[name, next] as const];
  });
  return changed.length > 0 ? { ...item, properties: { ...item.properties, ...Object.fromEntries(changed) } } : item;
}

/**
 * Gives a function that puts names in place of a value's ids, which mean nothing outside their file. The names are sorted,
 * so that two lists of the same entities are equal.
 */
export function pointerNamer(
  entities: readonly Entity[],
  nameOf: (target: Entity) => string,
  missing: string = 'an entity that is missing',
): (value: string) => string {
  const byId = new Map<string, Entity>(entities.map((entity) => [entity.id, entity]));
  return (value) => {
    if (!isId(value)) return value;
    const names = pointedIds(value).map((id) => (byId.has(id) ? nameOf(byId.get(id) as Entity) : missing));
    return [...new Set(names.filter(Boolean))].sort().join('; ');
  };
}

export function mapValues(properties: Properties, change: (value: string) => string): Properties {
  return Object.fromEntries(Object.entries(properties).map(([name, value]) => [name, change(value)]));
}
