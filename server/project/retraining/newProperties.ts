// The properties that a project annotates, and that the base model does not suggest.
import { EXPERIENCER } from '../../core/annotation/experiencer';
import type { Schema } from '../../core/annotation/schema';
import { groupBy } from '../../core/base/collections';
import type { LabelSets } from '../../model/network/config';
import { isModelled } from '../../model/network/labels';
import type { LabelledNote } from '../../model/network/targets';
import { HEAD_NAME } from '../../model/training/settings';

/** Two of a property's values must be this common. Most files have a default for many properties that nobody sets. */
const FEWEST_USES = 5;

/** Each with its entity type. experiencerHead.ts sees to the Experiencer, which many files leave out. */
export function newProperties(
  schemas: Iterable<Schema>,
  notes: readonly LabelledNote[],
  { owners }: LabelSets,
): Record<string, string> {
  const entities = notes.flatMap(({ annotations }) => annotations.entities);
  const types = [...schemas].flatMap((schema) => schema.entities).filter(({ type }) => isModelled(type));
  const heads = types.flatMap(({ type, properties }) =>
    properties.flatMap(({ name, input, choices }) => {
      if (input !== 'choice' || name === EXPERIENCER || Object.hasOwn(owners, name) || !HEAD_NAME.test(name)) return [];
      const used = entities.filter((entity) => entity.type === type && choices.includes(entity.properties[name]));
      const common = groupBy(used, (entity) => entity.properties[name]).filter(({ length }) => length >= FEWEST_USES);
      return common.length >= 2 ? [[name, type] as const] : [];
    }),
  );
  return Object.fromEntries(heads);
}
