// The steps that edits are made of. Each keeps the annotations and the decisions consistent with each other.
import {
  entityKey,
  linkKey,
  resolveLinks,
  VALUE,
  type Author,
  type Entity,
  type EntityId,
  type EntityKey,
  type ItemKey,
  type Link,
  type LinkRef,
  type Mention,
  type Properties,
} from '../annotation/annotations';
import { ownFormOf } from '../annotation/linkForms';
import { propertyOf, typeSchema } from '../annotation/schema';
import {
  DOCUMENT,
  type Anchor,
  type Decisions,
  type RejectedEntity,
  type RejectedLink,
  type Remark,
  type Reviewed,
  type Work,
} from '../annotation/work';
import { Refusal } from '../base/refusal';
import { sentenceAt } from '../text/sentences';
import { extent, holds, overlaps, type Range } from '../text/span';
import { adopted } from './adoption';
import { AnnotationTable } from './annotationTable';
import { countKeptSuggestions } from './keptSuggestions';
import type { Revised } from './revised';
import { isLink, type NoteContext, type NoteView, type Proposal, type ShownEntity } from './view';

export interface EditContext extends NoteContext {
  readonly view: NoteView;
  readonly author: Author;
  /** The highest id numbers in the file that the work started from. */
  readonly highestId: Readonly<Record<'e' | 'r', number>>;
  /** The link types under review. */
  readonly linkTypes: readonly string[];
  readonly proposal: Proposal;
  /** The person has never been shown the note's suggestions, or other people's answers. */
  readonly isBlind: boolean;
  readonly revised?: Revised;
  /** In ISO 8601. */
  readonly now: string;
}

function rekey<T>(map: Map<string, T>, from: string, to: string): void {
  const value = map.get(from);
  map.delete(from);
  if (value !== undefined) map.set(to, value);
}

export class Draft {
  private readonly table: AnnotationTable;
  private readonly rejectedEntities: Map<string, RejectedEntity>;
  private rejectedLinks: Map<string, RejectedLink>;
  private readonly guesses: Map<string, Properties>;
  private anchors: Map<string, Anchor | undefined>;
  private readonly unsure: Set<EntityKey>;
  private readonly arrivals: Map<string, number>;
  private readonly vouchedFor = new Set<ItemKey>();
  private reviewed: readonly Reviewed[];
  private readonly skipped: Decisions['skipped'];
  private remarks: Decisions['remarks'];
  private answered: Decisions['answered'];
  /** Of the last review before this edit, and the offset at which all that were made by then end. */
  private readonly lastOrder: number;
  private readonly reviewedUpTo: number;

  constructor(
    { annotations, decisions }: Work,
    private readonly context: EditContext,
  ) {
    this.table = new AnnotationTable(annotations, context.highestId, context.author);
    this.rejectedEntities = new Map(decisions.rejectedEntities.map((rejected) => [rejected.entity, rejected]));
    this.rejectedLinks = new Map(decisions.rejectedLinks.map((rejected) => [linkKey(rejected), rejected]));
    this.guesses = new Map(Object.entries(decisions.guesses));
    this.anchors = new Map(Object.entries(decisions.anchors));
    this.arrivals = new Map(Object.entries(decisions.arrivals));
    this.reviewed = decisions.reviewed;
    this.skipped = decisions.skipped;
    this.remarks = decisions.remarks;
    this.answered = decisions.answered;
    const orders = [...this.reviewed.map(({ order }) => order), ...this.arrivals.values()];
    this.lastOrder = orders.reduce((last, order) => Math.max(last, order), 0);
    this.reviewedUpTo = this.reviewed.reduce((last, { end }) => Math.max(last, end), 0);
    this.unsure = new Set(context.view.readings.dated.unsure);
    for (const key of context.view.readings.outdated) this.forgetValue(key);
  }

  work(): Work {
    const hasValues = this.table.annotations.entities.some(({ properties }) => properties[VALUE]);
    return {
      annotations: adopted(this.table.annotations, this.vouchedFor, this.context.author),
      decisions: {
        rejectedEntities: [...this.rejectedEntities.values()],
        rejectedLinks: [...this.rejectedLinks.values()],
        reviewed: this.reviewed,
        arrivals: Object.fromEntries(this.arrivals),
        skipped: this.skipped,
        guesses: Object.fromEntries(this.guesses),
        anchors: Object.fromEntries(this.anchors),
        dated: hasValues ? { ...this.context.view.readings.dated, unsure: [...this.unsure] } : undefined,
        remarks: this.remarks,
        answered: this.answered,
      },
    };
  }

  shown(key: ItemKey): ShownEntity {
    const item = this.context.view.byKey.get(key);
    if (!item || isLink(item)) throw new Refusal('That entity is no longer there.');
    return item;
  }

  stored(key: EntityKey): Entity | undefined {
    return this.table.entity(key);
  }

  /** Confirms a span and type, and none of its values. */
  addEntity({ type, span }: Mention): Entity {
    const key = entityKey({ type, span });
    const entity = {
      id: this.table.nextEntityId(),
      type,
      span,
      properties: this.undecidedValues(type),
    };
    this.table.addEntity(entity);
    this.rejectedEntities.delete(key);
    if (extent(span).start < this.reviewedUpTo) this.arrivals.set(key, this.lastOrder);
    return entity;
  }

  confirmSpan(key: EntityKey): Entity {
    return this.stored(key) ?? this.addEntity(this.shown(key));
  }

  confirmValues(key: EntityKey, values: Properties): void {
    this.confirmSpan(key);
    this.table.setProperties(key, values);
    if (Object.hasOwn(values, VALUE)) this.unsure.delete(key);
    this.vouchedFor.add(key);
    const left = Object.entries(this.guesses.get(key) ?? {}).filter(([name]) => !Object.hasOwn(values, name));
    if (left.length > 0) this.guesses.set(key, Object.fromEntries(left));
    else this.guesses.delete(key);
  }

  /** Confirms values from someone's entity. An added property that they were never asked for does not stay open here. */
  takeValues(key: EntityKey, values: Properties, from: Entity): void {
    this.confirmValues(key, values);
    const entity = this.confirmSpan(key);
    const isUnasked = (name: string): boolean =>
      !(name in from.properties) && Boolean(propertyOf(this.context.schema, entity.type, name)?.isAdded);
    const kept = Object.entries(entity.properties).filter(([name, value]) => value || !isUnasked(name));
    if (kept.length < Object.keys(entity.properties).length)
      this.table.replaceEntity(entity, { ...entity, properties: Object.fromEntries(kept) });
  }

  /** The time's value becomes a suggestion again, counted from there. */
  setAnchor(key: EntityKey, anchor: Anchor): void {
    this.confirmSpan(key);
    if (anchor !== DOCUMENT) this.confirmSpan(anchor);
    this.anchors.set(key, anchor);
    this.forgetValue(key);
  }

  forgetValue(key: EntityKey): void {
    if (this.stored(key)?.properties[VALUE]) this.table.setProperties(key, { [VALUE]: '' });
  }

  /** Links keep their ids, and decisions follow the entity. */
  moveEntity(key: EntityKey, { type, span }: Mention): void {
    const entity = this.confirmSpan(key);
    const to = entityKey({ type, span });
    const sameType = type === entity.type;
    const properties = sameType ? entity.properties : this.undecidedValues(type);
    this.table.replaceEntity(entity, { ...entity, type, span, properties });
    this.vouchedFor.add(to);
    if (sameType) rekey(this.guesses, key, to);
    rekey(this.arrivals, key, to);
    const follow = <K>(end: K): K | EntityKey => (end === key ? to : end);
    this.anchors = new Map([...this.anchors].map(([time, anchor]) => [follow(time), follow(anchor)]));
    this.remarks = this.remarks.map((remark) => ({ ...remark, about: follow(remark.about) }));
    this.rejectEntity(key);
    this.rejectedEntities.delete(to);
    const moved = [...this.rejectedLinks.values()].map((link) => ({
      ...link,
      source: follow(link.source),
      target: follow(link.target),
    }));
    this.rejectedLinks = new Map(moved.map((link) => [linkKey(link), link]));
  }

  /** Deleting counts as rejecting, unless a twin stays behind. Its links go with it, and no property points to it any more. */
  deleteEntity(entity: Entity): void {
    this.table.replaceEntity(entity);
    if (!this.table.annotations.entities.some(({ id }) => id === entity.id)) {
      this.table.mapLinks((link) => (link.source === entity.id || link.target === entity.id ? undefined : link));
      this.table.repointProperties(entity.id);
    }
    if (!this.stored(entityKey(entity))) this.rejectEntity(entityKey(entity));
  }

  rejectEntity(key: EntityKey): void {
    this.rejectedEntities.set(key, { entity: key, model: this.context.proposal.model });
    this.guesses.delete(key);
    this.arrivals.delete(key);
    for (const [time, anchor] of this.anchors) if (time === key || anchor === key) this.anchors.delete(time);
  }

  /** Hands an entity's links to its twin, then deletes it. */
  mergeEntity(entity: Entity): void {
    const twin = this.table.annotations.entities.find(
      (other) => other !== entity && entityKey(other) === entityKey(entity),
    );
    if (!twin) return;
    this.repoint(entity.id, twin.id);
    this.deleteEntity(entity);
  }

  renumber(item: Entity | Link): void {
    if (!('span' in item))
      return this.table.mapLinks((link) => (link === item ? { ...link, id: this.table.nextLinkId() } : link));
    // Where two entities have the very same id, links resolve to the last of them.
    const linked = this.table.annotations.entities.findLast(({ id }) => id === item.id) === item;
    const id = this.table.nextEntityId();
    this.table.replaceEntity(item, { ...item, id });
    if (linked) this.repoint(item.id, id);
  }

  storedLinks(ref: LinkRef): readonly Link[] {
    return this.table.linksLike(ref);
  }

  /** `replacing` is a link whose id and place in the file the new one takes over. */
  addLink(ref: LinkRef, replacing?: Link): void {
    this.vouchedFor.add(linkKey(ref));
    if (this.storedLinks(ref).length > 0) return;
    const source = this.confirmSpan(ref.source).id;
    const target = this.confirmSpan(ref.target).id;
    const form = replacing?.kind === ref.kind ? replacing.form : ownFormOf(this.context.schema, ref.kind);
    this.table.addLink(
      { ...(replacing ?? { id: this.table.nextLinkId() }), kind: ref.kind, source, type: ref.type, target, form },
      ref,
    );
    this.rejectedLinks.delete(linkKey(ref));
  }

  deleteLink(link: Link): void {
    const ref = resolveLinks({ ...this.table.annotations, links: [link] }).at(0)?.ref;
    this.table.mapLinks((other) => (other === link ? undefined : other));
    if (ref && this.storedLinks(ref).length === 0) this.rejectLink(ref);
  }

  rejectLink({ kind, source, type, target }: LinkRef): void {
    const link = { kind, source, type, target, model: this.context.proposal.model };
    this.rejectedLinks.set(linkKey(link), link);
  }

  markReviewed({ start, end }: Range): void {
    const { linkTypes, proposal, view, isBlind, now } = this.context;
    for (const item of view.items) {
      if (holds({ start, end }, extent((isLink(item) ? item.later : item).span).start)) this.vouchedFor.add(item.key);
    }
    const same = this.reviewed.find((range) => range.start === start && range.end === end);
    const isCurrent = same && [...this.arrivals.values()].every((arrival) => arrival < same.order);
    if (isCurrent && linkTypes.every((type) => same.linkTypes.includes(type))) return;
    const allTypes = [...new Set([...(same?.linkTypes ?? []), ...linkTypes])];
    const counts = countKeptSuggestions(
      proposal,
      { start, end },
      {
        has: (item) =>
          'span' in item ? this.stored(entityKey(item)) !== undefined : this.storedLinks(item).length > 0,
        hasRejected: (link) => this.rejectedLinks.has(linkKey(link)),
      },
    );
    const review = {
      start,
      end,
      linkTypes: allTypes,
      model: proposal.model,
      order: this.lastOrder + 1,
      at: now,
      blind: isBlind && same?.blind !== false,
      ...counts,
    };
    this.reviewed = [...this.reviewed.filter((range) => range !== same), review];
  }

  reopenSentenceOf({ span }: Mention): void {
    const sentence = this.context.sentences[sentenceAt(this.context.sentences, extent(span).start)];
    this.reviewed = this.reviewed.filter((range) => !overlaps(range, sentence));
  }

  /** It takes the place of an earlier one on the same thing. */
  remark(remark: Omit<Remark, 'id'>): void {
    const earlier = this.remarks.find((other) => other.about === remark.about && overlaps(other, remark));
    const id = earlier?.id ?? `${this.context.now} ${remark.about ?? remark.start}`;
    const others = this.remarks.filter((other) => other !== earlier);
    this.remarks = remark.text ? [...others, { id, ...remark }] : others;
  }

  answer(entityPass: string | undefined): void {
    this.answered = entityPass;
  }

  private undecidedValues(type: string): Properties {
    return Object.fromEntries((typeSchema(this.context.schema, type)?.properties ?? []).map(({ name }) => [name, '']));
  }

  private repoint(from: EntityId, to: EntityId): void {
    const end = (id: EntityId): EntityId => (id === from ? to : id);
    this.table.repointProperties(from, to);
    this.table.mapLinks((link) =>
      link.source === from || link.target === from
        ? { ...link, source: end(link.source), target: end(link.target) }
        : link,
    );
  }
}
