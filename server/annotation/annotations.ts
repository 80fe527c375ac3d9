import { formatSpan, parseSpan, type Span } from '../text/span';

export type Properties = Readonly<Record<string, string>>;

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
  readonly properties: Properties;
}

export type LinkKind = 'TLINK' | 'ALINK';

/** A link whose ends are entity keys, which makes it the same in every file and model run. */
export interface LinkRef {
  readonly kind: LinkKind;
  readonly source: string;
  readonly type: string;
  readonly target: string;
}

/** A link as stored: its ends are entity ids, and may dangle. */
export interface Link extends LinkRef, Stored {}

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

/** `EVENT@38,49` */
export function entityKey({ type, span }: Mention): string {
  return `${type}@${formatSpan(span)}`;
}

export function parseEntityKey(key: string): Mention {
  const at = key.lastIndexOf('@');
  return { type: key.slice(0, at), span: parseSpan(key.slice(at + 1)) };
}

export function linkKey({ kind, source, type, target }: LinkRef): string {
  return `${kind}|${source}|${type}|${target}`;
}

export function pairKey({ source, target }: Pick<LinkRef, 'source' | 'target'>): string {
  return source < target ? `${source}|${target}` : `${target}|${source}`;
}

/** The links whose two ends exist. */
export function resolveLinks({ entities, links }: Annotations): ResolvedLink[] {
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  return links.flatMap((link) => {
    const [source, target] = [byId.get(link.source), byId.get(link.target)];
    if (!source || !target) return [];
    const ref = { kind: link.kind, source: entityKey(source), type: link.type, target: entityKey(target) };
    return [{ link, source, target, ref }];
  });
}

export function tlinkRefs(annotations: Annotations): LinkRef[] {
  return resolveLinks(annotations)
    .map(({ ref }) => ref)
    .filter(({ kind }) => kind === 'TLINK');
}

/** Whose name the ids of new annotations carry. */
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

export function isMachineMade({ id }: Stored): boolean {
  return id.endsWith(`@${MACHINE}`);
}

/** Numbers entities and links from 1. */
export function withIds(
  mentions: readonly (Mention & { properties: Properties })[],
  refs: readonly LinkRef[],
  author: Author,
): Annotations {
  const entities = mentions.map(({ type, span, properties }, i) => ({
    id: formatId(i + 1, 'e', author),
    type,
    span,
    properties,
  }));
  const ids = new Map(entities.map((entity) => [entityKey(entity), entity.id]));
  const links = refs.map(({ kind, source, type, target }, i) => ({
    id: formatId(i + 1, 'r', author),
    kind,
    source: ids.get(source) ?? '',
    type,
    target: ids.get(target) ?? '',
  }));
  return { entities, links };
}
