import type { LinkRef } from './annotations';

/** An end point of a link's source (`s1`, `e1`) or target (`s2`, `e2`). */
type Point = 's1' | 'e1' | 's2' | 'e2';
export type PointRelation = readonly [Point, '<' | '=', Point];

/** The point algebra of anaforatools, which also knows TimeML's link types. */
export const POINT_RELATIONS: ReadonlyMap<string, readonly PointRelation[]> = new Map<string, PointRelation[]>([
  ['BEFORE', [['e1', '<', 's2']]],
  ['AFTER', [['e2', '<', 's1']]],
  ['IBEFORE', [['e1', '=', 's2']]],
  ['IAFTER', [['s1', '=', 'e2']]],
  [
    'CONTAINS',
    [
      ['s1', '<', 's2'],
      ['e2', '<', 'e1'],
    ],
  ],
  [
    'INCLUDES',
    [
      ['s1', '<', 's2'],
      ['e2', '<', 'e1'],
    ],
  ],
  [
    'IS_INCLUDED',
    [
      ['s2', '<', 's1'],
      ['e1', '<', 'e2'],
    ],
  ],
  ['BEGINS-ON', [['s1', '=', 's2']]],
  ['ENDS-ON', [['e1', '=', 'e2']]],
  [
    'BEGINS',
    [
      ['s1', '=', 's2'],
      ['e1', '<', 'e2'],
    ],
  ],
  [
    'BEGUN_BY',
    [
      ['s1', '=', 's2'],
      ['e2', '<', 'e1'],
    ],
  ],
  [
    'ENDS',
    [
      ['s2', '<', 's1'],
      ['e1', '=', 'e2'],
    ],
  ],
  [
    'ENDED_BY',
    [
      ['s1', '<', 's2'],
      ['e1', '=', 'e2'],
    ],
  ],
  ...['SIMULTANEOUS', 'IDENTITY', 'DURING', 'DURING_INV'].map((type): [string, PointRelation[]] => [
    type,
    [
      ['s1', '=', 's2'],
      ['e1', '=', 'e2'],
    ],
  ]),
  [
    'OVERLAP',
    [
      ['s1', '<', 'e2'],
      ['s2', '<', 'e1'],
    ],
  ],
]);

export function isSymmetric(type: string): boolean {
  return type === 'OVERLAP' || type === 'SIMULTANEOUS';
}

/** Whether a link cannot hold between events with these DocTimeRels. */
export function crossesDocTime(source: string | undefined, type: string, target: string | undefined): boolean {
  return (
    (source === 'AFTER' && target === 'BEFORE') || (source === 'BEFORE' && target === 'AFTER' && type !== 'BEFORE')
  );
}

export type Ends = Pick<LinkRef, 'source' | 'type' | 'target'>;

/** The link's point relations, with points named `s<entity>` and `e<entity>`. */
export function pointRelations({ source, type, target }: Ends): [string, '<' | '=', string][] {
  const name = (point: Point): string => point[0] + (point[1] === '1' ? source : target);
  return (POINT_RELATIONS.get(type) ?? []).map(([a, relation, b]) => [name(a), relation, name(b)]);
}

/** Annotators use BEGINS-ON and ENDS-ON more loosely than the algebra, so only these types can contradict. */
const ORDERING = new Set(['CONTAINS', 'BEFORE', 'OVERLAP']);

function strictEdges(link: Ends): [string, string][] {
  return ORDERING.has(link.type) ? pointRelations(link).map(([a, , b]) => [a, b]) : [];
}

/** For each point, its neighbours in one direction, by the link that says so. An entity's own two ends need none. */
class Neighbours<L> {
  private readonly byPoint = new Map<string, Map<L | undefined, string>>();

  /** `from` is the end of an entity that leads to its other one. */
  constructor(private readonly from: 's' | 'e') {}

  of(point: string): Map<L | undefined, string> {
    let neighbours = this.byPoint.get(point);
    if (!neighbours) {
      neighbours = new Map();
      if (point[0] === this.from) neighbours.set(undefined, (this.from === 's' ? 'e' : 's') + point.slice(1));
      this.byPoint.set(point, neighbours);
    }
    return neighbours;
  }

  /** Breadth first, since a Set's iterator visits what is added during the loop. */
  *walk(start: string): Generator<{ from: string; link?: L; point: string }, void> {
    const reached = new Set([start]);
    for (const from of reached) {
      for (const [link, point] of this.of(from)) {
        if (!reached.has(point)) yield { from, link, point };
        reached.add(point);
      }
    }
  }
}

/** What a set of links says about the order of start and end points. */
export class TimeOrder<L extends Ends = Ends> {
  private readonly later = new Neighbours<L>('s');
  private readonly earlier = new Neighbours<L>('e');

  constructor(links: Iterable<L> = []) {
    for (const link of links) this.add(link);
  }

  add(link: L): void {
    for (const [a, b] of strictEdges(link)) {
      this.later.of(a).set(link, b);
      this.earlier.of(b).set(link, a);
    }
  }

  remove(link: L): void {
    for (const [a, b] of strictEdges(link)) {
      this.later.of(a).delete(link);
      this.earlier.of(b).delete(link);
    }
  }

  implies(link: Ends): boolean {
    const edges = strictEdges(link);
    return edges.length > 0 && edges.every(([a, b]) => this.precedes(a, b));
  }

  /** The shortest chain of links that rules this one out. It is empty for a link from an entity to itself. */
  contradiction(link: Ends): L[] | undefined {
    if (link.source === link.target) return [];
    const refuted = strictEdges(link).find(([a, b]) => this.precedes(b, a));
    return refuted && this.chain(refuted[1], refuted[0]);
  }

  /** Searches from both ends in turn, so that a long chain or a large container on one side costs nothing. */
  private precedes(a: string, b: string): boolean {
    if (a === b) return true;
    const backwards = this.earlier.walk(b);
    for (const { point } of this.later.walk(a)) {
      if (point === b) return true;
      const step = backwards.next();
      if (step.done || step.value.point === a) return !step.done;
    }
    return false;
  }

  private chain(from: string, to: string): L[] {
    const steps = new Map<string, { from: string; link?: L }>();
    for (const step of this.later.walk(from)) {
      steps.set(step.point, step);
      if (step.point === to) break;
    }
    const links: L[] = [];
    for (let step = steps.get(to); step; step = steps.get(step.from)) if (step.link) links.push(step.link);
    return links.reverse();
  }
}
