// What the model says of each entity: its values, and its likeliest links. Guidelines are written in such terms.
import { parseEntityKey, type EntityKey } from '../../core/annotation/annotations';
import { likeliestValues } from '../../core/annotation/candidates';
import type { ScoredEntities } from '../network/decode';

export type Traits = Readonly<
  Record<
    'DocTimeRel' | 'Polarity' | 'ContextualModality' | 'Type' | 'Class' | 'container' | 'contents',
    string | undefined
  >
>;

/** `container` is the type of a link to the entity and of its source, and `contents` likewise of one from it. */
export function traitsOf({ sections, properties, links }: ScoredEntities): Map<EntityKey, Traits> {
  const [containers, contents] = [new Map<EntityKey, string>(), new Map<EntityKey, string>()];
  for (const { source, type, target } of links.filter(({ score }) => score >= 0.5).sort((a, b) => a.score - b.score)) {
    containers.set(target, type + parseEntityKey(source).type);
    contents.set(source, type + parseEntityKey(target).type);
  }
  const traits = (key: EntityKey): Traits => {
    const { DocTimeRel, Polarity, ContextualModality, Type, Class } = likeliestValues(properties[key]);
    return {
      DocTimeRel,
      Polarity,
      ContextualModality,
      Type,
      Class,
      container: containers.get(key),
      contents: contents.get(key),
    };
  };
  return new Map(sections.flatMap(({ entities }) => entities.map(({ key }) => [key, traits(key)])));
}
