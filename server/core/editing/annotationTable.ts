// A working copy of some annotations, indexed so that accepting a thousand items costs a thousand steps.
import {
  entityKey,
  formatId,
  idNumber,
  linkKey,
  resolveLinks,
  type Annotations,
  type Author,
  type Entity,
  type EntityId,
  type EntityKey,
  type Link,
  type LinkKey,
  type LinkRef,
  type Properties,
} from '../annotation/annotations';
import { mapPointers } from '../annotation/pointers';
import { addTo } from '../base/collections';

type Kind = 'e' | 'r';

export class AnnotationTable {
  private entities: Entity[] = [];
  private links: Link[] = [];
  /** Of the first entity with each key. */
  private readonly positions = new Map<EntityKey, number>();
  private readonly linksByKey = new Map<LinkKey, Link[]>();
  private readonly highest: Record<Kind, number>;

  /** New ids lie above `highestId`, and above every number in use, including those that only a dangling link names. */
  constructor(
    annotations: Annotations,
    highestId: Readonly<Record<Kind, number>>,
    private readonly author: Author,
  ) {
    this.highest = { ...highestId };
    for (const { id } of annotations.entities) this.reserve('e', id);
    for (const { id, source, target } of annotations.links) {
      this.reserve('r', id);
      this.reserve('e', source);
      this.reserve('e', target);
    }
    this.reset(annotations);
  }

  get annotations(): Annotations {
    return { entities: this.entities, links: this.links };
  }

  nextEntityId(): EntityId {
    return formatId(++this.highest.e, 'e', this.author) as EntityId;
  }

  nextLinkId(): string {
    return formatId(++this.highest.r, 'r', this.author);
  }

  entity(key: EntityKey): Entity | undefined {
    return this.entities[this.positions.get(key) ?? -1];
  }

  linksLike(ref: LinkRef): readonly Link[] {
    return this.linksByKey.get(linkKey(ref)) ?? [];
  }

  addEntity(entity: Entity): void {
    this.positions.set(entityKey(entity), this.entities.length);
    this.entities.push(entity);
  }

  addLink(link: Link, ref: LinkRef): void {
    addTo(this.linksByKey, linkKey(ref), link);
    this.links.push(link);
  }

  setProperties(key: EntityKey, values: Properties): void {
    const position = this.positions.get(key) as number;
    const entity = this.entities[position];
    if (Object.entries(values).some(([name, value]) => entity.properties[name] !== value))
      this.entities[position] = { ...entity, properties: { ...entity.properties, ...values } };
  }

  /** Without `next`, the entity is removed. */
  replaceEntity(old: Entity, ...next: Entity[]): void {
    this.reset({ entities: this.entities.flatMap((entity) => (entity === old ? next : [entity])), links: this.links });
  }

  /** Every property that points to that entity points to `to` instead, or to nothing. */
  repointProperties(from: EntityId, to?: EntityId): void {
    this.entities = this.entities.map((entity) => mapPointers(entity, (id) => (id === from ? to : id)));
  }

  /** A link that maps to nothing is removed. */
  mapLinks(change: (link: Link) => Link | undefined): void {
    this.reset({ entities: this.entities, links: this.links.flatMap((link) => change(link) ?? []) });
  }

  private reserve(kind: Kind, id: string): void {
    this.highest[kind] = Math.max(this.highest[kind], idNumber(id));
  }

  private reset(annotations: Annotations): void {
    this.entities = [...annotations.entities];
    this.links = [...annotations.links];
    this.positions.clear();
    this.linksByKey.clear();
    this.entities.forEach((entity, position) => {
      if (!this.positions.has(entityKey(entity))) this.positions.set(entityKey(entity), position);
    });
    for (const { link, ref } of resolveLinks(annotations)) addTo(this.linksByKey, linkKey(ref), link);
  }
}
