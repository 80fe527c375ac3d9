import {
  idNumber,
  type Annotations,
  type Entity,
  type EntityId,
  type Link,
  type OtherRelation,
  type Properties,
} from '../annotation/annotations';
import { formWithEnds, hasThymeForm, THYME_FORM } from '../annotation/linkForms';
import { isId, pointedIds } from '../annotation/pointers';
import { choicesOf, THYME, typeSchema, type Schema } from '../annotation/schema';
import { memoizeLast } from '../base/memoize';
import { Refusal } from '../base/refusal';
import { parseSpan } from '../text/span';
import { addedValues } from './additions';
import { childOf, childrenOf, elementsOf, parseXml, tagOf, textOf, type XmlNode } from './xml';

/** A file's annotations together with its tree, which carries everything else through a save. */
export interface AnaforaDocument {
  /** Without those that an adjudicator marked `not gold`, which are no labels. */
  readonly annotations: Annotations;
  readonly otherRelations: readonly OtherRelation[];
  readonly xml: string;
  readonly data: XmlNode;
  /** The text before and after `<data>`. */
  readonly prolog: string;
  readonly epilog: string;
  readonly crlf: boolean;
}

/** What Anafora's JavaScript has saved for a value that nobody gave. */
export const NOT_GIVEN = 'undefined';

/** A list repeats its element for each id. */
export function readProperties(node: XmlNode, schema: Schema): Properties {
  return valuesIn(childOf(node, 'properties'), textOf(childOf(node, 'type')), schema);
}

function valuesIn(properties: XmlNode | undefined, type: string, schema: Schema): Properties {
  const values = new Map<string, string>();
  for (const property of elementsOf(properties)) {
    const [name, text] = [tagOf(property), textOf(property)];
    const isGiven = text !== NOT_GIVEN || choicesOf(schema, type, name).includes(text);
    const earlier = values.get(name) ?? '';
    if (!isId(earlier)) values.set(name, isGiven ? text : '');
    else if (isId(text)) values.set(name, `${earlier}\n${text}`);
  }
  return Object.fromEntries(values);
}

const NO_PROPERTIES: XmlNode = { properties: [] };

/** Entities of one shape share their `<properties>` and their `<addition>`, and so their values. */
const entityValues = memoizeLast(
  (own: XmlNode, addition: XmlNode | undefined, type: string, schema: Schema): Properties => {
    const properties = valuesIn(own, type, schema);
    return { ...properties, ...addedValues(addition, type, properties, schema) };
  },
);

/** The highest id numbers anywhere in the file, adjudication and unknown relations included. */
export const highestIds = memoizeLast(({ data }: AnaforaDocument): Readonly<Record<'e' | 'r', number>> => {
  const highest = (tag: string): number =>
    elementsOf(data)
      .flatMap((group) => elementsOf(group, tag))
      .reduce((most, node) => Math.max(most, idNumber(textOf(childOf(node, 'id')))), 0);
  return { e: highest('entity'), r: highest('relation') };
});

export const MOST_ANNOTATIONS = 100_000;

/** Holds for writing as for reading, so that nothing is saved which would then be refused. */
export function requireFewEnough(xml: string, subject: string, file?: string): void {
  if ((xml.match(/<(?:entity|relation)[\s/>]/g)?.length ?? 0) > MOST_ANNOTATIONS)
    throw new Refusal(`${subject} more than the limit of ${MOST_ANNOTATIONS} entities and relations.`, { file });
}

/** Anafora stamps each file that it saves, and we never do. */
export function wasSavedByAnafora({ data }: AnaforaDocument): boolean {
  return childOf(childOf(data, 'info'), 'savetime') !== undefined;
}

/** What an adjudicator said of an item, if anything. */
export function markOf(node: XmlNode): string {
  return textOf(childOf(childOf(node, 'addition'), 'adjudication'));
}

/** Undefined unless it has two ends, each an entity in a property of its own. One of THYME's form may lack an end. */
function linkParts(kind: string, properties: Properties, schema: Schema): Omit<Link, 'id' | 'kind'> | undefined {
  const names = Object.keys(properties);
  const ends = names.filter((name) => isId(properties[name]));
  if (ends.some((name) => pointedIds(properties[name]).length > 1)) return undefined;
  const isThyme = hasThymeForm(kind, names);
  if (!isThyme && (ends.length !== 2 || ends.some((name) => /^\d+@r@/.test(properties[name])))) return undefined;
  const form = isThyme ? THYME_FORM : formWithEnds(typeSchema(schema, kind)?.properties ?? [], ends);
  const { [form.source]: source = '', [form.type ?? '']: type = '', [form.target]: target = '' } = properties;
  return { source: source as EntityId, type, target: target as EntityId, ...(!isThyme && { form }) };
}

export function readAnnotations(
  data: XmlNode,
  schema: Schema,
  isWanted: (node: XmlNode) => boolean = () => true,
): Pick<AnaforaDocument, 'annotations' | 'otherRelations'> {
  const entities: Entity[] = [];
  const links: Link[] = [];
  const otherRelations: OtherRelation[] = [];
  childrenOf(childOf(data, 'annotations')).forEach((node, origin) => {
    const tag = tagOf(node);
    if ((tag !== 'entity' && tag !== 'relation') || !isWanted(node)) return;
    const [id, type] = [textOf(childOf(node, 'id')), textOf(childOf(node, 'type'))];
    const own = childOf(node, 'properties');
    if (tag === 'entity') {
      const span = parseSpan(textOf(childOf(node, 'span')));
      const values = entityValues(own ?? NO_PROPERTIES, childOf(node, 'addition'), type, schema);
      entities.push({ id: id as EntityId, origin, type, span, properties: values });
      return;
    }
    const properties = valuesIn(own, type, schema);
    const parts = linkParts(type, properties, schema);
    if (parts) links.push({ id, origin, kind: type, ...parts });
    else otherRelations.push({ id, kind: type, ends: Object.values(properties).flatMap(pointedIds) });
  });
  return { annotations: { entities, links }, otherRelations };
}

/** The schema says which property of a project's own relation is its type. */
export function readAnafora(xml: string, fileName: string, schema: Schema = THYME): AnaforaDocument {
  requireFewEnough(xml, 'The file has', fileName);
  const data = parseXml(xml, fileName).find((node) => tagOf(node) === 'data');
  if (!data)
    throw new Refusal('That is not an Anafora file: its root element is not <data>.', {
      file: fileName,
      cure: 'openFile',
    });

  const close = xml.lastIndexOf('</data>');
  return {
    ...readAnnotations(data, schema, (node) => markOf(node) !== 'not gold'),
    xml,
    data,
    prolog: /^(?:\s|<\?[^]*?\?>|<!--[^]*?-->)*/.exec(xml)?.[0] ?? '',
    epilog: close < 0 ? '\n' : xml.slice(close + '</data>'.length),
    crlf: xml.includes('\r\n'),
  };
}

export const EMPTY_DOCUMENT: AnaforaDocument = readAnafora(
  `<?xml version="1.0" encoding="UTF-8"?>
<data>
	<info>
		<progress>in-progress</progress>
	</info>
	<schema path="./" protocol="file">temporal.schema.xml</schema>
	<annotations>
	</annotations>
</data>
`,
  'a new file',
);
