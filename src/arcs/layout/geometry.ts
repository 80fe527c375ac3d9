// What the layout gives, in pixels from the top left of the sheet.
import type { DrawnEntity, DrawnLink } from '../../../server/protocol';
import type { Range } from '../../../server/core/text/span';

export type Font = 'word' | 'time' | 'label';
export type Measure = (text: string, font: Font) => number;

/** From left to right: the sentences' ticks, the rails, the text, and room for labels to stick out. */
export const RAILS_LEFT = 44;
export const TEXT_LEFT = 104;
export const RIGHT_MARGIN = 28;
export const NARROWEST = 440;

export const WORD_HEIGHT = 24;
export const LABEL_HEIGHT = 15;
export const LABEL_GAP = 14;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Stretch {
  x: number;
  width: number;
}

export interface Rect extends Readonly<Stretch> {
  readonly y: number;
  readonly height: number;
}

/** A word, or the part of one that lies between the edges of entities. */
export interface Token extends Range, Stretch {
  readonly text: string;
  readonly sentence: number;
  readonly followsSpace: boolean;
  font: Font;
}

/** The part of an entity that lies in one row. */
export interface Box extends Stretch {
  readonly entity: DrawnEntity;
  /** Which range of its span, and whether this part has that range's start and end. */
  readonly range: number;
  readonly opens: boolean;
  readonly closes: boolean;
  /** How far it stands out above and below its words, around the entities within it. */
  readonly rim: number;
}

export interface ValueLabel extends Stretch {
  readonly entity: DrawnEntity;
  readonly line: number;
}

/** A line of text, with the lanes of its arcs above and its values below. */
export interface Row {
  readonly sentence: number;
  readonly tokens: readonly Token[];
  readonly boxes: Box[];
  readonly labels: ValueLabel[];
  lanes: number;
  top: number;
  textTop: number;
  bottom: number;
}

export interface Arc {
  readonly link: DrawnLink;
  /** From the source to the target. Links that share a trunk share their first points. */
  readonly points: readonly Point[];
  /** The end of that, which no other link runs along. */
  readonly own: readonly Point[];
  /** Where it runs in the margin, from its source's row to its target's. */
  readonly rail?: { readonly x: number; readonly from: number; readonly to: number };
  /** Room for its type and score. It is kept whether or not they show, so that accepting moves nothing. */
  readonly label: Rect;
  /** Whether its type is written in its label. */
  readonly isNamed: boolean;
  readonly top: number;
  readonly bottom: number;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly rows: readonly Row[];
  readonly arcs: readonly Arc[];
  /** By an entity's key, the row of its first words. */
  readonly rowOf: ReadonlyMap<string, Row>;
}

export function right({ x, width }: Readonly<Stretch>): number {
  return x + width;
}

export function centre({ x, width }: Readonly<Stretch>): number {
  return x + width / 2;
}

export function boxRect({ x, width, rim }: Box, row: Row): Rect {
  return { x, width, y: row.textTop - rim, height: WORD_HEIGHT + 2 * rim };
}

export function labelRect({ x, width, line }: ValueLabel, row: Row): Rect {
  const rim = Math.max(0, ...row.boxes.map((box) => box.rim));
  return { x, width, y: row.textTop + WORD_HEIGHT + rim + 1 + line * LABEL_HEIGHT, height: LABEL_HEIGHT };
}

/** Gives each interval the first lane in which it touches no other, the shortest first so that they nest. */
export function assignLanes<T>(items: readonly T[], intervalOf: (item: T) => Range): Map<T, number> {
  const lanes: Range[][] = [];
  const assigned = new Map<T, number>();
  const intervals = items.map((item) => ({ item, ...intervalOf(item) }));
  for (const interval of intervals.sort((a, b) => a.end - a.start - (b.end - b.start))) {
    let lane = lanes.findIndex((taken) =>
      taken.every(({ start, end }) => end <= interval.start || interval.end <= start),
    );
    if (lane < 0) lane = lanes.push([]) - 1;
    lanes[lane].push(interval);
    assigned.set(interval.item, lane);
  }
  return assigned;
}
