// What the webviews' scripts share. Text only ever enters a page as text nodes.
import { render, type ComponentChild } from 'preact';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void; setState(state: unknown): void };

export const host: ReturnType<typeof acquireVsCodeApi> = acquireVsCodeApi();

/** Each message replaces the page, so that no focus or open list carries over to other data. */
export function renderOnMessage<T>(page: (data: T) => ComponentChild): void {
  const root = document.querySelector('main') as HTMLElement;
  window.addEventListener('message', ({ data }: MessageEvent<T>) => {
    render(null, root);
    render(page(data), root);
  });
  host.postMessage('ready');
}
