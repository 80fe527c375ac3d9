// Where each pair of a comparison stands, given the adjudicator's work, which is the gold so far.
import {
  canonicalKey,
  entityKey,
  linkKey,
  pairKey,
  resolveLinks,
  type Entity,
  type EntityKey,
  type ItemKey,
  type LinkRef,
} from '../annotation/annotations';
import type { Schema } from '../annotation/schema';
import type { Work } from '../annotation/work';
import {
  present,
  sharedLength,
  valuesOf,
  type Comparison,
  type EntityMatch,
  type LinkMatch,
  type Pair,
} from './differences';

/** Two people's work on one note, or the gold so far and one more person's. */
export interface Contest extends Comparison {
  readonly annotators: readonly [string, string];
}

export interface EntityDispute {
  readonly match: EntityMatch;
  /** Each person's entity with all its values, unless that one is ruled out. */
  readonly entities: Pair<Entity>;
  /** The values that are still to be settled. */
  readonly names: readonly string[];
  /** Whether the span or type is too. */
  readonly isUnmarked: boolean;
}

export interface LinkDispute {
  readonly match: LinkMatch;
  /** Each person's link between the ends as they stand now, unless that one is ruled out. */
  readonly refs: Pair<LinkRef>;
}

export type Dispute = EntityDispute | LinkDispute;

export function mapPair<T, U>([a, b]: Pair<T>, change: (item: T) => U | undefined): Pair<U> {
  return [a === undefined ? undefined : change(a), b === undefined ? undefined : change(b)];
}

export class Rulings {
  /** The disagreements that are open, by the key of the item that is shown for each. */
  readonly disputes = new Map<ItemKey, Dispute>();
  /** The links' ones again. Where the adjudicator joined two entities, two of them can be shown as one link. */
  readonly openLinks = new Map<LinkMatch, Pair<LinkRef>>();
  private readonly stored: ReadonlyMap<EntityKey, Entity>;
  private readonly rejected: ReadonlySet<ItemKey>;
  /** What stands for each person's entity now. */
  private readonly places = new Map<EntityKey, EntityKey>();

  constructor(
    { entities, links }: Comparison,
    { annotations, decisions }: Work,
    private readonly schema: Schema,
  ) {
    this.stored = new Map(annotations.entities.map((entity) => [entityKey(entity), entity]));
    this.rejected = new Set([
      ...decisions.rejectedEntities.map(({ entity }) => entity),
      ...decisions.rejectedLinks.map(canonicalKey),
    ]);
    const theirs = new Set(entities.flatMap(({ sides }) => present(sides).map(entityKey)));
    const own = annotations.entities.filter((entity) => !theirs.has(entityKey(entity)));
    for (const match of entities) this.ruleOnEntity(match, own);

    const refs = resolveLinks(annotations).map(({ ref }) => ref);
    const held = new Set([...refs.map(canonicalKey), ...refs.map((ref) => ref.kind + pairKey(ref))]);
    for (const match of links) this.ruleOnLink(match, held);
  }

  /** A person's link between what stands for its ends. Undefined if one of them is gone. */
  placed(ref: LinkRef): LinkRef | undefined {
    const [source, target] = [this.placeOf(ref.source), this.placeOf(ref.target)];
    return source && target && (source !== target || ref.source === ref.target)
      ? { ...ref, source, target }
      : undefined;
  }

  placeOf(key: EntityKey): EntityKey | undefined {
    return this.stored.has(key) ? key : this.places.get(key);
  }

  /** An entity of the adjudicator's own on the same words settles it. */
  private ruleOnEntity(match: EntityMatch, own: readonly Entity[]): void {
    const keys = present(match.sides).map(entityKey);
    const entities = mapPair(match.sides, (entity) =>
      this.rejected.has(entityKey(entity)) ? undefined : { ...entity, properties: valuesOf(entity, this.schema) },
    );
    const left = present(entities);
    const kept = keys.map((key) => this.stored.get(key)).find(Boolean);
    const instead =
      !kept && own.find(({ span }) => present(match.sides).some((entity) => sharedLength(entity.span, span) > 0));
    const standing = kept ?? (instead || left.at(0));
    if (!standing) return;
    for (const key of keys) this.places.set(key, entityKey(standing));
    if (instead) return;

    const inQuestion = match.kind === 'missing' ? Object.keys(left[0]?.properties ?? {}) : match.names;
    const names = inQuestion.filter(
      (name) => !kept?.properties[name] && left.some(({ properties }) => properties[name]),
    );
    const isUnmarked = left.some((entity) => !this.stored.has(entityKey(entity)));
    if (isUnmarked || names.length > 0) this.disputes.set(entityKey(standing), { match, entities, names, isUnmarked });
  }

  /** Where two links have the same ends, any link between those settles it. */
  private ruleOnLink(match: LinkMatch, held: ReadonlySet<string>): void {
    const placed = mapPair(match.sides, ({ ref }) => this.placed(ref));
    const isHeld = (ref: LinkRef): boolean =>
      held.has(match.kind === 'type' ? ref.kind + pairKey(ref) : canonicalKey(ref));
    if (present(placed).some(isHeld)) return;
    const refs = mapPair(placed, (ref) => (this.rejected.has(canonicalKey(ref)) ? undefined : ref));
    const shown = present(refs).at(0);
    if (!shown) return;
    this.openLinks.set(match, refs);
    const { refs: [first, second] = [] } = (this.disputes.get(linkKey(shown)) ?? {}) as Partial<LinkDispute>;
    this.disputes.set(linkKey(shown), { match, refs: [refs[0] ?? first, refs[1] ?? second] });
  }
}
