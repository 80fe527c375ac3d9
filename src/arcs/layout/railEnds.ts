// Gives each rail that crosses the screen's top or bottom a name, and a line that leads to it.
import { addTo } from '../../../server/core/base/collections';
import type { Drawing } from '../../../server/protocol';
import { wordsOfEntity } from '../items';
import { trunkName } from './arcs';
import { TEXT_LEFT, type Arc, type Layout, type Measure, type Point, type Stretch } from './geometry';

export type Edge = 'top' | 'bottom';

export const NAME_HEIGHT = 18;
const NAME_PADDING = 16;
const NAME_GAP = 6;
const WIDEST_NAME = 260;
/** Between the lines that run to the names. */
const PITCH = 5;
/** The room that is kept for the names and one line, as in arcs.css. */
export const STRIP_HEIGHT = NAME_HEIGHT + PITCH;

export interface RailEnd extends Stretch {
  readonly words: string;
  /** Of the entity that lies beyond the edge. */
  readonly key: string;
  /** Those that cross the edge on this rail, the shortest first. */
  readonly arcs: readonly Arc[];
  /** From the rail to the name. Its `y` counts from the outer side of the names, towards the note. */
  readonly line: readonly Point[];
}

type Railed = Arc & Required<Pick<Arc, 'rail'>>;

/** From left to right, each with its arcs that cross this height. */
function railsAt({ arcs }: Layout, y: number): Railed[][] {
  const crossing = arcs
    .filter((arc): arc is Railed => arc.rail !== undefined && arc.rail.from < y !== arc.rail.to < y)
    .sort((a, b) => a.rail.x - b.rail.x || Math.abs(a.rail.to - y) - Math.abs(b.rail.to - y));
  const trunks = new Map<string, Railed[]>();
  for (const arc of crossing) addTo(trunks, trunkName(arc.link), arc);
  return [...trunks.values()];
}

/** It always begins with the source. A rail that leads away from its source also says where to. */
function nameOf(drawing: Drawing, arcs: readonly Railed[], edge: Edge): Pick<RailEnd, 'words' | 'key'> {
  const [{ link, rail }] = arcs;
  const source = `${edge === 'top' ? '↑' : '↓'} ${wordsOfEntity(drawing, link.source)}`;
  if (rail.from < rail.to === (edge === 'top'))
    return { key: link.source, words: link.type === 'CONTAINS' ? source : `${source} ${link.words} …` };
  const more = arcs.length > 1 ? ` +${arcs.length - 1}` : '';
  return { key: link.target, words: `${source} ${link.words} ${wordsOfEntity(drawing, link.target)}${more}` };
}

/** The short ones keep their widths, and the others share what is left. */
function fitted(widths: readonly number[], room: number): number[] {
  let limit = WIDEST_NAME;
  for (const [i, width] of widths.toSorted((a, b) => a - b).entries()) {
    limit = Math.min(WIDEST_NAME, room / (widths.length - i));
    if (width > limit) break;
    room -= width;
  }
  return widths.map((width) => Math.min(width, limit));
}

/** The outermost rail takes the first name, and each further one passes inside those before it, so no lines cross. */
export function railEndsAt(
  drawing: Drawing,
  layout: Layout,
  measure: Measure,
  edge: Edge,
  y: number,
): { ends: RailEnd[]; height: number } {
  // Each line after the first covers a little more of the sheet, where other rails may cross.
  const behind = (lines: number): Railed[][] => railsAt(layout, y + (edge === 'top' ? PITCH : -PITCH) * (lines - 1));
  let lines = 1;
  while (behind(lines).length > lines) lines++;
  const rails = behind(lines).map((arcs) => ({ arcs, ...nameOf(drawing, arcs, edge) }));
  const widths = fitted(
    rails.map(({ words }) => measure(words, 'label') + NAME_PADDING),
    layout.width - TEXT_LEFT - NAME_GAP * rails.length,
  );
  const height = NAME_HEIGHT + PITCH * lines;

  let next = TEXT_LEFT;
  const ends = rails.map((rail, i): RailEnd => {
    const [x, width] = [next, widths[i]];
    next += width + NAME_GAP;
    const lane = i === 0 ? NAME_HEIGHT / 2 : NAME_HEIGHT + PITCH * i;
    const foot = x + Math.min(NAME_PADDING, width / 2);
    const arrival = i === 0 ? [{ x, y: lane }] : [lane, NAME_HEIGHT].map((each) => ({ x: foot, y: each }));
    const line = [...[height, lane].map((each) => ({ x: rail.arcs[0].rail.x, y: each })), ...arrival];
    return { ...rail, x, width, line };
  });
  return { ends, height };
}
