// What lies at a point of the sheet.
import type { DrawnEntity, DrawnLink } from '../../../server/protocol';
import type { Range } from '../../../server/core/text/span';
import {
  boxRect,
  labelRect,
  right,
  WORD_HEIGHT,
  type Arc,
  type Layout,
  type Point,
  type Rect,
  type Row,
  type Token,
} from './geometry';

const EDGE_GRIP = 4;
const ARC_GRIP = 7;

export interface Hit {
  /** `beyond` is the space after a row's last word. */
  readonly on: 'word' | 'entity' | 'start' | 'end' | 'value' | 'arc' | 'beyond' | 'nothing';
  readonly sentence: number;
  /** The nearest word of the row. */
  readonly word: Range;
  readonly entity?: DrawnEntity;
  /** Which range of the entity's span. */
  readonly range?: number;
  readonly link?: DrawnLink;
}

function distanceTo({ x, y }: Point, rect: Rect): number {
  return Math.hypot(Math.max(rect.x - x, 0, x - right(rect)), Math.max(rect.y - y, 0, y - rect.y - rect.height));
}

/** Its lines are all level or upright. */
function distanceToLine(point: Point, line: readonly Point[]): number {
  const distances = line.slice(1).map((to, i) => {
    const from = line[i];
    const corner = { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y) };
    return distanceTo(point, { ...corner, width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) });
  });
  return Math.min(...distances);
}

function nearest<T>(items: readonly T[], distanceOf: (item: T) => number, within: number): T | undefined {
  let best: T | undefined;
  for (const item of items) {
    const distance = distanceOf(item);
    if (distance < within) [best, within] = [item, distance];
  }
  return best;
}

/** A line that several links share stands for none of them. */
function arcAt({ arcs }: Layout, point: Point): Arc | undefined {
  const near = arcs.filter(({ top, bottom }) => top - ARC_GRIP <= point.y && point.y <= bottom);
  const distanceOf = ({ points }: Arc): number => distanceToLine(point, points);
  const own = nearest(near, ({ own }) => distanceToLine(point, own), ARC_GRIP);
  const any = nearest(near, distanceOf, ARC_GRIP);
  const isShared = any && near.some((other) => other !== any && distanceOf(other) === distanceOf(any));
  return own ?? (isShared ? undefined : any);
}

function characterAt({ start, end, x: left, width }: Token, x: number): Range {
  const offset = Math.max(start, Math.min(end - 1, start + Math.floor(((end - start) * (x - left)) / width)));
  return { start: offset, end: offset + 1 };
}

export function rowAt({ rows }: Layout, y: number): Row | undefined {
  return rows.find(({ bottom }) => y < bottom) ?? rows.at(-1);
}

export function hitAt(layout: Layout, point: Point, byCharacter: boolean = false): Hit | undefined {
  const row = rowAt(layout, point.y);
  if (!row) return undefined;
  const wordRect = ({ x, width }: Token): Rect => ({ x, width, y: row.textTop, height: WORD_HEIGHT });
  const token = nearest(row.tokens, (each) => distanceTo(point, wordRect(each)), Infinity) as Token;
  const word = byCharacter ? characterAt(token, point.x) : { start: token.start, end: token.end };
  const here = { sentence: row.sentence, word };

  // Boxes come shortest first, so the innermost is found.
  const box = row.boxes.find((each) => distanceTo(point, boxRect(each, row)) <= 1);
  if (box) {
    const found = { ...here, entity: box.entity, range: box.range };
    if (box.opens && point.x < box.x + EDGE_GRIP) return { ...found, on: 'start' };
    return { ...found, on: box.closes && point.x > right(box) - EDGE_GRIP ? 'end' : 'entity' };
  }
  const label = row.labels.find((each) => distanceTo(point, labelRect(each, row)) <= 1);
  if (label) return { ...here, on: 'value', entity: label.entity };
  const distance = distanceTo(point, wordRect(token));
  if (distance <= EDGE_GRIP) return { ...here, on: 'word' };
  const arc = arcAt(layout, point);
  if (arc) return { ...here, on: 'arc', link: arc.link };
  const isBeyond = row.tokens.every((each) => point.x > right(each) + 3 * EDGE_GRIP);
  return { ...here, on: isBeyond ? 'beyond' : 'nothing' };
}
