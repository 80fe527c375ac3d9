// Starts the patient's page, and hands it keys and messages.
import { render } from 'preact';
import { guardDoubleClicks } from '../arcs/view/doubleClicks';
import { listen, request, vscode } from '../arcs/view/extension';
import { takeKeys } from '../arcs/view/keyboard';
import type { ToHistory } from './messages';
import { Page } from './page';
import { PatientReview } from './review';

const root = document.querySelector('main') as HTMLElement;
const inFocus = (): HTMLElement | null => root.querySelector('figure.inside') ?? root.querySelector('.history .focus');
/** What was last brought on screen. It grows as its excerpts arrive. */
let followed = '';
let isDue = false;

function draw(): void {
  isDue = false;
  if (!review.page) return;
  render(<Page review={review} page={review.page} />, root);
  const [element, list] = [inFocus(), root.querySelector('.history') as HTMLElement];
  const now = JSON.stringify([
    review.focus,
    review.inside?.excerpt.offset,
    review.excerpts.map(({ isDrawn }) => isDrawn),
  ]);
  if (now !== followed)
    element?.scrollIntoView({ block: element.offsetHeight > list.clientHeight ? 'start' : 'nearest' });
  followed = now;
}

function reveal(): boolean {
  const list = root.querySelector('.history') as HTMLElement;
  const [row, seen] = [inFocus()?.getBoundingClientRect(), list.getBoundingClientRect()];
  if (!row) return false;
  const isAbove = row.top < seen.top - 1 && (row.height <= seen.height || row.bottom < seen.top);
  const by = isAbove ? row.top - seen.top : Math.min(Math.max(0, row.bottom - seen.bottom), 0.8 * seen.height);
  list.scrollTop += by;
  return Math.abs(by) > 2;
}

function open(): PatientReview {
  request('openHistory', {}).then(
    (uri) => vscode.setState({ uri }),
    (error: Error) => render(<p class="notice refusal">{error.message}</p>, root),
  );
  // Several changes in one turn are drawn once.
  return new PatientReview(() => {
    if (!isDue) queueMicrotask(draw);
    isDue = true;
  }, reveal);
}

let review = open();

listen<ToHistory>((message) => {
  if ('page' in message) return review.show(message.page);
  if ('drawing' in message) return review.offer(message.uri, message.drawing);
  review.close();
  review = open();
});
takeKeys((press) => review.press(press));
guardDoubleClicks();
