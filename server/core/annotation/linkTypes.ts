// What each type of link means. An unknown type implies nothing.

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

/** THYME 2's types, each a special case of an older one. The official scorer does not know them. */
const BASE_TYPES = new Map([
  ['CONTAINS-SUBEVENT', 'CONTAINS'],
  ['NOTED-ON', 'OVERLAP'],
]);

export function baseType(type: string): string {
  return BASE_TYPES.get(type) ?? type;
}

export function isContainment({ type }: Pick<Ends, 'type'>): boolean {
  return baseType(type) === 'CONTAINS';
}

export function isSymmetric(type: string): boolean {
  return type === 'OVERLAP' || type === 'SIMULTANEOUS';
}

/** Whether a link cannot hold between events with these DocTimeRels. */
export function crossesDocTime(source: string | undefined, type: string, target: string | undefined): boolean {
  if (!['CONTAINS', 'BEFORE', 'OVERLAP', 'BEGINS-ON', 'ENDS-ON', 'SIMULTANEOUS'].includes(baseType(type))) return false;
  return (
    (source === 'AFTER' && target === 'BEFORE') || (source === 'BEFORE' && target === 'AFTER' && type !== 'BEFORE')
  );
}

/** A link whose two ends are both ids or both keys. */
export interface Ends {
  readonly source: string;
  readonly type: string;
  readonly target: string;
}

/** The link's point relations, with points named `s<entity>` and `e<entity>`. */
export function pointRelations({ source, type, target }: Ends): [string, '<' | '=', string][] {
  const name = (point: Point): string => point[0] + (point[1] === '1' ? source : target);
  return (POINT_RELATIONS.get(type) ?? []).map(([a, relation, b]) => [name(a), relation, name(b)]);
}

/** Annotators use BEGINS-ON and ENDS-ON more loosely than the algebra, so only these types can contradict. */
const ORDERING = new Set(['CONTAINS', 'BEFORE', 'OVERLAP']);

export function strictEdges({ source, type, target }: Ends): [string, string][] {
  return ORDERING.has(baseType(type))
    ? pointRelations({ source, type: baseType(type), target }).map(([a, , b]) => [a, b])
    : [];
}
