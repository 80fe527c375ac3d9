// Starts the page, and hands it keys and messages.
import { render } from 'preact';
import type { Drawing } from '../../../server/protocol';
import { Controller, type Host } from '../controller';
import { guardDoubleClicks } from './doubleClicks';
import { listen, request, vscode } from './extension';
import { takeKeys } from './keyboard';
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

takeKeys((press) => void opened.then((controller) => controller.push(press)));
guardDoubleClicks();
