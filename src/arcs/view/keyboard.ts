// Which key presses are the page's, and which stay with a control or with the editor.
import { orderOf } from '../keymap';
import { keyOf, type Key } from '../keys';
import { MOVING_KEYS } from '../moves';

/** A control that was reached with Tab keeps its own keys. */
function isForControl({ target, key }: KeyboardEvent): boolean {
  if (target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type === 'text'))
    return true;
  return (
    (target instanceof HTMLButtonElement || target instanceof HTMLInputElement) && (key === 'Enter' || key === ' ')
  );
}

export function takeKeys(onKey: (press: Key) => void): void {
  document.addEventListener('keydown', (event) => {
    const press = keyOf(event);
    if (!press || isForControl(event)) return;
    // The editor keeps its own shortcuts, and must not also act on ours.
    if (/^(ctrl|alt)\+/.test(press.key) && !orderOf(press.key) && !MOVING_KEYS.has(press.key)) return;
    event.preventDefault();
    event.stopPropagation();
    // After a key for the note, Enter is for the note too, and not for a button that Tab once reached.
    if (event.target instanceof HTMLElement) event.target.blur();
    onKey(press);
  });

  // A click leaves the keys with the note.
  document.addEventListener('mousedown', (event) => {
    if (!(event.target instanceof Element) || !event.target.closest('button, label')) return;
    event.preventDefault();
    window.focus();
  });
}
