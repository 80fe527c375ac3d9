// An Anafora file with its spans in other places. Whatever else it holds stays as it was.
import { resolveLinks, type Entity, type ResolvedLink } from '../annotation/annotations';
import type { Schema } from '../annotation/schema';
import { formatSpan, parseSpan, type Span } from '../text/span';
import { readAnnotations, type AnaforaDocument } from './read';
import { mapChildren, writeAnafora } from './write';
import { childOf, tagOf, textOf, withText, type XmlNode } from './xml';

type Move = (span: Span) => Span | undefined;

export interface MovedFile {
  readonly xml: string;
  /** How many entities and links have a place. */
  readonly kept: number;
  /** Those that have none, as they were. A link goes with either of its ends. */
  readonly lostEntities: readonly Entity[];
  readonly lostLinks: readonly ResolvedLink[];
}

/** The fields of `<addition>` by which an adjudication pairs two people's items. */
const PAIRINGS = ['comparePair', 'compareEntity', 'compareRelation'];

/** A pair that lost an item loses its stub, and its other item stands alone. */
function withPairsMoved(data: XmlNode, move: Move, lost: ReadonlySet<string>): XmlNode {
  const isBroken = (field: XmlNode | undefined): boolean =>
    textOf(field)
      .split(',')
      .some((id) => lost.has(id));
  const unpaired = (addition: XmlNode): XmlNode =>
    mapChildren(addition, (field) => (PAIRINGS.includes(tagOf(field)) && isBroken(field) ? undefined : field));
  const change = (node: XmlNode, tag: string, to: (child: XmlNode) => XmlNode): XmlNode =>
    childOf(node, tag) ? mapChildren(node, (child) => (tagOf(child) === tag ? to(child) : child)) : node;
  const moveStub = (stub: XmlNode): XmlNode | undefined =>
    PAIRINGS.some((tag) => isBroken(childOf(childOf(stub, 'addition'), tag)))
      ? undefined
      : change(stub, 'span', (span) => withText(span, formatSpan(move(parseSpan(textOf(span))) ?? [])));

  const items = change(data, 'annotations', (group) =>
    mapChildren(group, (item) => change(item, 'addition', unpaired)),
  );
  return change(items, 'adjudication', (group) => mapChildren(group, moveStub));
}

/** Items that an adjudicator marked `not gold` move too. */
export function moveAnafora(document: AnaforaDocument, move: Move, schema: Schema): MovedFile {
  const all = readAnnotations(document.data, schema).annotations;
  const spans = new Map(all.entities.map((entity) => [entity, move(entity.span)]));
  const lostEntities = all.entities.filter((entity) => !spans.get(entity));
  const lostLinks = resolveLinks(all).filter(({ source, target }) => !spans.get(source) || !spans.get(target));
  const gone = new Set(lostLinks.map(({ link }) => link));
  const links = all.links.filter((link) => !gone.has(link));
  const entities = [...spans].flatMap(([entity, span]) => (span ? [{ ...entity, span }] : []));
  const data = withPairsMoved(document.data, move, new Set([...lostEntities, ...gone].map(({ id }) => id)));
  const xml = writeAnafora({ ...document, data, annotations: all }, { entities, links }, { schema });
  return { xml, kept: entities.length + links.length, lostEntities, lostLinks };
}
