// Routes the links. Those of one source and type share a trunk, which takes one lane in each row that it reaches, and a
// rail in the margin between rows.
import { addTo } from '../../../server/core/base/collections';
import type { DrawnLink } from '../../../server/protocol';
import {
  assignLanes,
  centre,
  LABEL_HEIGHT,
  RAILS_LEFT,
  right,
  TEXT_LEFT,
  type Arc,
  type Box,
  type Point,
  type Row,
  type Stretch,
} from './geometry';

export const LANE_HEIGHT = 16;
export const PORT_WIDTH = 9;
const RAIL_WIDTH = 9;
const RAILS_RIGHT = TEXT_LEFT - 16;
const CLEARANCE = 5;

export interface Anchor {
  readonly box: Box;
  readonly row: Row;
  readonly rowNumber: number;
}

/** Where an arc meets a box. */
interface Port extends Anchor {
  x: number;
  /** How far its arc runs to the right of it. It is negative to the left. */
  readonly reach: number;
}

interface Branch {
  readonly link: DrawnLink;
  readonly port: Port;
  readonly label: Stretch;
}

/** A trunk's part in one row. */
interface Segment {
  readonly trunk: Trunk;
  readonly branches: Branch[];
  lane: number;
}

interface Trunk {
  readonly source: Port;
  readonly segments: Map<Row, Segment>;
  railX?: number;
}

/** The width of a link's label, with its type and without. */
export type LabelWidth = (link: DrawnLink, isNamed: boolean) => number;

export function trunkName({ source, type }: DrawnLink): string {
  return `${source} ${type}`;
}

/** A plain arrow is CONTAINS, and the label of a two-sided disagreement has both types already. */
function isNamed({ type, dispute }: DrawnLink): boolean {
  return type !== 'CONTAINS' && !dispute?.isTwoSided;
}

function plant(links: readonly DrawnLink[], anchors: ReadonlyMap<string, Anchor>): Trunk {
  const from = anchors.get(links[0].source) as Anchor;
  const ends = links.map((link) => ({ link, to: anchors.get(link.target) as Anchor }));
  const offsets = ends.map(({ to }) => (to.row === from.row ? centre(to.box) - centre(from.box) : -centre(from.box)));
  const reach = offsets.some((x) => x < 0) && offsets.some((x) => x > 0) ? 0 : offsets[offsets.length - 1];
  const trunk: Trunk = { source: { ...from, x: 0, reach }, segments: new Map() };
  const segmentIn = (row: Row): Segment => {
    if (!trunk.segments.has(row)) trunk.segments.set(row, { trunk, branches: [], lane: 0 });
    return trunk.segments.get(row) as Segment;
  };
  segmentIn(from.row);
  for (const { link, to } of ends) {
    const port = { ...to, x: 0, reach: (to.row === from.row ? centre(from.box) : 0) - centre(to.box) };
    segmentIn(to.row).branches.push({ link, port, label: { x: 0, width: 0 } });
  }
  return trunk;
}

/** Arcs that leave to the left come first, and the longer of two lies nearer the middle, so that few cross. */
function spreadPorts(trunks: readonly Trunk[]): void {
  const byBox = new Map<Box, Port[]>();
  for (const { source, segments } of trunks) {
    addTo(byBox, source.box, source);
    for (const { branches } of segments.values()) for (const { port } of branches) addTo(byBox, port.box, port);
  }
  for (const [box, ports] of byBox) {
    ports.sort((a, b) => Math.sign(a.reach) - Math.sign(b.reach) || b.reach - a.reach);
    const step = Math.min(2 * PORT_WIDTH, box.width / (ports.length + 1));
    ports.forEach((port, i) => (port.x = Math.round(centre(box) + (i - (ports.length - 1) / 2) * step)));
  }
}

function layRails(trunks: readonly Trunk[]): void {
  const lanes = assignLanes(
    trunks.filter(({ segments }) => segments.size > 1),
    ({ source, segments }) => {
      const numbers = [...segments.values()].map(({ branches }) => (branches.at(0)?.port ?? source).rowNumber);
      return { start: Math.min(...numbers), end: Math.max(...numbers) + 1 };
    },
  );
  const step = Math.min(RAIL_WIDTH, (RAILS_RIGHT - RAILS_LEFT) / Math.max(1, ...lanes.values()));
  for (const [trunk, lane] of lanes) trunk.railX = Math.round(RAILS_RIGHT - lane * step);
}

/** Where a trunk enters a row. */
function originIn({ source, railX }: Trunk, row: Row): number {
  return row === source.row ? source.x : (railX as number);
}

/** Each beside its own arrow, on the side that the arc comes from. */
function placeLabels({ trunk, branches }: Segment, row: Row, labelWidth: LabelWidth): void {
  const origin = originIn(trunk, row);
  let end = RAILS_RIGHT + CLEARANCE;
  branches.sort((a, b) => a.port.x - b.port.x);
  for (const { link, port, label } of branches) {
    label.width = labelWidth(link, isNamed(link));
    label.x = Math.max(end, port.x > origin ? port.x - CLEARANCE - label.width : port.x + CLEARANCE);
    end = right(label);
  }
}

function extentOf({ trunk, branches }: Segment, row: Row): { start: number; end: number } {
  const xs = [
    originIn(trunk, row),
    trunk.railX ?? trunk.source.x,
    ...branches.flatMap(({ port, label }) => [port.x, label.x, right(label)]),
  ];
  return { start: Math.min(...xs) - 2, end: Math.max(...xs) + 2 };
}

function drawBranch(segment: Segment, { link, port, label }: Branch): Arc {
  const { source, segments, railX = 0 } = segment.trunk;
  const laneY = (row: Row): number => row.textTop - LANE_HEIGHT * (1 + (segments.get(row) as Segment).lane);
  const foot = ({ x, box, row }: Port): Point => ({ x, y: row.textTop - box.rim });
  const [from, y] = [laneY(source.row), laneY(port.row)];
  const byRail = port.row === source.row ? [] : [from, y].map((each) => ({ x: railX, y: each }));
  const drop = [{ x: port.x, y }, foot(port)];

  const origin = originIn(segment.trunk, port.row);
  const forks = segment.branches.map((other) => other.port.x).filter((x) => (x - origin) * (port.x - x) > 0);
  const fork = port.x > origin ? Math.max(origin, ...forks) : Math.min(origin, ...forks);
  return {
    link,
    isNamed: isNamed(link),
    points: [foot(source), { x: source.x, y: from }, ...byRail, ...drop],
    own: [{ x: fork, y }, ...drop],
    rail: byRail.length > 0 ? { x: railX, from, to: y } : undefined,
    label: { ...label, y: y - LABEL_HEIGHT / 2, height: LABEL_HEIGHT },
    top: Math.min(from, y),
    bottom: Math.max(source.row.textTop, port.row.textTop),
  };
}

/** Tells each row how many lanes it needs. The function that it returns draws the arcs, once the rows have their heights. */
export function routeLinks(
  links: readonly DrawnLink[],
  anchors: ReadonlyMap<string, Anchor>,
  labelWidth: LabelWidth,
): () => Arc[] {
  const groups = new Map<string, DrawnLink[]>();
  for (const link of links) addTo(groups, trunkName(link), link);
  const trunks = [...groups.values()].map((group) => plant(group, anchors));
  spreadPorts(trunks);
  layRails(trunks);

  const byRow = new Map<Row, Segment[]>();
  for (const { segments } of trunks) for (const [row, segment] of segments) addTo(byRow, row, segment);
  for (const [row, segments] of byRow) {
    for (const segment of segments) placeLabels(segment, row, labelWidth);
    for (const [segment, lane] of assignLanes(segments, (each) => extentOf(each, row))) {
      segment.lane = lane;
      row.lanes = Math.max(row.lanes, lane + 1);
    }
  }
  return () =>
    [...byRow.values()].flat().flatMap((segment) => segment.branches.map((branch) => drawBranch(segment, branch)));
}
