// A project's .setting.xml and the schema files that it names.
import type { PropertySchema, Schema, TypeSchema } from '../annotation/schema';
import type { Mode } from '../annotation/scheme';
import { Refusal } from '../base/refusal';
import { attributeOf, childOf, elementsOf, isWritableTag, isWritableText, parseXml, textOf, type XmlNode } from './xml';

export interface ModeSetting extends Pick<Mode, 'name' | 'schemaName' | 'follows' | 'isSingle' | 'needsPreannotation'> {
  /** In the folder `.schema`. */
  readonly files: readonly string[];
}

function isSet(node: XmlNode, attribute: string): boolean {
  return attributeOf(node, attribute).toLowerCase() === 'true';
}

/** Every mode of the schemas that the named project uses, or of all of them if it names none. */
export function readModes(xml: string, fileName: string, project: string): ModeSetting[] {
  const setting = childOf({ root: parseXml(xml, fileName) }, 'setting');
  if (!setting)
    throw new Refusal("That is not Anafora's settings: its root element is not <setting>.", { file: fileName });
  const projectNode = elementsOf(childOf(setting, 'projects'), 'project').find(
    (node) => attributeOf(node, 'name') === project,
  );
  const used = elementsOf(projectNode, 'schema').map(textOf);
  const all = elementsOf(childOf(setting, 'schemas'), 'schema');
  const own = all.filter((schema) => used.includes(attributeOf(schema, 'name')));
  const filesOf = (node: XmlNode): string[] => elementsOf(node, 'file').map(textOf);

  return (own.length > 0 ? own : all).flatMap((schema) => {
    const schemaName = attributeOf(schema, 'name');
    const modes = elementsOf(schema, 'mode');
    if (modes.length === 0) return [{ name: schemaName, schemaName, files: filesOf(schema) }];
    const modeNames = modes.map((mode) => attributeOf(mode, 'name'));
    const passName = (mode: string): string => (modeNames.includes(mode) ? `${schemaName}-${mode}` : mode);
    return modes.map((mode, i) => ({
      name: passName(modeNames[i]),
      schemaName,
      follows: passName(attributeOf(mode, 'preannotationFrom')) || undefined,
      isSingle: isSet(mode, 'directSetGold'),
      needsPreannotation: isSet(mode, 'needPreannotation'),
      files: [...filesOf(schema), ...filesOf(mode)],
    }));
  });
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
    ...(input === 'list' && {
      instanceOf: attributeOf(node, 'instanceOf')
        .split(',')
        .map((type) => type.trim())
        .filter(Boolean),
    }),
  };
}

/** Why annotations of this schema could not be written as XML, if they could not. */
export function unwritablePart({ entities }: Schema, fileName: string): string | undefined {
  for (const { type, parentsType, properties } of entities) {
    const property = properties.find(({ name }) => !isWritableTag(name));
    if (property)
      return `The property "${property.name}" of ${type} cannot be the name of an XML element. Rename it in ${fileName}, with letters, digits, "-" and "_".`;
    if (![type, parentsType, ...properties.flatMap(({ choices }) => choices)].every(isWritableText))
      return `The type ${type} has a control character, which XML cannot store. Remove it from ${fileName}.`;
  }
  return undefined;
}

/** Groups may nest, and a type's parent is the innermost. */
function typesIn(parent: XmlNode, groupTag: string, tag: string): TypeSchema[] {
  return elementsOf(parent, groupTag).flatMap((group) => [
    ...elementsOf(group, tag).map((node) => ({
      type: attributeOf(node, 'type'),
      parentsType: attributeOf(group, 'type'),
      properties: elementsOf(childOf(node, 'properties'), 'property').map(readProperty),
    })),
    ...typesIn(group, groupTag, tag),
  ]);
}

export function readSchema(xml: string, fileName: string): Schema {
  const definition = childOf(childOf({ root: parseXml(xml, fileName) }, 'schema'), 'definition');
  if (!definition)
    throw new Refusal('That is not an Anafora schema: it has no <schema><definition>.', { file: fileName });
  return {
    entities: typesIn(definition, 'entities', 'entity'),
    relations: typesIn(definition, 'relations', 'relation'),
  };
}
