// The values that a schema has no property for. Anafora refuses unknown properties, but carries `<addition>` through a save.
import { isTime, VALUE, type Properties } from '../annotation/annotations';
import { EXPERIENCER } from '../annotation/experiencer';
import { choicesOf, declaredProperties, type Schema } from '../annotation/schema';
import { childOf, textOf, type XmlNode } from './xml';

export interface Addition {
  readonly name: string;
  readonly tag: string;
  readonly belongsTo: (type: string) => boolean;
  /** Whether an undecided value is written as an empty element, to tell it from that of a file which never had one. */
  readonly keepsEmpty: boolean;
}

export const ADDITIONS: readonly Addition[] = [
  { name: VALUE, tag: 'value', belongsTo: isTime, keepsEmpty: false },
  { name: EXPERIENCER, tag: 'experiencer', belongsTo: (type) => type === 'EVENT', keepsEmpty: true },
];

export const ADDITION_TAGS: readonly string[] = ADDITIONS.map(({ tag }) => tag);

export function isDeclared(schema: Schema, type: string, name: string): boolean {
  return declaredProperties(schema, type).some((property) => property.name === name);
}

/** Those of an entity's additions that its `properties` leave open. One that a project's own choices lack is not taken. */
export function addedValues(
  addition: XmlNode | undefined,
  type: string,
  properties: Properties,
  schema: Schema,
): Properties {
  const added = ADDITIONS.flatMap(({ name, tag, belongsTo, keepsEmpty }) => {
    const element = childOf(addition, tag);
    if (!element || !belongsTo(type) || properties[name]) return [];
    const [value, choices] = [textOf(element), isDeclared(schema, type, name) ? choicesOf(schema, type, name) : []];
    const isTaken = value === '' ? keepsEmpty : choices.length === 0 || choices.includes(value);
    return isTaken ? [[name, value] as const] : [];
  });
  return Object.fromEntries(added);
}
