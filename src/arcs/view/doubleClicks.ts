// A click on a button changes what lies under the pointer, so the second click of a double click was aimed at nothing.

/** Undo and Redo stay where they are, and are meant to be clicked quickly. */
const REPEATS = '.repeats';

export function guardDoubleClicks(): void {
  let first: Element | null = null;
  const partOf = ({ target }: Event): Element | null => (target as Element).closest('button, svg');
  const guard = (type: 'mousedown' | 'click' | 'dblclick', listener: (event: MouseEvent) => void): void =>
    document.addEventListener(type, listener, { capture: true });

  guard('mousedown', (event) => {
    if (event.detail === 1) first = partOf(event);
  });
  guard('click', (event) => {
    if (event.detail > 1 && !partOf(event)?.matches(REPEATS)) event.stopPropagation();
  });
  guard('dblclick', (event) => {
    if (partOf(event) !== first) event.stopPropagation();
  });
}
