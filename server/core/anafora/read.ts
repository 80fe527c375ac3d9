import {
  idNumber,
  isLinkRelation,
  isTime,
  VALUE,
  type Annotations,
  type Entity,
  type EntityId,
  type Link,
  type Properties,
} from '../annotation/annotations';
import { Refusal } from '../base/refusal';
import { parseSpan } from '../text/span';
import { childOf, childrenOf, elementsOf, parseXml, tagOf, textOf, type XmlNode } from './xml';

/** A file's annotations together with its tree, which carries everything else through a save. */
export interface AnaforaDocument {
  /** Without those that an adjudicator marked `not gold`, which are no labels. */
  readonly annotations: Annotations;
  readonly xml: string;
  readonly data: XmlNode;
  /** The text before and after `<data>`. */
  readonly prolog: string;
  readonly epilog: string;
  readonly crlf: boolean;
  /** The highest id number anywhere in the file, adjudication and unknown relations included. */
  readonly highestId: Readonly<Record<'e' | 'r', number>>;
}

function readProperties(node: XmlNode): Properties {
  return Object.fromEntries(
    elementsOf(childOf(node, 'properties')).map((property) => [tagOf(property), textOf(property)]),
  );
}

/** Where the schema has no property for a time's value, it is in `<addition>`, which Anafora carries along. */
function entityProperties(node: XmlNode, type: string): Properties {
  const properties = readProperties(node);
  const added = isTime(type) && !properties[VALUE] && textOf(childOf(childOf(node, 'addition'), 'value'));
  return added ? { ...properties, [VALUE]: added } : properties;
}

function highestId(data: XmlNode, tag: string): number {
  const nodes = elementsOf(data).flatMap((group) => elementsOf(group, tag));
  return nodes.reduce((highest, node) => Math.max(highest, idNumber(textOf(childOf(node, 'id')))), 0);
}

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

export function readAnnotations(data: XmlNode, isWanted: (node: XmlNode) => boolean = () => true): Annotations {
  const entities: Entity[] = [];
  const links: Link[] = [];
  childrenOf(childOf(data, 'annotations')).forEach((node, origin) => {
    if (!isWanted(node)) return;
    const [id, type] = [textOf(childOf(node, 'id')), textOf(childOf(node, 'type'))];
    if (tagOf(node) === 'entity') {
      entities.push({
        id: id as EntityId,
        origin,
        type,
        span: parseSpan(textOf(childOf(node, 'span'))),
        properties: entityProperties(node, type),
      });
    } else if (tagOf(node) === 'relation' && isLinkRelation(type, Object.keys(readProperties(node)))) {
      const { Source = '', Type = '', Target = '' } = readProperties(node);
      links.push({ id, origin, kind: type, source: Source as EntityId, type: Type, target: Target as EntityId });
    }
  });
  return { entities, links };
}

export function readAnafora(xml: string, fileName: string): AnaforaDocument {
  requireFewEnough(xml, 'The file has', fileName);
  const data = parseXml(xml, fileName).find((node) => tagOf(node) === 'data');
  if (!data)
    throw new Refusal('That is not an Anafora file: its root element is not <data>.', {
      file: fileName,
      cure: 'openFile',
    });

  const close = xml.lastIndexOf('</data>');
  return {
    annotations: readAnnotations(data, (node) => markOf(node) !== 'not gold'),
    xml,
    data,
    prolog: /^(?:\s|<\?[^]*?\?>|<!--[^]*?-->)*/.exec(xml)?.[0] ?? '',
    epilog: close < 0 ? '\n' : xml.slice(close + '</data>'.length),
    crlf: xml.includes('\r\n'),
    highestId: { e: highestId(data, 'entity'), r: highestId(data, 'relation') },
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
