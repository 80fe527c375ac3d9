// Starts the page, and hands it keys and messages.
import { render } from 'preact';
import type { Drawing } from '../../../server/protocol';
import { Controller, type Host } from '../controller';
import { orderOf } from '../keymap';
import { keyOf } from '../keys';
import { MOVING_KEYS } from '../moves';
import { guardDoubleClicks } from './doubleClicks';
import { listen, request, vscode } from './extension';
import { Page } from './page';
import { Scroller } from './scroller';

const root = document.querySelector('main') as HTMLElement;
performance.mark('page');
let newest: Drawing | undefined;
let opened: Promise<Controller> = open();

async function open(): Promise<Controller> {
  const before = vscode.getState();
  newest = undefined;
  const { uri, drawing } = await request('open', { top: before?.top });
  const kept = before?.uri === uri ? before : { uri };
  const scroller = new Scroller(kept.top, (top) => vscode.setState({ uri, top, place: controller.state.place }));
  const host: Host = {
    act: (action) => request('act', action),
    answer: (answer) => request('answer', answer),
    run: (command) => request('run', command),
    visible: (place) => scroller.textShownAt(place),
    reveal: (place, scope) => scroller.reveal(place, scope),
  };
  const draw = (): void =>
    render(
      <Page key={uri} state={controller.state} push={(input) => controller.push(input)} scroller={scroller} />,
      root,
    );
  // Several changes in one turn are drawn once.
  let isDue = false;
  const controller: Controller = new Controller(host, drawing, kept.place, () => {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      draw();
    });
  });
  render(null, root);
  draw();
  requestAnimationFrame(() => setTimeout(() => performance.mark('first screen')));
  if (newest) controller.offer(newest);
  return controller;
}

function showFailure(error: Error): void {
  render(<p class="notice refusal">{error.message}</p>, root);
}

opened.catch(showFailure);

listen((message) => {
  if ('reopen' in message) return void (opened = open()).catch(showFailure);
  if ('drawing' in message) newest = message.drawing;
  void opened.then(async (controller) => {
    if ('drawing' in message) return controller.offer(message.drawing);
    controller.push(message.order);
    await controller.idle;
    await request('done', message.ticket);
  });
});

/** A control that was reached with Tab keeps its own keys. */
function isForControl({ target, key }: KeyboardEvent): boolean {
  if (target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && target.type === 'text'))
    return true;
  return (
    (target instanceof HTMLButtonElement || target instanceof HTMLInputElement) && (key === 'Enter' || key === ' ')
  );
}

document.addEventListener('keydown', (event) => {
  const press = keyOf(event);
  if (!press || isForControl(event)) return;
  // The editor keeps its own shortcuts, and must not also act on ours.
  if (/^(ctrl|alt)\+/.test(press.key) && !orderOf(press.key) && !MOVING_KEYS.has(press.key)) return;
  event.preventDefault();
  event.stopPropagation();
  // After a key for the note, Enter is for the note too, and not for a button that Tab once reached.
  if (event.target instanceof HTMLElement) event.target.blur();
  void opened.then((controller) => controller.push(press));
});

// A click leaves the keys with the note.
document.addEventListener('mousedown', (event) => {
  if (!(event.target instanceof Element) || !event.target.closest('button, label')) return;
  event.preventDefault();
  window.focus();
});

guardDoubleClicks();
