// What would be lost if one Anafora file took the place of another.
import { resolveLinks } from '../annotation/annotations';
import { namesIn } from '../annotation/linkForms';
import { countLost } from '../annotation/overwrite';
import { plural } from '../base/plural';
import { ADDITION_TAGS } from './additions';
import type { AnaforaDocument } from './read';
import { childOf, childrenOf, elementsOf, isBlank, tagOf, textOf, type XmlNode } from './xml';

/** One line for each attribute, text and empty element below a node. */
function leaves(node: XmlNode, above: string): string[] {
  if (isBlank(node)) return [];
  if (tagOf(node) === '#text') return [`${above}=${String(node['#text']).trim()}`];
  const path = `${above}/${tagOf(node)}[${textOf(childOf(node, 'id'))}]${JSON.stringify(node[':@'] ?? '')}`;
  const below = childrenOf(node).flatMap((child) => leaves(child, path));
  return below.length > 0 ? below : [path];
}

function except(node: XmlNode | undefined, tags: readonly string[]): XmlNode[] {
  return childrenOf(node).filter((child) => !tags.includes(tagOf(child)));
}

/** All that a file says beyond its entities and links: other relations, comments, additions, adjudication. */
function otherContent({ annotations, data, prolog, epilog }: AnaforaDocument): string[] {
  const entities = new Set(annotations.entities.map(({ origin }) => origin));
  const links = new Map(resolveLinks(annotations).map(({ link }) => [link.origin, link]));
  const inAnnotations = childrenOf(childOf(data, 'annotations')).flatMap((node, origin) => {
    if (!entities.has(origin) && !links.has(origin)) return leaves(node, '');
    const properties = childOf(node, 'properties');
    const known = links.has(origin) ? namesIn(links.get(origin)?.form) : elementsOf(properties).map(tagOf);
    const rest = [
      ...except(node, ['id', 'span', 'type', 'parentsType', 'properties', 'addition']),
      ...except(properties, known),
      ...except(childOf(node, 'addition'), links.has(origin) ? [] : ADDITION_TAGS),
    ];
    return rest.flatMap((child) => leaves(child, textOf(childOf(node, 'id'))));
  });
  const around = [
    ...except(data, ['annotations', 'info', 'schema']),
    ...except(childOf(data, 'info'), ['progress', 'savetime']),
  ];
  return [
    ...inAnnotations,
    ...around.flatMap((node) => leaves(node, '')),
    ...((prolog + epilog).match(/<!--[^]*?-->/g) ?? []),
  ];
}

export function losesOtherContent(old: AnaforaDocument, next: AnaforaDocument): boolean {
  const kept = new Set(otherContent(next));
  return otherContent(old).some((leaf) => !kept.has(leaf));
}

/** Such as "3 annotations". Undefined if nothing is lost. */
export function describeLoss(old: AnaforaDocument, next: AnaforaDocument): string | undefined {
  const lost = countLost(old.annotations, next.annotations);
  if (lost > 0) return plural(lost, 'annotation');
  return losesOtherContent(old, next) ? 'content besides entities and links' : undefined;
}
