// Follows the pointer over the sheet, and tells clicks from drags.
import { useState } from 'preact/hooks';
import type { Place } from '../../../server/protocol';
import type { Input } from '../controller';
import { click, doubleClick, drag, rightClick, type Modifiers } from '../gestures';
import type { Layout, Point } from '../layout/geometry';
import { hitAt, type Hit } from '../layout/hits';
import type { Props } from './page';

/** A pointer that moves less than this has not been dragged. */
const SLACK = 5;
const SCROLLING_EDGE = 16;

export interface Pointing {
  readonly point: Point;
  readonly hit: Hit;
}

export interface Dragging {
  readonly from: Pointing;
  readonly to: Pointing;
  /** What letting go would do. */
  readonly outcome?: Input;
}

type Handler = (event: MouseEvent) => void;
type HandlerName =
  | 'onPointerDown'
  | 'onMouseDown'
  | 'onPointerMove'
  | 'onPointerUp'
  | 'onPointerCancel'
  | 'onDblClick'
  | 'onContextMenu';

export interface Pointer {
  readonly hover?: Pointing;
  /** The click that put the focus where it is, until anything else is done. */
  readonly clicked?: Pointing;
  readonly dragging?: Dragging;
  readonly handlers: Record<HandlerName, Handler>;
  readonly leave: () => void;
}

function modifiersOf({ shiftKey, ctrlKey, metaKey }: MouseEvent): Modifiers {
  return { run: shiftKey, adds: ctrlKey || metaKey };
}

function isSameTarget(a: Hit | undefined, b: Hit | undefined): boolean {
  return a?.on === b?.on && (a?.link ?? a?.entity)?.key === (b?.link ?? b?.entity)?.key;
}

function scrollerOf({ currentTarget }: MouseEvent): Element {
  return (currentTarget as Element).closest('.sheet') as Element;
}

/** A drag goes on over the header and the footer, behind which lie words that are not on screen. */
function isOverSheet(event: MouseEvent): boolean {
  const { top, bottom } = scrollerOf(event).getBoundingClientRect();
  return top <= event.clientY && event.clientY <= bottom;
}

function scrollNearEdge(event: MouseEvent): void {
  const [scroller, { clientY }] = [scrollerOf(event), event];
  const { top, bottom } = scroller.getBoundingClientRect();
  if (clientY < top + SCROLLING_EDGE) scroller.scrollTop -= SCROLLING_EDGE;
  if (clientY > bottom - SCROLLING_EDGE) scroller.scrollTop += SCROLLING_EDGE;
}

export function usePointer(layout: Layout, { state, push }: Props): Pointer {
  const { drawing, place, journeys, unsaved, choosing } = state;
  const [hover, setHover] = useState<Pointing>();
  const [dragging, setDragging] = useState<Dragging>();
  const [lastClick, setLastClick] = useState<{ at: Pointing; place: Place; journeys: number }>();
  // `first` is what the first click of a double click met, unless that answered a question.
  const [held] = useState<{ from?: Pointing; hasMoved?: boolean; isRepeat?: boolean; first?: Hit }>({});

  const pointing = (event: MouseEvent): Pointing | undefined => {
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    const point = { x: event.clientX - left, y: event.clientY - top };
    const hit = hitAt(layout, point, event.altKey);
    return hit && { point, hit };
  };
  const draggingTo = (to: Pointing, event: MouseEvent): Dragging | undefined => {
    const { from } = held;
    if (!from) return undefined;
    held.hasMoved ||= Math.hypot(to.point.x - from.point.x, to.point.y - from.point.y) > SLACK;
    if (!held.hasMoved) return undefined;
    const outcome = isOverSheet(event) ? drag(drawing, place, from.hit, to.hit, modifiersOf(event)) : undefined;
    return { from, to, outcome };
  };
  const send = (input: Input | undefined): void => input && push(input);
  const clickAt = (at: Pointing, event: MouseEvent): void => {
    const input = click(drawing, place, at.hit, modifiersOf(event));
    setLastClick({ at, place: input.place, journeys });
    push(input);
  };
  const release = (): void => {
    held.from = undefined;
    setDragging(undefined);
  };

  const handlers: Pointer['handlers'] = {
    onPointerDown(event) {
      held.isRepeat = false;
      if (event.button !== 0) return;
      (event.currentTarget as Element).setPointerCapture((event as PointerEvent).pointerId);
      held.from = pointing(event);
      held.hasMoved = false;
    },
    // Only a mouse event counts the clicks.
    onMouseDown({ detail }) {
      held.isRepeat = detail > 1;
      if (!held.isRepeat) held.first = choosing ? undefined : held.from?.hit;
    },
    onPointerMove(event) {
      const to = pointing(event);
      const now = to && draggingTo(to, event);
      setDragging(now);
      if (now) scrollNearEdge(event);
      if (now || !isSameTarget(hover?.hit, to?.hit)) setHover(now ? undefined : to);
    },
    onPointerUp(event) {
      const to = pointing(event);
      if (held.from && to) {
        const ended = draggingTo(to, event);
        if (ended) send(ended.outcome);
        else if (!held.isRepeat) clickAt(held.from, event);
      }
      release();
    },
    onPointerCancel: release,
    onDblClick: () => send(held.first && doubleClick(drawing, held.first)),
    onContextMenu(event) {
      event.preventDefault();
      event.stopPropagation();
      const at = pointing(event);
      if (!held.isRepeat) send(at && rightClick(at.hit));
    },
  };
  const isCurrent = lastClick?.place === place && lastClick.journeys === journeys && !unsaved;
  return { hover, clicked: isCurrent ? lastClick.at : undefined, dragging, handlers, leave: () => setHover(undefined) };
}
