// Keeps the words that are being read where they are, and brings the focus on screen.
import type { Place } from '../../../server/protocol';
import type { Range } from '../../../server/core/text/span';
import type { Scope } from '../aim';
import type { State } from '../controller';
import { entityAt } from '../items';
import type { Layout } from '../layout/geometry';
import { rowOfOffset, showsWordsOf, topToActOn, topToReveal, visibleText, type Viewport } from '../viewport';

interface Shown {
  readonly element: HTMLElement;
  readonly layout: Layout;
  readonly state: State;
}

export class Scroller {
  private shown?: Shown;

  /** `restored` is the offset of the word to start at. `onMove` is told that of the first on screen. */
  constructor(
    private readonly restored: number | undefined,
    private readonly onMove: (top: number) => void,
  ) {}

  private get viewport(): Viewport {
    return { top: this.shown?.element.scrollTop ?? 0, height: this.shown?.element.clientHeight ?? 0 };
  }

  textShownAt(place: Place): Range {
    if (!this.shown) return { start: 0, end: 0 };
    const { layout, state } = this.shown;
    const { viewport } = this;
    return visibleText(layout, { ...viewport, top: topToReveal(layout, state.drawing, place, viewport) });
  }

  reveal(place: Place, scope: Scope): boolean {
    const { shown, viewport } = this;
    // A page that a command is just bringing to the front has no size yet.
    if (!shown || viewport.height === 0) return false;
    shown.element.scrollTop = topToActOn(shown.layout, shown.state.drawing, place, scope, viewport);
    return shown.element.scrollTop !== viewport.top;
  }

  /** Call it after each drawing, before the browser paints. */
  follow(now: Shown): void {
    const { element, layout, state } = now;
    const before = this.shown;
    if (before && before.layout !== layout) element.scrollTop += this.shift(before, layout);
    this.shown = now;
    const isRestored = !before && this.restored !== undefined;
    if (isRestored) element.scrollTop = rowOfOffset(layout, this.restored)?.top ?? 0;
    else if (before?.state.journeys !== state.journeys || (state.choosing && !before.state.choosing))
      element.scrollTop = topToReveal(layout, state.drawing, state.place, this.viewport);
    this.report();
  }

  report(): void {
    if (this.shown) this.onMove(visibleText(this.shown.layout, this.viewport).start);
  }

  /** How far the row in focus has moved, or else the first on screen. */
  private shift({ layout: old, state: { drawing, place } }: Shown, layout: Layout): number {
    const { viewport } = this;
    const focus =
      (place.selections?.at(0) ?? entityAt(drawing, place)?.span[0] ?? drawing.sentences.at(place.sentence))?.start ??
      0;
    const focusRow = rowOfOffset(old, focus);
    const offset = focusRow && showsWordsOf(viewport, focusRow) ? focus : visibleText(old, viewport).start;
    return (rowOfOffset(layout, offset)?.textTop ?? 0) - (rowOfOffset(old, offset)?.textTop ?? 0);
  }
}
