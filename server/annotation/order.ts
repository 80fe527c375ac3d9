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

/** What a set of links says about the order of start and end points. */
export class TimeOrder<L extends Ends = Ends> {
  private readonly later = new Map<string, { point: string; link?: L }[]>();

  constructor(links: Iterable<L> = []) {
    for (const link of links) this.add(link);
  }

  add(link: L): void {
    for (const [a, b] of strictEdges(link)) this.edges(a).push({ point: b, link });
  }

  remove(link: L): void {
    for (const [a] of strictEdges(link))
      this.later.set(
        a,
        this.edges(a).filter((edge) => edge.link !== link),
      );
  }

  implies(link: Ends): boolean {
    const edges = strictEdges(link);
    return edges.length > 0 && edges.every(([a, b]) => this.chain(a, b) !== undefined);
  }

  /** The shortest chain of links that rules this one out. It is empty for a link from an entity to itself. */
  contradiction(link: Ends): L[] | undefined {
    if (link.source === link.target) return [];
    for (const [a, b] of strictEdges(link)) {
      const chain = this.chain(b, a);
      if (chain) return chain;
    }
    return undefined;
  }

  private edges(point: string): { point: string; link?: L }[] {
    let edges = this.later.get(point);
    if (!edges) this.later.set(point, (edges = point[0] === 's' ? [{ point: `e${point.slice(1)}` }] : []));
    return edges;
  }

  private chain(from: string, to: string): L[] | undefined {
    // A Map's iterator visits what is added during the loop, which makes this a breadth-first search.
    const reached = new Map<string, { from: string; link?: L } | undefined>([[from, undefined]]);
    for (const current of reached.keys()) {
      for (const { point, link } of this.edges(current)) {
        if (!reached.has(point)) reached.set(point, { from: current, link });
      }
      if (!reached.has(to)) continue;
      const links: L[] = [];
      for (let step = reached.get(to); step; step = reached.get(step.from)) if (step.link) links.unshift(step.link);
      return links;
    }
    return undefined;
  }
}
