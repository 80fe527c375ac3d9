// Between the patient's page and the extension.
import type { Answer, ArcAction, ArcReply, Drawing, HistoryPage, RowDecision } from '../../server/protocol';

/** One of a note's excerpts on the page. */
interface View {
  readonly uri: string;
  readonly view: string;
}

/** What the page asks: `[params, result]` by method. */
export interface HistoryRequests {
  /** The result is the note by which the patient is found again after a reload. */
  openHistory: [object, string];
  openExcerpt: [View & { top: number }, Drawing];
  closeExcerpt: [View, unknown];
  actInExcerpt: [{ uri: string } & ArcAction, ArcReply];
  answerInExcerpt: [{ uri: string; answer: Answer }, ArcReply];
  decide: [RowDecision, { notes: number }];
  /** False after the last one. */
  nextPatient: [object, boolean];
  exportHistory: [object, unknown];
  showNote: [{ uri: string; key?: string }, unknown];
  setUpTerms: [object, unknown];
}

export type ToHistory = { page: HistoryPage } | { uri: string; drawing: Drawing } | { reopen: true };
