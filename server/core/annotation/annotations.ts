import type { $brand } from 'zod';
import { memoizeLast } from '../base/memoize';
import { extent, formatSpan, parseSpan, type Span } from '../text/span';
import { isSymmetric } from './linkTypes';
import { mapPointers } from './pointers';

/** Identifies an entity within one file. */
export type EntityId = string & $brand<'EntityId'>;
/** Identifies an entity by type and span, so it is the same in every file and model run. */
export type EntityKey = string & $brand<'EntityKey'>;
export type LinkKey = string & $brand<'LinkKey'>;
export type ItemKey = EntityKey | LinkKey;

export type Properties = Readonly<Record<string, string>>;

/** The properties that have a value. */
export function givenValues(properties: Properties): Properties {
  return Object.fromEntries(Object.entries(properties).filter(([, value]) => value));
}

/** An entity as people tell it apart: by type and place, whatever its id. */
export interface Mention {
  readonly type: string;
  readonly span: Span;
}

interface Stored {
  readonly id: string;
  /** Position in the file it was read from. Ids cannot serve, since real files repeat them. */
  readonly origin?: number;
}

export interface Entity extends Mention, Stored {
  readonly id: EntityId;
  readonly properties: Properties;
}

export function isTime(type: string): boolean {
  return ['TIMEX3', 'DOCTIME', 'SECTIONTIME'].includes(type);
}

/** The property that holds a time's TimeML value, whether or not the schema has it. */
export const VALUE = 'Value';

/** TLINK, ALINK, or a project's own relation with two ends. */
export type LinkKind = string;

/** The names of the properties that hold a link's parts. Without one for the type, that is empty. */
export interface LinkForm {
  readonly source: string;
  readonly type?: string;
  readonly target: string;
}

/** A link apart from any file. */
export interface LinkRef {
  readonly kind: LinkKind;
  readonly source: EntityKey;
  readonly type: string;
  readonly target: EntityKey;
}

/** A link as stored: its ends may dangle. */
export interface Link extends Stored {
  readonly kind: LinkKind;
  readonly source: EntityId;
  readonly type: string;
  readonly target: EntityId;
  /** Where it is not THYME's Source, Type and Target. */
  readonly form?: LinkForm;
}

/** A relation that is no link, such as a chain of three entities. It is only counted and kept. */
export interface OtherRelation {
  readonly id: string;
  readonly kind: string;
  readonly ends: readonly string[];
}

export interface Annotations {
  readonly entities: readonly Entity[];
  readonly links: readonly Link[];
}

export interface ResolvedLink {
  readonly link: Link;
  readonly source: Entity;
  readonly target: Entity;
  readonly ref: LinkRef;
}

export const NO_ANNOTATIONS: Annotations = { entities: [], links: [] };

/** Each edit looks every entity up many times, and a string that is made anew must be hashed anew. */
const keys = new WeakMap<Span, { type: string; key: EntityKey }>();

/** `EVENT@38,49` */
export function entityKey({ type, span }: Mention): EntityKey {
  let known = keys.get(span);
  if (known?.type !== type) keys.set(span, (known = { type, key: `${type}@${formatSpan(span)}` as EntityKey }));
  return known.key;
}

export function parseEntityKey(key: EntityKey): Mention {
  const at = key.lastIndexOf('@');
  return { type: key.slice(0, at), span: parseSpan(key.slice(at + 1)) };
}

export function linkKey({ kind, source, type, target }: LinkRef): LinkKey {
  return `${kind}|${source}|${type}|${target}` as LinkKey;
}

export function reversed(ref: LinkRef): LinkRef {
  return { ...ref, source: ref.target, target: ref.source };
}

/** A key that equivalent links share, such as an OVERLAP and its reverse. */
export function canonicalKey(ref: LinkRef): LinkKey {
  return linkKey(isSymmetric(ref.type) && ref.target < ref.source ? reversed(ref) : ref);
}

export function pairKey({ source, target }: Pick<LinkRef, 'source' | 'target'>): string {
  return source < target ? `${source}|${target}` : `${target}|${source}`;
}

/** The links whose two ends exist. */
export const resolveLinks: (annotations: Annotations) => readonly ResolvedLink[] = memoizeLast(
  ({ entities, links }) => {
    const byId = new Map(entities.map((entity) => [entity.id, entity]));
    return links.flatMap((link) => {
      const [source, target] = [byId.get(link.source), byId.get(link.target)];
      if (!source || !target) return [];
      const ref = { kind: link.kind, source: entityKey(source), type: link.type, target: entityKey(target) };
      return [{ link, source, target, ref }];
    });
  },
);

export function tlinkRefs(annotations: Annotations): LinkRef[] {
  return resolveLinks(annotations)
    .map(({ ref }) => ref)
    .filter(({ kind }) => kind === 'TLINK');
}

/** The task and annotator that go into the ids of new annotations. */
export interface Author {
  readonly task: string;
  readonly annotator: string;
}

export const MACHINE = 'preannotation';
export const GOLD = 'gold';

export function formatId(number: number, kind: 'e' | 'r', { task, annotator }: Author): string {
  return `${number}@${kind}@${task}@${annotator}`;
}

/** Anafora tells annotations of one kind apart by this number alone. */
export function idNumber(id: string): number {
  return Number.parseInt(id, 10) || 0;
}

export function taskOfId(id: string): string {
  return id.split('@').slice(2, -1).join('@');
}

export function ownerOf(id: string): string {
  return id.slice(id.lastIndexOf('@') + 1);
}

export function isMachineMade({ id }: Stored): boolean {
  return id.endsWith(`@${MACHINE}`);
}

const NO_ID = '' as EntityId;

/** Numbers entities and links from 1. A property that points to none of the `mentions` is left empty. */
export function withIds(
  mentions: readonly (Mention & { id?: string; properties: Properties })[],
  refs: readonly LinkRef[],
  author: Author,
): Annotations {
  const idAt = (i: number): EntityId => formatId(i + 1, 'e', author) as EntityId;
  const successors = new Map(mentions.map(({ id }, i) => [id, idAt(i)]));
  const entities = mentions.map(({ type, span, properties }, i) =>
    mapPointers({ id: idAt(i), type, span, properties }, (id) => successors.get(id)),
  );
  const ids = new Map(entities.map((entity) => [entityKey(entity), entity.id]));
  const links = refs.map(({ kind, source, type, target }, i) => ({
    id: formatId(i + 1, 'r', author),
    kind,
    source: ids.get(source) ?? NO_ID,
    type,
    target: ids.get(target) ?? NO_ID,
  }));
  return { entities, links };
}

/** Drops machine-made items, and links to machine-made entities. */
export function peoplesItems({ entities, links }: Annotations): Annotations {
  const machine = new Set(entities.filter(isMachineMade).map(({ id }) => id));
  return {
    entities: entities.filter((entity) => !isMachineMade(entity)),
    links: links.filter((link) => !isMachineMade(link) && !machine.has(link.source) && !machine.has(link.target)),
  };
}

export function startOf(key: EntityKey): number {
  return extent(parseEntityKey(key).span).start;
}

/** A link belongs to its later end. */
export function laterStart({ source, target }: LinkRef): number {
  return Math.max(startOf(source), startOf(target));
}
