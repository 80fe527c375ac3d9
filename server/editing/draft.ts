// The steps that edits are made of. Each keeps the annotations and the decisions consistent with each other.
import {
  entityKey,
  formatId,
  idNumber,
  linkKey,
  resolveLinks,
  type Author,
  type Entity,
  type Link,
  type LinkRef,
  type Mention,
  type Properties,
} from '../annotation/annotations';
import { emptyProperties } from '../annotation/schema';
import type { Decisions, Work } from '../annotation/work';
import { extent, overlaps, type Range } from '../text/span';
import { isLink, sentenceAt, type NoteContext, type NoteView, type ShownEntity } from './view';

export interface EditContext extends NoteContext {
  readonly view: NoteView;
  readonly author: Author;
  /** The highest id numbers in the file that the work started from. */
  readonly highestId: Readonly<Record<'e' | 'r', number>>;
  /** The link types under review. */
  readonly linkTypes: readonly string[];
  readonly model?: string;
}

function without<T>(record: Readonly<Record<string, T>>, ...keys: string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));
}

function renamed<T>(record: Readonly<Record<string, T>>, from: string, to: string): Record<string, T> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key === from ? to : key, value]));
}

export class Draft {
  private entities: readonly Entity[];
  private links: readonly Link[];
  private decisions: Decisions;

  constructor(
    { annotations, decisions }: Work,
    private readonly context: EditContext,
  ) {
    ({ entities: this.entities, links: this.links } = annotations);
    this.decisions = decisions;
  }

  work(): Work {
    return { annotations: { entities: this.entities, links: this.links }, decisions: this.decisions };
  }

  shown(key: string): ShownEntity {
    const item = this.context.view.byKey.get(key);
    if (!item || isLink(item)) throw new Error('That entity is no longer there.');
    return item;
  }

  stored(key: string): Entity | undefined {
    return this.entities.find((entity) => entityKey(entity) === key);
  }

  /** Confirms a span and type, and none of its values. */
  addEntity({ type, span }: Mention): Entity {
    const key = entityKey({ type, span });
    const entity = { id: this.nextId('e'), type, span, properties: emptyProperties(this.context.schema, type) };
    this.entities = [...this.entities, entity];
    this.decide({ rejectedEntities: this.decisions.rejectedEntities.filter((rejected) => rejected.entity !== key) });
    if (this.decisions.reviewed.some(({ end }) => end > extent(span).start))
      this.decide({ arrivals: { ...this.decisions.arrivals, [key]: this.lastOrder() } });
    return entity;
  }

  confirmSpan(key: string): Entity {
    return this.stored(key) ?? this.addEntity(this.shown(key));
  }

  confirmValues(key: string, values: Properties): void {
    const entity = this.confirmSpan(key);
    if (Object.entries(values).some(([name, value]) => entity.properties[name] !== value))
      this.replaceEntity(entity, { ...entity, properties: { ...entity.properties, ...values } });
    const { guesses } = this.decisions;
    if (!Object.hasOwn(guesses, key)) return;
    const left = without(guesses[key], ...Object.keys(values));
    this.decide({ guesses: Object.keys(left).length > 0 ? { ...guesses, [key]: left } : without(guesses, key) });
  }

  /** Links keep their ids, and decisions follow the entity. */
  moveEntity(key: string, { type, span }: Mention): void {
    const entity = this.confirmSpan(key);
    const to = entityKey({ type, span });
    const sameType = type === entity.type;
    const { guesses, arrivals } = this.decisions;
    this.replaceEntity(entity, {
      ...entity,
      type,
      span,
      properties: sameType ? entity.properties : emptyProperties(this.context.schema, type),
    });
    this.rejectEntity(key);
    const follow = (end: string): string => (end === key ? to : end);
    this.decide({
      rejectedEntities: this.decisions.rejectedEntities.filter((rejected) => rejected.entity !== to),
      rejectedLinks: this.decisions.rejectedLinks.map((link) => ({
        ...link,
        source: follow(link.source),
        target: follow(link.target),
      })),
      guesses: sameType ? renamed(guesses, key, to) : without(guesses, key),
      arrivals: renamed(arrivals, key, to),
    });
  }

  /** Deleting counts as rejecting, unless a twin stays behind. Its links go with it. */
  deleteEntity(entity: Entity): void {
    this.entities = this.entities.filter((other) => other !== entity);
    if (!this.entities.some(({ id }) => id === entity.id))
      this.links = this.links.filter(({ source, target }) => source !== entity.id && target !== entity.id);
    if (!this.stored(entityKey(entity))) this.rejectEntity(entityKey(entity));
  }

  rejectEntity(key: string): void {
    this.decide({
      rejectedEntities: [
        ...this.decisions.rejectedEntities.filter(({ entity }) => entity !== key),
        { entity: key, model: this.context.model },
      ],
      guesses: without(this.decisions.guesses, key),
      arrivals: without(this.decisions.arrivals, key),
    });
  }

  /** Hands an entity's links to its twin, then deletes it. */
  mergeEntity(entity: Entity): void {
    const twin = this.entities.find((other) => other !== entity && entityKey(other) === entityKey(entity));
    if (!twin) return;
    this.repoint(entity.id, twin.id);
    this.deleteEntity(entity);
  }

  renumber(item: Entity | Link): void {
    if (!('span' in item)) {
      this.links = this.links.map((link) => (link === item ? { ...link, id: this.nextId('r') } : link));
      return;
    }
    // Where two entities have the very same id, links resolve to the last of them.
    const linked = this.entities.findLast(({ id }) => id === item.id) === item;
    const { id } = this.replaceEntity(item, { ...item, id: this.nextId('e') });
    if (linked) this.repoint(item.id, id);
  }

  storedLinks(ref: LinkRef): Link[] {
    const key = linkKey(ref);
    return resolveLinks(this.work().annotations)
      .filter((resolved) => resolved.link.type === ref.type && linkKey(resolved.ref) === key)
      .map(({ link }) => link);
  }

  /** `replacing` is a link whose id and place in the file the new one takes over. */
  addLink(ref: LinkRef, replacing?: Link): void {
    if (this.storedLinks(ref).length > 0) return;
    const [source, target] = [this.confirmSpan(ref.source).id, this.confirmSpan(ref.target).id];
    this.links = [
      ...this.links,
      { ...(replacing ?? { id: this.nextId('r') }), kind: ref.kind, source, type: ref.type, target },
    ];
    this.decide({
      rejectedLinks: this.decisions.rejectedLinks.filter((rejected) => linkKey(rejected) !== linkKey(ref)),
    });
  }

  deleteLink(link: Link): void {
    const ref = resolveLinks({ entities: this.entities, links: [link] }).at(0)?.ref;
    this.links = this.links.filter((other) => other !== link);
    if (ref && this.storedLinks(ref).length === 0) this.rejectLink(ref);
  }

  rejectLink({ kind, source, type, target }: LinkRef): void {
    const link = { kind, source, type, target, model: this.context.model };
    this.decide({
      rejectedLinks: [...this.decisions.rejectedLinks.filter((other) => linkKey(other) !== linkKey(link)), link],
    });
  }

  markReviewed({ start, end }: Range): void {
    const { linkTypes, model } = this.context;
    const { reviewed, arrivals } = this.decisions;
    const same = reviewed.find((range) => range.start === start && range.end === end);
    const isCurrent = same && Object.values(arrivals).every((arrival) => arrival < same.order);
    if (isCurrent && linkTypes.every((type) => same.linkTypes.includes(type))) return;
    const allTypes = [...new Set([...(same?.linkTypes ?? []), ...linkTypes])];
    const review = { start, end, linkTypes: allTypes, model, order: this.lastOrder() + 1 };
    this.decide({ reviewed: [...reviewed.filter((range) => range !== same), review] });
  }

  reopenSentenceOf({ span }: Mention): void {
    const sentence = this.context.sentences[sentenceAt(this.context.sentences, extent(span).start)];
    this.decide({ reviewed: this.decisions.reviewed.filter((range) => !overlaps(range, sentence)) });
  }

  private decide(change: Partial<Decisions>): void {
    this.decisions = { ...this.decisions, ...change };
  }

  private lastOrder(): number {
    const { reviewed, arrivals } = this.decisions;
    return [...reviewed.map(({ order }) => order), ...Object.values(arrivals)].reduce((a, b) => Math.max(a, b), 0);
  }

  private replaceEntity(old: Entity, next: Entity): Entity {
    this.entities = this.entities.map((entity) => (entity === old ? next : entity));
    return next;
  }

  private repoint(from: string, to: string): void {
    const end = (id: string): string => (id === from ? to : id);
    this.links = this.links.map((link) =>
      link.source === from || link.target === from
        ? { ...link, source: end(link.source), target: end(link.target) }
        : link,
    );
  }

  /** Above every number in use, including those that only a dangling link names. */
  private nextId(kind: 'e' | 'r'): string {
    const ids =
      kind === 'r'
        ? this.links.map(({ id }) => id)
        : [...this.entities.map(({ id }) => id), ...this.links.flatMap(({ source, target }) => [source, target])];
    return formatId(
      ids.reduce((highest, id) => Math.max(highest, idNumber(id)), this.context.highestId[kind]) + 1,
      kind,
      this.context.author,
    );
  }
}
