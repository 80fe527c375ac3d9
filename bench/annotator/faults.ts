// How one sentence on screen differs from the gold.
import { entityKey, pairKey, type Entity, type LinkRef } from '../../server/core/annotation/annotations';
import { linkKinds, linkTypesOf } from '../../server/core/annotation/linkForms';
import { sentenceAt } from '../../server/core/text/sentences';
import type { Drawing, DrawnEntity, DrawnLink } from '../../server/protocol';
import { extent, overlaps } from '../../server/core/text/span';
import { isEntity, isLink, itemsIn } from '../../src/arcs/items';
import { Links, type Gold, type Value } from './gold';

export interface DueLink {
  readonly ref: LinkRef;
  readonly source: DrawnEntity;
  readonly target: DrawnEntity;
}

export function isContains({ type }: { type: string }): boolean {
  return type === 'CONTAINS';
}

function refOf({ schema }: Gold, { source, type, target }: DrawnLink): LinkRef {
  const kind = linkKinds(schema).find((each) => linkTypesOf(schema, each).includes(type));
  return { kind, source, type, target } as LinkRef;
}

export class Faults {
  readonly entities: readonly DrawnEntity[];
  readonly links: readonly DrawnLink[];
  readonly wrongEntities: readonly DrawnEntity[];
  readonly missingEntities: readonly Entity[];
  readonly wrongLinks: readonly DrawnLink[];
  readonly dueLinks: readonly DueLink[];
  readonly shown: ReadonlyMap<string, DrawnEntity>;

  constructor(
    readonly gold: Gold,
    drawing: Drawing,
    readonly sentence: number,
  ) {
    const shown = new Map(drawing.items.filter(isEntity).map((entity) => [entity.key, entity]));
    const soFar = drawing.items.filter(isLink).filter((link) => link.sentence <= sentence);
    const reached = new Links(soFar.map((link) => refOf(gold, link)).filter((ref) => gold.implied.has(ref)));
    this.shown = shown;
    this.entities = itemsIn(drawing, sentence).filter(isEntity);
    this.links = soFar.filter((link) => link.sentence === sentence);
    this.wrongEntities = this.entities.filter(({ key }) => !gold.entities.has(key));
    this.missingEntities = [...gold.entities.values()]
      .filter(
        (entity) => !shown.has(entityKey(entity)) && sentenceAt(drawing.sentences, entity.span[0].start) === sentence,
      )
      .sort((a, b) => a.span[0].start - b.span[0].start);
    this.wrongLinks = this.links.filter((link) => !gold.implied.has(refOf(gold, link)));
    this.dueLinks = gold.links.flatMap((link) => {
      const [source, target] = [shown.get(link.source), shown.get(link.target)];
      return source && target && Math.max(source.sentence, target.sentence) === sentence && !reached.has(link)
        ? [{ ref: link, source, target }]
        : [];
    });
  }

  /** The missing entity that a wrong one only has the wrong edges of. */
  meantBy({ type, span }: DrawnEntity): Entity | undefined {
    return this.missingEntities.find(
      (entity) => entity.type === type && entity.span.length === 1 && overlaps(entity.span[0], extent(span)),
    );
  }

  /** The first of its values that Enter would confirm wrongly. */
  valueDueOn(entity: DrawnEntity): Value | undefined {
    return this.gold.valuesDue(entity, entity.values).at(0);
  }

  /** How many more of the later events this DocTimeRel would mend than spoil. */
  gainOfRepeating(entity: DrawnEntity, time: string): number {
    return this.entities.slice(this.entities.indexOf(entity) + 1).reduce((gain, { key, values }) => {
      const shown = values.find(({ name }) => name === 'DocTimeRel');
      const gold = this.gold.entities.get(key)?.properties.DocTimeRel;
      return !gold || shown?.confirmed ? gain : gain + Number(gold === time) - Number(gold === shown?.value);
    }, 0);
  }

  /** Whether this container has several suggested links here, all of them wrong. */
  isAllWrong(wrong: DrawnLink): boolean {
    const siblings = this.links.filter((link) => isContains(link) && link.source === wrong.source && !link.confirmed);
    return siblings.includes(wrong) && siblings.length > 1 && siblings.every((link) => this.wrongLinks.includes(link));
  }

  /** The missing link that a wrong one only has the wrong type or direction of. */
  dueOnPairOf(link: DrawnLink): DueLink | undefined {
    return this.dueLinks.find(({ ref }) => pairKey(ref) === pairKey(refOf(this.gold, link)));
  }

  /** The missing link that a wrong one only has the wrong source of. */
  dueIntoTargetOf({ type, target }: DrawnLink): DueLink | undefined {
    return this.dueLinks.find(({ ref }) => ref.type === type && ref.target === target);
  }

  /** How many due links putting all of these in the container would make, or 0 if it would make a wrong one. */
  gainOfRun(container: DrawnEntity, run: readonly DrawnEntity[]): number {
    const events = run.filter((entity) => entity !== container && !entity.isTime);
    if (!events.every(({ key }) => this.gold.contains(container.key, key))) return 0;
    const isNested = ({ key }: DrawnEntity): boolean =>
      this.links.some(
        (link) => isContains(link) && link.target === key && events.some((each) => each.key === link.source),
      );
    return this.dueLinks.filter(
      ({ ref, source, target }) =>
        isContains(ref) && source === container && events.includes(target) && !isNested(target),
    ).length;
  }
}
