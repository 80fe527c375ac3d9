// The entity pass as it was when a later pass began, and what has changed in it since.
import { compareEntities } from '../../core/adjudication/differences';
import {
  entityKey,
  givenValues,
  parseEntityKey,
  type Entity,
  type EntityId,
  type EntityKey,
} from '../../core/annotation/annotations';
import type { Schema } from '../../core/annotation/schema';
import type { Revised } from '../../core/editing/revised';
import { digest } from '../../storage/files';

/** By entity key, a digest of its values. */
export type Basis = Readonly<Record<string, string>>;

export function basisOf(entities: readonly Entity[]): Basis {
  const valuesDigest = ({ properties }: Entity): string =>
    digest(JSON.stringify(Object.entries(givenValues(properties)).sort())).slice(0, 8);
  return Object.fromEntries(entities.map((entity) => [entityKey(entity), valuesDigest(entity)]));
}

/** Undefined if nothing has changed, or while the entity pass is reopened. */
export function revisedSince(basis: Basis, settled: readonly Entity[], schema: Schema): Revised | undefined {
  const now = basisOf(settled);
  const old = (Object.keys(basis) as EntityKey[])
    .filter((key) => basis[key] !== now[key])
    .map((key) => ({ ...parseEntityKey(key), id: '' as EntityId, properties: {} }));
  const changed = settled.filter((entity) => basis[entityKey(entity)] !== now[entityKey(entity)]);
  if (settled.length === 0 || old.length + changed.length === 0) return undefined;
  const changes = compareEntities(old, changed, schema).map(({ sides: [from, to] }) => ({
    from: from && entityKey(from),
    to,
  }));
  return { digest: digest(JSON.stringify(now)), changes };
}
