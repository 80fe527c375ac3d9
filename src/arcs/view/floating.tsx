// A box of buttons over the sheet, on whichever side of its item it is not cut off.
import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Where the box starts, and the heights between which it must leave the sheet uncovered. */
export interface Anchor {
  readonly x: number;
  readonly top: number;
  readonly bottom: number;
}

interface FloatingProps extends Anchor {
  readonly side: 'above' | 'below';
  readonly kind?: 'menu';
  readonly children: ComponentChildren;
}

export function Floating({ x, top, bottom, side, kind, children }: FloatingProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { offsetWidth, offsetHeight, parentElement, style } = element.current as HTMLElement;
    const { scrollTop, scrollLeft, clientWidth, clientHeight } = parentElement as HTMLElement;
    const tops = side === 'above' ? [top - offsetHeight, bottom] : [bottom, top - offsetHeight];
    const fits = (y: number): boolean => scrollTop <= y && y + offsetHeight <= scrollTop + clientHeight;
    style.top = `${tops.find(fits) ?? tops[0]}px`;
    style.left = `${Math.max(0, Math.min(x, scrollLeft + clientWidth - offsetWidth))}px`;
  });
  return (
    <div ref={element} class={`floating ${kind ?? ''}`}>
      {children}
    </div>
  );
}
