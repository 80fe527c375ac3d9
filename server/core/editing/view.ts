// What an annotator sees: what they confirmed, and what is left of the machine's proposal after their decisions.
import { present } from '../adjudication/differences';
import { Rulings, type Contest, type Dispute } from '../adjudication/rulings';
import {
  canonicalKey,
  entityKey,
  givenValues,
  linkKey,
  pairKey,
  parseEntityKey,
  resolveLinks,
  type Entity,
  type EntityKey,
  type ItemKey,
  type LinkForm,
  type LinkKey,
  type LinkRef,
  type Mention,
  type Properties,
} from '../annotation/annotations';
import {
  reaches,
  selectLinks,
  type PropertyScores,
  type Relating,
  type ScoredLink,
  type ScoredMention,
  type Thresholds,
} from '../annotation/candidates';
import { Coverage, type End } from '../annotation/coverage';
import { linkKinds, linkTypesOf, ownFormOf } from '../annotation/linkForms';
import { crossesDocTime } from '../annotation/linkTypes';
import { pointerNamer } from '../annotation/pointers';
import { typeSchema, type Schema } from '../annotation/schema';
import type { Pass } from '../annotation/scheme';
import type { Work } from '../annotation/work';
import { sentenceAt, sentencesOf, type Sentence } from '../text/sentences';
import { compareSpans, extent, fitsText, overlaps, spanText, type Range } from '../text/span';
import { readTimes, type Dating, type Readings } from '../time/reader';
import { showEntity, withPointersNamed } from './shownEntity';
import { withValue } from './timeValues';

/** A note and the rules it is annotated by. */
export interface NoteContext {
  readonly text: string;
  readonly sentences: readonly Sentence[];
  readonly schema: Schema;
  /** False in THYME's entity pass. */
  readonly withLinks: boolean;
  readonly dating: Dating;
  /** In an adjudication, whose disagreements take the place of suggestions. */
  readonly contest?: Contest;
}

export function contextOf(text: string, { schema, withLinks }: Pass, dating: Dating = {}): NoteContext {
  return { text, sentences: sentencesOf(text), schema, withLinks, dating };
}

/** `annotator` is a person's work in an earlier pass, and `header` the note's own. */
export type SuggestionSource = 'model' | 'preannotation' | 'annotator' | 'header' | 'earlier note' | 'terms';

/** A sentence that the annotator has reviewed in an earlier note of the patient. Their labels there are its suggestions. */
export interface Copy {
  readonly sentence: number;
  /** Whether all of those labels could be carried here. */
  readonly isWhole: boolean;
  /** What its times stood for there. */
  readonly timeValues: Readonly<Record<EntityKey, string>>;
}

export interface ProposedEntity extends Mention {
  readonly source: SuggestionSource;
  readonly score?: number;
  readonly properties?: Properties;
}

export interface Proposal extends Relating {
  readonly entities: readonly ProposedEntity[];
  readonly nearMisses: readonly ScoredMention[];
  /** From other sources than the model. */
  readonly givenLinks: readonly LinkRef[];
  readonly thresholds: Thresholds;
  /** The annotator set the thresholds, so they hold whatever live learning says of a link. */
  readonly hasOwnThresholds?: boolean;
  readonly model?: string;
  /** Whether what the rules read as a time's value is suggested. */
  readonly suggestsValues?: boolean;
  readonly copies?: readonly Copy[];
}

export const NO_PROPOSAL: Proposal = {
  entities: [],
  nearMisses: [],
  properties: {},
  links: [],
  givenLinks: [],
  thresholds: {},
};

export interface ShownValue {
  readonly name: string;
  readonly value: string;
  readonly confirmed: boolean;
  readonly isDefault: boolean;
  /** Of a value that is ids: the words of those entities. */
  readonly pointsTo?: string;
}

export interface ShownEntity extends Mention {
  readonly key: EntityKey;
  /** Of its span and type; each value says so for itself. */
  readonly confirmed: boolean;
  readonly suggestedBy?: SuggestionSource;
  readonly score?: number;
  readonly values: readonly ShownValue[];
  readonly scores: PropertyScores;
  readonly sentence: number;
}

export interface ShownLink {
  readonly key: LinkKey;
  readonly ref: LinkRef;
  readonly form?: LinkForm;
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
  /** For each sentence. In an adjudication, whether it is free of disagreements. */
  readonly reviewed: readonly boolean[];
  readonly readings: Readings;
  /** The disagreements that are open, in reading order, by the item that is shown for each. */
  readonly disputes: Disputes;
}

type Disputes = ReadonlyMap<ItemKey, Dispute>;

export function isLink(item: Item): item is ShownLink {
  return 'ref' in item;
}

/** Where it stands: a link, at its later end. */
export function rangeOf(item: Item): Range {
  return extent((isLink(item) ? item.later : item).span);
}

/** Whether anything about it still waits for a decision. */
export function isPending(item: Item): boolean {
  return !item.confirmed || (!isLink(item) && item.values.some(({ confirmed }) => !confirmed));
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
  // A term must not bring back, under another span, what was rejected on its words.
  const isRejected = (entity: ProposedEntity): boolean =>
    entity.source === 'terms'
      ? [...rejected].some((key) => overlaps(extent(parseEntityKey(key).span), extent(entity.span)))
      : rejected.has(entityKey(entity));
  return proposed.filter((entity) => {
    const usable = typeSchema(schema, entity.type) && fitsText(entity.span, text) && !isRejected(entity);
    if (!usable || entity.span.some(({ start, end }) => taken.subarray(start, end).includes(1))) return false;
    take(entity.span);
    return true;
  });
}

export function worthSuggesting({ links, thresholds, hasOwnThresholds }: Proposal): ScoredLink[] {
  return links.filter((link) => (hasOwnThresholds ? undefined : link.saves) ?? reaches(link, thresholds));
}

/** Each with the first annotator's values, and the second one's where those are undecided. */
function disputedEntities(disputes: Disputes): ProposedEntity[] {
  return [...disputes].flatMap(([key, dispute]) => {
    if ('refs' in dispute) return [];
    const entities = present(dispute.entities);
    const { type, span } = entities.find((entity) => entityKey(entity) === key) ?? entities[0];
    const values = entities.filter((entity) => entity.type === type).map(({ properties }) => givenValues(properties));
    return [{ type, span, source: 'annotator' as const, properties: { ...values[1], ...values[0] } }];
  });
}

function showEntities(context: NoteContext, work: Work, proposal: Proposal, disputes: Disputes): ShownEntity[] {
  const disputed = disputedEntities(disputes).filter(({ span }) => fitsText(span, context.text));
  const preannotated = new Map(
    [...proposal.entities, ...disputed].flatMap((entity) =>
      entity.properties ? [[entityKey(entity), entity.properties]] : [],
    ),
  );
  const show = (entity: Entity | ProposedEntity): ShownEntity => {
    const key = entityKey(entity);
    const sentence = sentenceAt(context.sentences, extent(entity.span).start);
    return showEntity(
      entity,
      context.schema,
      sentence,
      proposal.properties[key],
      preannotated.get(key),
      work.decisions.guesses[key],
    );
  };
  const stored = work.annotations.entities.filter(({ span }) => fitsText(span, context.text));
  const namer = pointerNamer(stored, ({ span }) => spanText(span, context.text));
  const all = [...stored, ...disputed, ...openEntities(context, work, proposal.entities)].map((entity) =>
    withPointersNamed(show(entity), namer),
  );
  return [...new Map(all.reverse().map((entity) => [entity.key, entity])).values()].sort((a, b) =>
    compareSpans(a.span, b.span),
  );
}

function showLinks(
  context: NoteContext,
  { annotations, decisions }: Work,
  proposal: Proposal,
  entities: readonly ShownEntity[],
  disputes: Disputes,
): ShownLink[] {
  const byKey = new Map(entities.map((entity) => [entity.key, entity]));
  const forms = new Map(linkKinds(context.schema).map((kind) => [kind, ownFormOf(context.schema, kind)]));
  const show = ({ kind, source: from, type, target: to }: LinkRef, confirmed: boolean, score?: number): ShownLink[] => {
    const [source, target, ref] = [byKey.get(from), byKey.get(to), { kind, source: from, type, target: to }];
    if (!source || !target) return [];
    const later = compareSpans(source.span, target.span) > 0 ? source : target;
    return [
      {
        key: linkKey(ref),
        ref,
        form: forms.get(kind),
        confirmed,
        score,
        source,
        target,
        later,
        sentence: later.sentence,
      },
    ];
  };
  const resolved = resolveLinks(annotations);
  const stored = resolved.map(({ ref }) => ref);
  const confirmed = new Map(
    resolved.flatMap(({ link, ref }) =>
      show(ref, true).map((shown) => [shown.key, link.form ? { ...shown, form: link.form } : shown]),
    ),
  );
  const disputed = [...disputes.values()].flatMap((each) => ('refs' in each ? show(present(each.refs)[0], false) : []));
  if (!context.withLinks || context.contest) return [...confirmed.values(), ...disputed];

  const rejected = new Set(decisions.rejectedLinks.map(canonicalKey));
  const settledTime = ({ values }: ShownEntity): string | undefined =>
    values.find(({ name, confirmed }) => name === 'DocTimeRel' && confirmed)?.value;
  const coverage = Coverage.of(context.text, decisions);
  const end = ({ key, span }: ShownEntity): End => ({ key, start: extent(span).start });
  const linked = new Set(stored.map((ref) => ref.kind + pairKey(ref)));
  const isOpen = (ref: LinkRef): boolean => {
    const [source, target] = [byKey.get(ref.source), byKey.get(ref.target)];
    return (
      source !== undefined &&
      target !== undefined &&
      !coverage.hasLinksBetween(end(source), end(target), ref.type) &&
      !linked.has(ref.kind + pairKey(ref)) &&
      !crossesDocTime(settledTime(source), ref.type, settledTime(target)) &&
      !rejected.has(canonicalKey(ref)) &&
      linkTypesOf(context.schema, ref.kind).includes(ref.type)
    );
  };
  const scored = worthSuggesting(proposal).flatMap((link) => (isOpen(link) ? show(link, false, link.score) : []));
  const scores = new Map(scored.map(({ key, score }) => [key, score]));
  const candidates = [
    ...proposal.givenLinks.filter(isOpen).flatMap((ref) => show(ref, false, scores.get(linkKey(ref)))),
    ...scored,
  ];
  const selected = selectLinks(
    candidates.map((shown) => ({ score: shown.score ?? 0, shown, ...shown.ref })),
    stored.filter(({ kind }) => kind === 'TLINK'),
  );
  return [...confirmed.values(), ...selected.map(({ shown }) => shown)];
}

export function reviewedSentences({ text, sentences, withLinks }: NoteContext, { decisions }: Work): boolean[] {
  const coverage = Coverage.of(text, decisions);
  return sentences.map((sentence) => coverage.hasRead(sentence, withLinks));
}

/** The sentences that are to be reviewed: THYME's markers are passed over unless something is marked in them. */
export function sentencesToReview({ sentences }: NoteContext, { entities }: NoteView): number[] {
  const marked = new Set(entities.map(({ sentence }) => sentence));
  return sentences.flatMap(({ annotated }, i) => (annotated || marked.has(i) ? [i] : []));
}

/** Those of them that are not reviewed, or in which a suggested entity or link waits. */
export function openSentences(context: NoteContext, view: NoteView): number[] {
  const waiting = new Set(view.items.filter(({ confirmed }) => !confirmed).map(({ sentence }) => sentence));
  return sentencesToReview(context, view).filter((i) => !view.reviewed[i] || waiting.has(i));
}

export function viewOf(context: NoteContext, work: Work, proposal: Proposal): NoteView {
  const { contest, schema, sentences } = context;
  const open: Disputes = contest ? new Rulings(contest, work, schema).disputes : new Map();
  const marked = showEntities(context, work, proposal, open);
  const markedLinks = showLinks(context, work, proposal, marked, open);
  const story = { ...context, entities: marked, links: markedLinks.map(({ ref }) => ref) };
  const readings = readTimes(story, context.dating, work.decisions);
  const valued = new Map(
    marked.map((entity) => [entity, withValue(entity, context.text, readings, proposal.suggestsValues ?? false)]),
  );
  const at = (end: ShownEntity): ShownEntity => valued.get(end) as ShownEntity;
  const entities = [...valued.values()];
  const earlier = ({ source, target, later }: ShownLink): ShownEntity => (later === source ? target : source);
  const belonging = new Map(entities.map((entity): [ShownEntity, ShownLink[]] => [entity, []]));
  for (const link of markedLinks) {
    const [source, target, later] = [at(link.source), at(link.target), at(link.later)];
    const isSame = source === link.source && target === link.target;
    belonging.get(later)?.push(isSame ? link : { ...link, source, target, later });
  }
  const items = [...belonging].flatMap(([entity, links]) => [
    entity,
    ...links.sort((a, b) => compareSpans(earlier(b).span, earlier(a).span)),
  ]);
  const disputed = items.filter(({ key }) => open.has(key));
  const unsettled = new Set(disputed.map(({ sentence }) => sentence));
  return {
    entities,
    links: items.filter(isLink),
    items,
    byKey: new Map(items.map((item) => [item.key, item])),
    reviewed: contest ? sentences.map((_, i) => !unsettled.has(i)) : reviewedSentences(context, work),
    readings,
    disputes: new Map(disputed.map(({ key }) => [key, open.get(key) as Dispute])),
  };
}
