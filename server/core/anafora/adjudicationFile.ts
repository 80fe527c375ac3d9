// Anafora's adjudication file, and the gold that it ends as. See docs/formats.md.
import { present, type Comparison, type EntityMatch, type LinkMatch } from '../adjudication/differences';
import { marksOfWork, type Mark, type Marked } from '../adjudication/marks';
import { Rulings } from '../adjudication/rulings';
import {
  canonicalKey,
  entityKey,
  formatId,
  GOLD,
  idNumber,
  ownerOf,
  resolveLinks,
  type Annotations,
  type Entity,
  type EntityId,
  type EntityKey,
  type Link,
  type LinkRef,
} from '../annotation/annotations';
import { formOf, namesIn, THYME_FORM } from '../annotation/linkForms';
import { isId } from '../annotation/pointers';
import { declaredProperties, type Schema } from '../annotation/schema';
import type { Work } from '../annotation/work';
import { memoizeLast } from '../base/memoize';
import { EMPTY_DOCUMENT, markOf, readAnnotations, readProperties, type AnaforaDocument } from './read';
import { nodeOf, writeAnafora, writeTree } from './write';
import {
  append,
  childOf,
  childrenOf,
  elementsOf,
  prebuilt,
  setChildText,
  tagOf,
  textOf,
  updateChild,
  type XmlNode,
} from './xml';

type Match = EntityMatch | LinkMatch;

/** All of a file's items, whatever their marks, and what those say. Gold's own items count unless marked otherwise. */
export function readMarks({ data }: AnaforaDocument, schema: Schema): { all: Annotations; marked: Marked } {
  const all = readAnnotations(data, schema).annotations;
  const nodes = childrenOf(childOf(data, 'annotations'));
  const marks = new Map<string, Mark>();
  for (const { id, origin = -1 } of [...all.entities, ...all.links]) {
    const mark = markOf(nodes[origin]) || (ownerOf(id) === GOLD && 'gold');
    if (mark === 'gold' || mark === 'not gold') marks.set(id, mark);
  }
  const isOwn = ({ id }: Entity | Link): boolean => ownerOf(id) === GOLD && marks.get(id) === 'gold';
  const links = resolveLinks(all).flatMap(({ link, ref }) => (isOwn(link) ? [ref] : []));
  return { all, marked: { marks, entities: all.entities.filter(isOwn), links } };
}

/** What a file holds that is neither an entity with plain values nor a link, and so would be missing from the gold. */
export function beyondAdjudication({ data }: AnaforaDocument, schema: Schema): string | undefined {
  const { annotations, otherRelations } = readAnnotations(data, schema);
  const other = [...otherRelations, ...annotations.links.filter(({ kind, form }) => form && !formOf(schema, kind))].at(
    0,
  );
  if (other) return `relations of the type ${other.kind}`;
  const links = new Set(annotations.links.map(({ origin }) => origin));
  for (const [origin, node] of childrenOf(childOf(data, 'annotations')).entries()) {
    const type = textOf(childOf(node, 'type'));
    const isBeyond = ([name, value]: [string, string]): boolean =>
      links.has(origin) ? value !== '' && !namesIn(formOf(schema, type)).includes(name) : isId(value);
    const [name] = Object.entries(readProperties(node, schema)).find(isBeyond) ?? [];
    if (name) return `the property ${name} of ${type}`;
  }
  return undefined;
}

function itemsOf(match: Match): (Entity | Link)[] {
  return 'names' in match ? present(match.sides) : present(match.sides).map(({ link }) => link);
}

/** Anafora's name for two items that it shows side by side. It has no way to show two types, or gold's own. */
function hasStub(match: Match): boolean {
  const items = itemsOf(match);
  const isOfTwoTypes = 'names' in match && match.kind === 'type';
  return items.length === 2 && !isOfTwoTypes && items.every(({ id }) => ownerOf(id) !== GOLD);
}

/** New gold ids, above every number in use. The pairs come first. */
class GoldIds {
  readonly stubs = new Map<Match, string>();
  private readonly highest = { e: 0, r: 0 };

  constructor(
    { entities, links }: Comparison,
    private readonly task: string,
  ) {
    for (const [kind, matches] of [['e', entities] as const, ['r', links] as const]) {
      for (const { id } of matches.flatMap(itemsOf)) this.highest[kind] = Math.max(this.highest[kind], idNumber(id));
      for (const match of matches) if (hasStub(match)) this.stubs.set(match, this.next(kind));
    }
  }

  next(kind: 'e' | 'r'): string {
    return formatId(++this.highest[kind], kind, { task: this.task, annotator: GOLD });
  }
}

function withAddition(node: XmlNode, fields: Readonly<Record<string, string>>): XmlNode {
  if (Object.keys(fields).length === 0) return node;
  return updateChild(node, 'addition', 2, (addition) =>
    Object.entries(fields).reduce((result, [tag, text]) => setChildText(result, tag, text, 3), addition),
  );
}

const markedNode = memoizeLast((item: Entity | Link, schema: Schema, mark?: Mark, pair?: string): XmlNode => {
  const fields = { ...(mark && { adjudication: mark }), ...(pair && { comparePair: pair }) };
  return prebuilt(withAddition(nodeOf(item, schema), fields));
});

const stubNode = memoizeLast((match: Match, id: string, schema: Schema): XmlNode => {
  const items = itemsOf(match);
  const whole = nodeOf({ ...items[0], id } as Entity | Link, schema);
  const fields = elementsOf(whole).filter((child) => !['properties', 'addition'].includes(tagOf(child)));
  const differing = differingNames(match, schema);
  const indexes = declaredProperties(schema, textOf(childOf(whole, 'type'))).flatMap(({ name }, i) =>
    differing.includes(name) ? [i] : [],
  );
  return prebuilt(
    withAddition(append({ [tagOf(whole)]: [] }, fields, 2), {
      ['names' in match ? 'compareEntity' : 'compareRelation']: items.map((item) => item.id).join(),
      diffProp: indexes.join(),
    }),
  );
});

function differingNames(match: Match, schema: Schema): readonly string[] {
  if ('names' in match) return match.names;
  const [a, b] = present(match.sides).map(({ ref }) => ref);
  const isReversed = a.source === b.target || a.target === b.source;
  const { source, type = '', target } = formOf(schema, a.kind) ?? THYME_FORM;
  return [...(isReversed && match.kind === 'type' ? [source, target] : []), ...(a.type === b.type ? [] : [type])];
}

export function writeAdjudication(comparison: Comparison, work: Work, schema: Schema, task: string): string {
  const rulings = new Rulings(comparison, work, schema);
  const { marks, ...own } = marksOfWork(comparison, work, rulings, schema);
  const ids = new GoldIds(comparison, task);
  const ownEntities = own.entities.map((entity) => ({ ...entity, id: ids.next('e') as EntityId }));
  const shared = comparison.entities
    .flatMap(({ sides }) => present(sides))
    .filter(({ id }) => ownerOf(id) === GOLD && marks.get(id) === 'gold');
  const goldIds = new Map([...shared, ...ownEntities].map((entity) => [entityKey(entity), entity.id]));
  const ownLinks = own.links.map((ref) => linkOf(ref, ids.next('r'), goldIds));

  /** A link whose end lost to an entity of gold's own is handed to that. */
  const end = (entity: Entity): EntityId =>
    (marks.get(entity.id) === 'not gold' && goldIds.get(rulings.placeOf(entityKey(entity)) as EntityKey)) || entity.id;
  const nodes = new Map<string, XmlNode>();
  const add = (item: Entity | Link, match: Match, side: number): void => {
    const stub = ids.stubs.get(match);
    nodes.set(item.id, markedNode(item, schema, marks.get(item.id), stub && `${itemsOf(match)[1 - side].id},${stub}`));
  };
  for (const side of [0, 1])
    for (const match of comparison.entities) if (match.sides[side]) add(match.sides[side], match, side);
  for (const entity of ownEntities) nodes.set(entity.id, markedNode(entity, schema, 'gold'));
  for (const side of [0, 1]) {
    for (const match of comparison.links) {
      if (!match.sides[side]) continue;
      const { link, source, target } = match.sides[side];
      const isAsItWas = end(source) === link.source && end(target) === link.target;
      add(isAsItWas ? link : { ...link, source: end(source), target: end(target) }, match, side);
    }
  }
  for (const link of ownLinks) nodes.set(link.id, markedNode(link, schema, 'gold'));

  const stubs = [...ids.stubs].map(([match, id]) => stubNode(match, id, schema));
  const data = updateChild(EMPTY_DOCUMENT.data, 'annotations', 0, (group) => append(group, [...nodes.values()], 1));
  return writeTree(
    EMPTY_DOCUMENT,
    updateChild(data, 'adjudication', 0, (group) => append(group, stubs, 1)),
  );
}

function linkOf(ref: LinkRef, id: string, ids: ReadonlyMap<EntityKey, EntityId>): Link {
  return { ...ref, id, source: ids.get(ref.source) as EntityId, target: ids.get(ref.target) as EntityId };
}

/** What came of a pair takes its stub's id, and an earlier pass's gold keeps its own. */
export function writeGold(comparison: Comparison, work: Work, schema: Schema, task: string): string {
  const rulings = new Rulings(comparison, work, schema);
  const ids = new GoldIds(comparison, task);
  const inherited = new Map<string | undefined, string | undefined>();
  for (const match of comparison.entities) {
    const [first] = present(match.sides);
    const id = ids.stubs.get(match) ?? (ownerOf(first.id) === GOLD ? first.id : undefined);
    if (id) inherited.set(rulings.placeOf(entityKey(first)), id);
  }
  for (const match of comparison.links) {
    const refs = present(match.sides).flatMap(({ ref }) => rulings.placed(ref) ?? []);
    const held = refs.map(canonicalKey).filter((key) => !inherited.has(key));
    for (const key of held) inherited.set(key, ids.stubs.get(match));
  }
  const used = new Set<string>();
  const idFor = (key: string, kind: 'e' | 'r'): string => {
    const known = inherited.get(key);
    const id = known && !used.has(known) ? known : ids.next(kind);
    used.add(id);
    return id;
  };
  const entities = work.annotations.entities.map(({ type, span, properties }) => ({
    id: idFor(entityKey({ type, span }), 'e') as EntityId,
    type,
    span,
    properties,
  }));
  const entityIds = new Map(entities.map((entity) => [entityKey(entity), entity.id]));
  const links = resolveLinks(work.annotations).map(({ ref }) => linkOf(ref, idFor(canonicalKey(ref), 'r'), entityIds));
  return writeAnafora(EMPTY_DOCUMENT, { entities, links }, { schema, progress: 'completed' });
}
