// Which part of the sheet is on screen.
import type { Drawing, Place } from '../../server/protocol';
import type { Range } from '../../server/core/text/span';
import { entityAt } from './items';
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
