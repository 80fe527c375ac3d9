// What the webviews' scripts share. Text only ever enters a page as text nodes.
declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

export const host: ReturnType<typeof acquireVsCodeApi> = acquireVsCodeApi();

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export function showOnMessage<T>(render: (data: T) => Node[]): void {
  window.addEventListener('message', ({ data }: MessageEvent<T>) =>
    document.querySelector('main')?.replaceChildren(...render(data)),
  );
  host.postMessage('ready');
}
