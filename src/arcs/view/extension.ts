// The page's line to the extension.
import type { Kept, PageRequests, ToPage } from '../messages';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

export const vscode: ReturnType<typeof acquireVsCodeApi> = acquireVsCodeApi();

const waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
let lastId = 0;

export function request<M extends keyof PageRequests>(
  method: M,
  params: PageRequests[M][0],
): Promise<PageRequests[M][1]> {
  const id = ++lastId;
  vscode.postMessage({ id, method, params });
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

export function listen(onMessage: (message: Exclude<ToPage, { id: number }>) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
    if (!('id' in data)) return onMessage(data);
    if (data.error === undefined) waiting.get(data.id)?.resolve(data.result as never);
    else waiting.get(data.id)?.reject(new Error(data.error));
    waiting.delete(data.id);
  });
}
