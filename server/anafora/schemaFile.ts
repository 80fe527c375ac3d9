// A project's .setting.xml and the schema files that it names.
import type { PropertySchema, Schema, TypeSchema } from '../annotation/schema';
import { attributeOf, childOf, elementsOf, isWritableTag, isWritableText, parseXml, textOf, type XmlNode } from './xml';

/** The files of the schema called Temporal, over all of its modes. */
export function temporalSchemaFiles(xml: string, fileName: string): string[] {
  const schemas = elementsOf(childOf(childOf({ root: parseXml(xml, fileName) }, 'setting'), 'schemas'), 'schema');
  const temporal = schemas.filter((schema) => attributeOf(schema, 'name') === 'Temporal');
  return [
    ...new Set(
      temporal
        .flatMap((schema) => [schema, ...elementsOf(schema, 'mode')])
        .flatMap((node) => elementsOf(node, 'file'))
        .map(textOf),
    ),
  ];
}

function readProperty(node: XmlNode): PropertySchema {
  const input =
    (['choice', 'multichoice', 'list'] as const).find((kind) => kind === attributeOf(node, 'input')) ?? 'text';
  // The first choice is the default, so a leading comma means none. DocTimeRel is never taken for granted.
  const choices =
    input === 'choice' || input === 'multichoice'
      ? textOf(node)
          .split(',')
          .map((choice) => choice.trim())
      : [''];
  return {
    name: attributeOf(node, 'type'),
    input,
    choices: choices.filter(Boolean),
    initial: attributeOf(node, 'type') === 'DocTimeRel' ? '' : choices[0],
  };
}

function requireWritable({ type, parentsType, properties }: TypeSchema, fileName: string): void {
  const unwritable = properties.find(({ name }) => !isWritableTag(name));
  if (unwritable)
    throw new Error(
      `The property "${unwritable.name}" of ${type} cannot be the name of an XML element. Rename it in ${fileName}, with letters, digits, "-" and "_".`,
    );
  if (![type, parentsType, ...properties.flatMap(({ choices }) => choices)].every(isWritableText))
    throw new Error(`The type ${type} has a control character, which XML cannot store. Remove it from ${fileName}.`);
}

export function readSchema(xml: string, fileName: string): Schema {
  const definition = childOf(childOf({ root: parseXml(xml, fileName) }, 'schema'), 'definition');
  if (!definition) throw new Error(`${fileName} is not an Anafora schema: it has no <schema><definition>.`);
  const types = (groupTag: string, tag: string): TypeSchema[] =>
    elementsOf(definition, groupTag).flatMap((group) =>
      elementsOf(group, tag).map((node) => ({
        type: attributeOf(node, 'type'),
        parentsType: attributeOf(group, 'type'),
        properties: elementsOf(childOf(node, 'properties'), 'property').map(readProperty),
      })),
    );
  const entities = types('entities', 'entity');
  for (const entity of entities) requireWritable(entity, fileName);
  return { entities, relations: types('relations', 'relation') };
}
