// How one sentence on screen differs from the gold. A link that the gold implies is as good as one that it states.
import { entityKey, tlinkRefs, type Annotations, type Entity } from '../../server/core/annotation/annotations';
import { Closure } from '../../server/core/annotation/closure';
import type { Ends } from '../../server/core/annotation/linkTypes';
import { sentenceAt } from '../../server/core/text/sentences';
import type { Drawing, DrawnEntity, DrawnLink } from '../../server/protocol';
import { extent, overlaps } from '../../server/core/text/span';
import { isEntity, isLink, itemsIn } from '../../src/arcs/items';

export class Gold {
  readonly entities: ReadonlyMap<string, Entity>;
  readonly links: readonly Ends[];
  readonly implied: Closure;

  constructor(annotations: Annotations) {
    this.entities = new Map(annotations.entities.map((entity) => [entityKey(entity), entity]));
    this.links = tlinkRefs(annotations).filter(({ type, source, target }) => type === 'CONTAINS' && source !== target);
    this.implied = new Closure(this.links);
  }

  contains(source: string, target: string): boolean {
    return this.implied.has({ source, type: 'CONTAINS', target });
  }
}

export interface DueLink {
  readonly source: DrawnEntity;
  readonly target: DrawnEntity;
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
    const containments = drawing.items.filter(isLink).filter(({ type }) => type === 'CONTAINS');
    const reached = new Closure(containments.filter((link) => link.sentence <= sentence && gold.implied.has(link)));
    this.shown = shown;
    this.entities = itemsIn(drawing, sentence).filter(isEntity);
    this.links = containments.filter((link) => link.sentence === sentence);
    this.wrongEntities = this.entities.filter(({ key }) => !gold.entities.has(key));
    this.missingEntities = [...gold.entities.values()]
      .filter(
        (entity) => !shown.has(entityKey(entity)) && sentenceAt(drawing.sentences, entity.span[0].start) === sentence,
      )
      .sort((a, b) => a.span[0].start - b.span[0].start);
    this.wrongLinks = this.links.filter((link) => !gold.implied.has(link));
    this.dueLinks = gold.links.flatMap((link) => {
      const [source, target] = [shown.get(link.source), shown.get(link.target)];
      return source && target && Math.max(source.sentence, target.sentence) === sentence && !reached.has(link)
        ? [{ source, target }]
        : [];
    });
  }

  /** The missing entity that a wrong one only has the wrong edges of. */
  meantBy({ type, span }: DrawnEntity): Entity | undefined {
    return this.missingEntities.find(
      (entity) => entity.type === type && entity.span.length === 1 && overlaps(entity.span[0], extent(span)),
    );
  }

  /** Undefined if the one on screen is right. */
  timeDueOn(entity: DrawnEntity): string | undefined {
    const time = this.gold.entities.get(entity.key)?.properties.DocTimeRel;
    return time && time !== entity.values.find(({ name }) => name === 'DocTimeRel')?.value ? time : undefined;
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
  isAllWrong({ source, confirmed }: DrawnLink): boolean {
    const siblings = this.links.filter((link) => link.source === source && !link.confirmed);
    return !confirmed && siblings.length > 1 && siblings.every((link) => this.wrongLinks.includes(link));
  }

  isReversed({ source, target }: DrawnLink): boolean {
    return this.dueLinks.some((due) => due.source.key === target && due.target.key === source);
  }

  /** How many due links putting all of these in the container would make, or 0 if it would make a wrong one. */
  gainOfRun(container: DrawnEntity, run: readonly DrawnEntity[]): number {
    const events = run.filter((entity) => entity !== container && !entity.isTime);
    if (!events.every(({ key }) => this.gold.contains(container.key, key))) return 0;
    const isNested = ({ key }: DrawnEntity): boolean =>
      this.links.some((link) => link.target === key && events.some((each) => each.key === link.source));
    return this.dueLinks.filter(
      ({ source, target }) => source === container && events.includes(target) && !isNested(target),
    ).length;
  }
}
