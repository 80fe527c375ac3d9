import type { Entity, Properties } from './annotations';
import { withExperiencer } from './experiencer';

export interface PropertySchema {
  readonly name: string;
  readonly input: 'text' | 'choice' | 'multichoice' | 'list';
  readonly choices: readonly string[];
  /** Empty when the property has no default. */
  readonly initial: string;
  /** Of a list: the types that it may point to. */
  readonly instanceOf?: readonly string[];
  /**
   * The project's schema file lacks it, so Anafora does not know it. An entity without it has not been asked: that is
   * neither a decision for the default nor a decision to be made.
   */
  readonly isAdded?: boolean;
}

export interface TypeSchema {
  readonly type: string;
  readonly parentsType: string;
  readonly properties: readonly PropertySchema[];
}

export interface Schema {
  readonly entities: readonly TypeSchema[];
  readonly relations: readonly TypeSchema[];
}

function choice(name: string, choices: string[], initial: string = choices[0]): PropertySchema {
  return { name, input: 'choice', choices, initial };
}

function entity(type: string, properties: PropertySchema[] = []): TypeSchema {
  return { type, parentsType: 'TemporalEntities', properties };
}

function relation(type: string, linkTypes: string[]): TypeSchema {
  const end = (name: string): PropertySchema => ({ name, input: 'list', choices: [], initial: '' });
  return {
    type,
    parentsType: 'TemporalRelations',
    properties: [end('Source'), choice('Type', linkTypes), end('Target')],
  };
}

export const THYME: Schema = withExperiencer({
  entities: [
    entity('EVENT', [
      choice('DocTimeRel', ['BEFORE', 'OVERLAP', 'AFTER', 'BEFORE/OVERLAP'], ''),
      choice('Type', ['N/A', 'EVIDENTIAL', 'ASPECTUAL']),
      choice('Degree', ['N/A', 'LITTLE', 'MOST']),
      choice('Polarity', ['POS', 'NEG']),
      choice('ContextualModality', ['ACTUAL', 'HYPOTHETICAL', 'HEDGED', 'GENERIC']),
      choice('ContextualAspect', ['N/A', 'INTERMITTENT', 'NOVEL']),
      choice('Permanence', ['UNDETERMINED', 'FINITE', 'PERMANENT']),
    ]),
    entity('TIMEX3', [choice('Class', ['DATE', 'TIME', 'DURATION', 'QUANTIFIER', 'PREPOSTEXP', 'SET'])]),
    entity('DOCTIME'),
    entity('SECTIONTIME'),
  ],
  relations: [
    relation('TLINK', ['CONTAINS', 'OVERLAP', 'BEFORE', 'BEGINS-ON', 'ENDS-ON']),
    relation('ALINK', ['INITIATES', 'CONTINUES', 'TERMINATES', 'REINITIATES']),
  ],
});

export function typeSchema(schema: Schema, type: string): TypeSchema | undefined {
  return schema.entities.find((t) => t.type === type) ?? schema.relations.find((t) => t.type === type);
}

export function propertyOf(schema: Schema, type: string, name: string): PropertySchema | undefined {
  return typeSchema(schema, type)?.properties.find((property) => property.name === name);
}

export function choicesOf(schema: Schema, type: string, property: string): readonly string[] {
  return propertyOf(schema, type, property)?.choices ?? [];
}

/** The properties of the type that Anafora knows. */
export function declaredProperties(schema: Schema, type: string): PropertySchema[] {
  return (typeSchema(schema, type)?.properties ?? []).filter(({ isAdded }) => !isAdded);
}

/** Every declared property, since cTAKES assumes them all, and the added ones that are given. Anafora refuses any other. */
export function completeProperties(schema: Schema, type: string, values: Properties): Properties {
  const known = typeSchema(schema, type)?.properties.filter(({ name, isAdded }) => !isAdded || name in values);
  return known ? Object.fromEntries(known.map(({ name, initial }) => [name, values[name] ?? initial])) : values;
}

/** Every declared property of the type, undecided. */
export function emptyProperties(schema: Schema, type: string): Properties {
  return Object.fromEntries(declaredProperties(schema, type).map(({ name }) => [name, '']));
}

/** Whether it has an empty value that Anafora would read as the default. */
export function hasEmptyDefault(schema: Schema, { type, properties }: Pick<Entity, 'type' | 'properties'>): boolean {
  return (typeSchema(schema, type)?.properties ?? []).some(
    ({ name, initial }) => initial !== '' && properties[name] === '',
  );
}
