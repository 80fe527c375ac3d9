import type { Entity, Properties } from './annotations';

export interface PropertySchema {
  readonly name: string;
  readonly input: 'text' | 'choice' | 'multichoice' | 'list';
  readonly choices: readonly string[];
  /** Empty when the property has no default. */
  readonly initial: string;
  /** Of a list: the types that it may point to. */
  readonly instanceOf?: readonly string[];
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

export const THYME: Schema = {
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
};

export function typeSchema(schema: Schema, type: string): TypeSchema | undefined {
  return schema.entities.find((t) => t.type === type) ?? schema.relations.find((t) => t.type === type);
}

export function choicesOf(schema: Schema, type: string, property: string): readonly string[] {
  return typeSchema(schema, type)?.properties.find(({ name }) => name === property)?.choices ?? [];
}

/** Every property of the type and no other: Anafora refuses unknown ones, and cTAKES assumes them all. */
export function completeProperties(schema: Schema, type: string, values: Properties): Properties {
  const known = typeSchema(schema, type)?.properties;
  return known ? Object.fromEntries(known.map(({ name, initial }) => [name, values[name] ?? initial])) : values;
}

/** Every property of the type, undecided. */
export function emptyProperties(schema: Schema, type: string): Properties {
  return Object.fromEntries((typeSchema(schema, type)?.properties ?? []).map(({ name }) => [name, '']));
}

/** Whether it has an empty value that Anafora would read as the default. */
export function hasEmptyDefault(schema: Schema, { type, properties }: Entity): boolean {
  return (typeSchema(schema, type)?.properties ?? []).some(
    ({ name, initial }) => initial !== '' && properties[name] === '',
  );
}
