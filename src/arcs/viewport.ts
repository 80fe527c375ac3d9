// Which part of the sheet is on screen.
import type { Drawing, Place } from '../../server/protocol';
import type { Range } from '../../server/core/text/span';
import type { Scope } from './aim';
import { endsOf, entityAt, isLink, itemOf } from './items';
import { WORD_HEIGHT, type Layout, type Row } from './layout/geometry';

export interface Viewport {
  readonly top: number;
  readonly height: number;
}

/** The share of the screen that stays above a sentence that is scrolled to, for its context. */
const CONTEXT = 0.2;

export function showsWordsOf({ top, height }: Viewport, { textTop }: Row): boolean {
  return top <= textTop && textTop + WORD_HEIGHT <= top + height;
}

export function visibleText({ rows }: Layout, viewport: Viewport): Range {
  const tokens = rows.filter((row) => showsWordsOf(viewport, row)).flatMap((row) => row.tokens);
  return { start: tokens.at(0)?.start ?? 0, end: tokens.at(-1)?.end ?? 0 };
}

export function rowOfOffset({ rows }: Layout, offset: number): Row | undefined {
  return rows.find(({ tokens }) => offset < tokens[tokens.length - 1].end) ?? rows.at(-1);
}

/** The top that shows the sentence in focus, or of one too tall its row in focus. What is on screen does not move. */
export function topToReveal(layout: Layout, drawing: Drawing, place: Place, { top, height }: Viewport): number {
  let rows = layout.rows.filter(({ sentence }) => sentence === place.sentence);
  const tallness = (): number => rows[rows.length - 1].bottom - rows[0].top;
  if (rows.length === 0) return top;
  if (tallness() > height) {
    const offset = (place.selections?.at(-1) ?? entityAt(drawing, place)?.span[0])?.start;
    rows = [offset === undefined ? rows[0] : (rowOfOffset(layout, offset) as Row)];
  }
  if (top <= rows[0].top && rows[0].top + tallness() <= top + height) return top;
  return Math.max(0, rows[0].top - Math.min(CONTEXT * height, height - tallness()));
}

/** Of a sentence that is taller than the screen, each call shows the next screenful, until its last row is there. */
function topToReadOn(rows: readonly Row[], viewport: Viewport): number {
  const unread = rows.at(rows.findLastIndex((row) => showsWordsOf(viewport, row)) + 1);
  return unread ? Math.min(unread.top, rows[rows.length - 1].bottom - viewport.height) : viewport.top;
}

/** The top that shows what an action would change. It is the present one if that does. Either end will do for a link. */
export function topToActOn(layout: Layout, drawing: Drawing, place: Place, scope: Scope, viewport: Viewport): number {
  const shows = (row: Row | undefined): boolean => row !== undefined && showsWordsOf(viewport, row);
  const rows = layout.rows.filter(({ sentence }) => sentence === place.sentence);
  const item = itemOf(drawing, place.key);
  const entities = item && isLink(item) ? endsOf(drawing, item) : item && [item];
  const ranges = place.selections?.length ? place.selections : entities?.map(({ span }) => span[0]);
  const inFocus = ranges?.map(({ start }) => rowOfOffset(layout, start)) ?? rows;
  if (scope === 'item' ? inFocus.some(shows) : rows.every(shows)) return viewport.top;
  const isTall = rows.some(shows) && rows[rows.length - 1].bottom - rows[0].top > viewport.height;
  return scope === 'sentence' && isTall ? topToReadOn(rows, viewport) : topToReveal(layout, drawing, place, viewport);
}
