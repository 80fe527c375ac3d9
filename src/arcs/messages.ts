// Between the arc view's page and the extension.
import type { Answer, ArcAction, ArcReply, Complaint, Drawing, Place } from '../../server/protocol';
import type { Order, PageCommand } from './keymap';

export type Choice = Pick<Drawing, 'pass' | 'blind'>;

/** What the page asks: `[params, result]` by method. */
export interface PageRequests {
  open: [{ top?: number }, { uri: string; drawing: Drawing }];
  act: [ArcAction, ArcReply];
  answer: [Answer, ArcReply];
  run: [PageCommand, unknown];
  /** Answers with the serial of a drawing that has the change. */
  configure: [{ name: keyof Choice; value: Choice[keyof Choice] }, number];
  cure: [Complaint, unknown];
  /** The order with this ticket has been carried out. */
  done: [number, unknown];
}

export type Asked<R extends Record<keyof R, [unknown, unknown]>> = {
  [M in keyof R]: { id: number; method: M; params: R[M][0] };
}[keyof R];

export type FromPage = Asked<PageRequests>;

export type ToPage =
  | { id: number; result?: unknown; error?: string }
  | { drawing: Drawing }
  | { order: Order; ticket: number }
  /** The panel shows another note now, or the server has started again. */
  | { reopen: true };

/** What VS Code keeps for the page over a reload. It holds no text. */
export interface Kept {
  readonly uri: string;
  readonly place?: Place;
  /** The offset of the first word on screen. */
  readonly top?: number;
}
