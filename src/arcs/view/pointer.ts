// Follows the pointer over the sheet, and tells clicks from drags.
import { useState } from 'preact/hooks';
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
  'onPointerDown' | 'onPointerMove' | 'onPointerUp' | 'onPointerCancel' | 'onDblClick' | 'onContextMenu';

export interface Pointer {
  readonly hover?: Pointing;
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

function scrollNearEdge({ currentTarget, clientY }: MouseEvent): void {
  const scroller = (currentTarget as Element).closest('.sheet') as Element;
  const { top, bottom } = scroller.getBoundingClientRect();
  if (clientY < top + SCROLLING_EDGE) scroller.scrollTop -= SCROLLING_EDGE;
  if (clientY > bottom - SCROLLING_EDGE) scroller.scrollTop += SCROLLING_EDGE;
}

export function usePointer(layout: Layout, { state: { drawing, place }, push }: Props): Pointer {
  const [hover, setHover] = useState<Pointing>();
  const [dragging, setDragging] = useState<Dragging>();
  const [held] = useState<{ from?: Pointing; hasMoved?: boolean }>({});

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
    return held.hasMoved
      ? { from, to, outcome: drag(drawing, place, from.hit, to.hit, modifiersOf(event)) }
      : undefined;
  };
  const send = (input: Input | undefined): void => input && push(input);
  const release = (): void => {
    held.from = undefined;
    setDragging(undefined);
  };

  const handlers: Pointer['handlers'] = {
    onPointerDown(event) {
      if (event.button !== 0) return;
      (event.currentTarget as Element).setPointerCapture((event as PointerEvent).pointerId);
      held.from = pointing(event);
      held.hasMoved = false;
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
        send(ended ? ended.outcome : click(drawing, place, held.from.hit, modifiersOf(event)));
      }
      release();
    },
    onPointerCancel: release,
    onDblClick(event) {
      const at = pointing(event);
      send(at && doubleClick(drawing, at.hit));
    },
    onContextMenu(event) {
      event.preventDefault();
      event.stopPropagation();
      const at = pointing(event);
      send(at && rightClick(at.hit));
    },
  };
  return { hover, dragging, handlers, leave: () => setHover(undefined) };
}
