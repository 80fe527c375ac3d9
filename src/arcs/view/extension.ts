// A page's line to the extension.
import type { HistoryRequests } from '../../history/messages';
import type { Kept, PageRequests, ToPage } from '../messages';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

export const vscode: ReturnType<typeof acquireVsCodeApi> = acquireVsCodeApi();

type Requests = PageRequests & HistoryRequests;
type Reply = Extract<ToPage, { id: number }>;

const waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
let lastId = 0;

export function request<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]> {
  const id = ++lastId;
  vscode.postMessage({ id, method, params });
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

export function listen<M extends object = Exclude<ToPage, Reply>>(onMessage: (message: M) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<M | Reply>) => {
    if (!('id' in data)) return onMessage(data);
    if (data.error === undefined) waiting.get(data.id)?.resolve(data.result as never);
    else waiting.get(data.id)?.reject(new Error(data.error));
    waiting.delete(data.id);
  });
}
