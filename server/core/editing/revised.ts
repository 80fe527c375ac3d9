// What changed in the entity pass after the annotator began on the links, and how their work takes that on.
import { entityKey, givenValues, type Entity, type EntityKey } from '../annotation/annotations';
import type { Work } from '../annotation/work';
import type { Draft } from './draft';

/** An entity that was added, removed, moved or given other values. */
export interface EntityChange {
  readonly from?: EntityKey;
  readonly to?: Entity;
}

export interface Revised {
  /** Of the entity pass as it is now. */
  readonly digest: string;
  readonly changes: readonly EntityChange[];
}

/** Those that the work does not reflect, unless the annotator has answered them. */
export function changesToTake(revised: Revised | undefined, { annotations, decisions }: Work): EntityChange[] {
  if (!revised || decisions.answered === revised.digest) return [];
  const stored = new Map(annotations.entities.map((entity) => [entityKey(entity), entity.properties]));
  return revised.changes.filter(({ from, to }) => {
    if (!to) return from && stored.has(from);
    const values = stored.get(entityKey(to));
    return !values || Object.entries(to.properties).some(([name, value]) => value && values[name] !== value);
  });
}

/** A moved entity keeps its links. A new one reopens its sentence, since nobody has looked for its links. */
export function takeChange(draft: Draft, { from, to }: EntityChange): void {
  const old = from && draft.stored(from);
  if (!to) return old && draft.deleteEntity(old);
  if (!draft.stored(entityKey(to))) {
    if (old) draft.moveEntity(entityKey(old), to);
    else {
      draft.addEntity(to);
      draft.reopenSentenceOf(to);
    }
  }
  draft.takeValues(entityKey(to), givenValues(to.properties), to);
}
