// What an annotator sees: what they confirmed, and what is left of the machine's proposal after their decisions.
import {
  entityKey,
  linkKey,
  resolveLinks,
  type Entity,
  type LinkRef,
  type Mention,
  type Properties,
} from '../annotation/annotations';
import {
  aboveThreshold,
  likeliestValues,
  selectLinks,
  type PropertyScores,
  type Relating,
  type ScoredMention,
  type Thresholds,
} from '../annotation/candidates';
import { crossesDocTime, isSymmetric } from '../annotation/order';
import { choicesOf, typeSchema, type Schema } from '../annotation/schema';
import type { Sentence } from '../text/sentences';
import { compareSpans, extent, firstEndingAfter, fitsText, holds, type Range } from '../text/span';
import type { Work } from '../annotation/work';

/** A note and the rules it is annotated by. */
export interface NoteContext {
  readonly text: string;
  readonly sentences: readonly Sentence[];
  readonly schema: Schema;
  /** False in THYME's entity pass. */
  readonly withLinks: boolean;
}

/** Without a score, it comes from a pre-annotation file or the note's header. */
export interface ProposedEntity extends Mention {
  readonly score?: number;
  readonly properties?: Properties;
}

export interface Proposal extends Relating {
  readonly entities: readonly ProposedEntity[];
  readonly nearMisses: readonly ScoredMention[];
  readonly preannotatedLinks: readonly LinkRef[];
  readonly thresholds: Thresholds;
}

export const NO_PROPOSAL: Proposal = {
  entities: [],
  nearMisses: [],
  properties: {},
  links: [],
  preannotatedLinks: [],
  thresholds: {},
};

export interface ShownValue {
  readonly name: string;
  readonly value: string;
  readonly confirmed: boolean;
  readonly isDefault: boolean;
}

export interface ShownEntity extends Mention {
  readonly key: string;
  /** Of its span and type; each value says so for itself. */
  readonly confirmed: boolean;
  readonly score?: number;
  readonly values: readonly ShownValue[];
  readonly scores: PropertyScores;
  readonly sentence: number;
}

export interface ShownLink {
  readonly key: string;
  readonly ref: LinkRef;
  readonly confirmed: boolean;
  readonly score?: number;
  readonly source: ShownEntity;
  readonly target: ShownEntity;
  /** A link belongs to its later end, and to that end's sentence. */
  readonly later: ShownEntity;
  readonly sentence: number;
}

export type Item = ShownEntity | ShownLink;

export interface NoteView {
  readonly entities: readonly ShownEntity[];
  readonly links: readonly ShownLink[];
  /** In reading order: each entity, then the links that belong to it. */
  readonly items: readonly Item[];
  readonly byKey: ReadonlyMap<string, Item>;
  /** For each sentence. */
  readonly reviewed: readonly boolean[];
}

export function isLink(item: Item): item is ShownLink {
  return 'ref' in item;
}

/** Whether anything about it still waits for a decision. */
export function isPending(item: Item): boolean {
  return !item.confirmed || (!isLink(item) && item.values.some(({ confirmed }) => !confirmed));
}

export function sentenceAt(sentences: readonly Range[], offset: number): number {
  return Math.max(0, Math.min(firstEndingAfter(sentences, offset), sentences.length - 1));
}

/** The proposed entities that are not rejected, not in a reviewed range and not in the way of another. Earlier ones win. */
export function openEntities(
  { text, schema }: NoteContext,
  { annotations, decisions }: Work,
  proposed: readonly ProposedEntity[],
): ProposedEntity[] {
  const taken = new Uint8Array(text.length);
  const take = (ranges: readonly Range[]): void => ranges.forEach(({ start, end }) => taken.fill(1, start, end));
  annotations.entities.filter(({ span }) => fitsText(span, text)).forEach(({ span }) => take(span));
  take(decisions.reviewed);
  const rejected = new Set(decisions.rejectedEntities.map(({ entity }) => entity));
  return proposed.filter((entity) => {
    const usable = typeSchema(schema, entity.type) && fitsText(entity.span, text) && !rejected.has(entityKey(entity));
    if (!usable || entity.span.some(({ start, end }) => taken.subarray(start, end).includes(1))) return false;
    take(entity.span);
    return true;
  });
}

function shownValues(
  schema: Schema,
  type: string,
  stored: Properties | undefined,
  unconfirmed: readonly string[],
  predicted: Properties,
): ShownValue[] {
  const known = typeSchema(schema, type)?.properties ?? [];
  const names = new Set([...known.map(({ name }) => name), ...Object.keys(stored ?? {})]);
  return [...names].flatMap((name) => {
    const { initial = '', choices = [] } = known.find((property) => property.name === name) ?? {};
    const written = stored?.[name] || initial;
    const confirmed = stored !== undefined && written !== '' && !unconfirmed.includes(name);
    const value = !confirmed && written === initial && choices.includes(predicted[name]) ? predicted[name] : written;
    return value === '' ? [] : [{ name, value, confirmed, isDefault: value === initial }];
  });
}

function showEntities(context: NoteContext, work: Work, proposal: Proposal): ShownEntity[] {
  const preannotated = new Map(
    proposal.entities.flatMap((entity) => (entity.properties ? [[entityKey(entity), entity.properties]] : [])),
  );
  const show = (entity: Entity | ProposedEntity): ShownEntity => {
    const { type, span } = entity;
    const key = entityKey(entity);
    const scores = proposal.properties[key] ?? {};
    const predicted = {
      ...likeliestValues(scores),
      ...Object.fromEntries(Object.entries(preannotated.get(key) ?? {}).filter(([, value]) => value)),
    };
    const confirmed = 'id' in entity;
    const values = shownValues(
      context.schema,
      type,
      confirmed ? entity.properties : undefined,
      work.decisions.unconfirmed[key] ?? [],
      predicted,
    );
    return {
      key,
      type,
      span,
      confirmed,
      score: confirmed ? undefined : entity.score,
      values,
      scores,
      sentence: sentenceAt(context.sentences, extent(span).start),
    };
  };
  const stored = work.annotations.entities.filter(({ span }) => fitsText(span, context.text));
  const all = [...stored, ...openEntities(context, work, proposal.entities)].map(show);
  return [...new Map(all.reverse().map((entity) => [entity.key, entity])).values()].sort((a, b) =>
    compareSpans(a.span, b.span),
  );
}

function showLinks(
  context: NoteContext,
  { annotations, decisions }: Work,
  proposal: Proposal,
  entities: readonly ShownEntity[],
): ShownLink[] {
  const byKey = new Map(entities.map((entity) => [entity.key, entity]));
  const show = ({ kind, source: from, type, target: to }: LinkRef, confirmed: boolean, score?: number): ShownLink[] => {
    const [source, target, ref] = [byKey.get(from), byKey.get(to), { kind, source: from, type, target: to }];
    if (!source || !target) return [];
    const later = compareSpans(source.span, target.span) > 0 ? source : target;
    return [{ key: linkKey(ref), ref, confirmed, score, source, target, later, sentence: later.sentence }];
  };
  const stored = resolveLinks(annotations).map(({ ref }) => ref);
  const confirmed = new Map(stored.flatMap((ref) => show(ref, true)).map((link) => [link.key, link]));
  if (!context.withLinks) return [...confirmed.values()];

  const rejected = new Set(
    decisions.rejectedLinks
      .flatMap((ref) => (isSymmetric(ref.type) ? [ref, { ...ref, source: ref.target, target: ref.source }] : [ref]))
      .map(linkKey),
  );
  const settledTime = ({ values }: ShownEntity): string | undefined =>
    values.find(({ name, confirmed }) => name === 'DocTimeRel' && confirmed)?.value;
  const isOpen = ({ key, ref, later, source, target }: ShownLink): boolean =>
    !crossesDocTime(settledTime(source), ref.type, settledTime(target)) &&
    !rejected.has(key) &&
    choicesOf(context.schema, ref.kind, 'Type').includes(ref.type) &&
    !decisions.reviewed.some((range) => holds(range, extent(later.span).start) && range.linkTypes.includes(ref.type));
  const scored = aboveThreshold(proposal.links, proposal.thresholds).flatMap((link) => show(link, false, link.score));
  const scores = new Map(scored.map(({ key, score }) => [key, score]));
  const candidates = [
    ...proposal.preannotatedLinks.flatMap((ref) => show(ref, false, scores.get(linkKey(ref)))),
    ...scored,
  ].filter(isOpen);
  const selected = selectLinks(
    candidates.map((shown) => ({ ...shown.ref, score: shown.score ?? 0, shown })),
    stored.filter(({ kind }) => kind === 'TLINK'),
  );
  return [...confirmed.values(), ...selected.map(({ shown }) => shown)];
}

export function reviewedSentences(
  { sentences, withLinks }: Pick<NoteContext, 'sentences' | 'withLinks'>,
  { decisions }: Work,
): boolean[] {
  const ranges = decisions.reviewed.filter(({ linkTypes }) => !withLinks || linkTypes.length > 0);
  return sentences.map(({ start, end }) => ranges.some((range) => range.start <= start && end <= range.end));
}

export function viewOf(context: NoteContext, work: Work, proposal: Proposal): NoteView {
  const entities = showEntities(context, work, proposal);
  const earlier = ({ source, target, later }: ShownLink): ShownEntity => (later === source ? target : source);
  const belonging = new Map(entities.map((entity): [ShownEntity, ShownLink[]] => [entity, []]));
  for (const link of showLinks(context, work, proposal, entities)) belonging.get(link.later)?.push(link);
  const items = [...belonging].flatMap(([entity, links]) => [
    entity,
    ...links.sort((a, b) => compareSpans(earlier(b).span, earlier(a).span)),
  ]);
  return {
    entities,
    links: items.filter(isLink),
    items,
    byKey: new Map(items.map((item) => [item.key, item])),
    reviewed: reviewedSentences(context, work),
  };
}
