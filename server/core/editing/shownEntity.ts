// An entity as it is shown: each of its values from a decision, an earlier guess, the model or the schema's default.
import { entityKey, givenValues, VALUE, type Entity, type Properties } from '../annotation/annotations';
import { likeliestValues, scoresWithin, type PropertyScores } from '../annotation/candidates';
import { isId } from '../annotation/pointers';
import { hasEmptyDefault, typeSchema, type Schema } from '../annotation/schema';
import { memoizeLast } from '../base/memoize';
import type { ProposedEntity, ShownEntity, ShownValue } from './view';

/**
 * An empty value is undecided. A missing one is the default, as in Anafora. A missing added one is suggested only with
 * the entity's other attributes, so that finished work stays finished.
 */
function shownValues(
  schema: Schema,
  type: string,
  stored: Properties | undefined,
  predicted: Properties,
  guessed: Properties = {},
): ShownValue[] {
  const known = typeSchema(schema, type)?.properties ?? [];
  const names = new Set([
    ...known.map(({ name }) => name),
    ...Object.keys(stored ?? {}),
    ...Object.keys(guessed),
    VALUE,
  ]);
  return [...names].flatMap((name) => {
    const { initial = '', choices = [], isAdded } = known.find((property) => property.name === name) ?? {};
    const decided = stored ? (stored[name] ?? (isAdded ? '' : initial)) : '';
    const guess = guessed[name] === initial ? '' : guessed[name];
    const isOffered = choices.includes(predicted[name]) || (name === VALUE && predicted[name]);
    const isUnasked = isAdded && stored && !(name in stored);
    if (isUnasked && !(isOffered && hasEmptyDefault(schema, { type, properties: stored }))) return [];
    const value = decided || guess || (isOffered ? predicted[name] : initial);
    return value === '' ? [] : [{ name, value, confirmed: decided !== '', isDefault: value === initial }];
  });
}

/** Many of a file's entities share one object for their values. */
const storedValues = memoizeLast((stored: Properties, schema: Schema, type: string) =>
  shownValues(schema, type, stored, {}),
);

function show(
  entity: Entity | ProposedEntity,
  schema: Schema,
  sentence: number,
  allScores: PropertyScores | undefined,
  preannotated: Properties | undefined,
  guessed: Properties | undefined,
): ShownEntity {
  const { type, span } = entity;
  const scores = allScores ? scoresWithin(schema, type, allScores) : {};
  const confirmed = 'id' in entity;
  const stored = confirmed ? entity.properties : undefined;
  const values =
    stored && !allScores && !preannotated && !guessed
      ? storedValues(stored, schema, type)
      : shownValues(schema, type, stored, { ...likeliestValues(scores), ...givenValues(preannotated ?? {}) }, guessed);
  return {
    key: entityKey(entity),
    type,
    span,
    confirmed,
    suggestedBy: confirmed ? undefined : entity.source,
    score: confirmed ? undefined : entity.score,
    values,
    scores,
    sentence,
  };
}

export function withPointersNamed(entity: ShownEntity, name: (value: string) => string): ShownEntity {
  if (!entity.values.some(({ value }) => isId(value))) return entity;
  const values = entity.values.map((each) => (isId(each.value) ? { ...each, pointsTo: name(each.value) } : each));
  return { ...entity, values };
}

/** An edit leaves nearly every entity as it was. */
export const showEntity: typeof show = memoizeLast(show);
