// The editor at the other end. One that lacks the extension's views gets only standard LSP.
import {
  CodeLensRefreshRequest,
  InlayHintRefreshRequest,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
} from 'vscode-languageserver';
import { complaintOf } from '../../core/base/refusal';
import type { Choice } from '../../core/editing/wording';
import {
  withoutLinks,
  type ClientOptions,
  type Complaint,
  type Notifications,
  type Prompts,
  type Requests,
} from '../../protocol';
import type { Prompter } from '../review/prompter';

export function signalOf(token: CancellationToken): AbortSignal {
  const cancel = new AbortController();
  token.onCancellationRequested(() => cancel.abort());
  return cancel.signal;
}

export class Client implements Prompter {
  /** While a question is open, keys that were meant for it must not act on the note. */
  prompting = false;

  constructor(
    readonly connection: Connection,
    private readonly capabilities: ClientCapabilities,
    private readonly options: ClientOptions,
  ) {}

  get hasViews(): boolean {
    return this.options.views === true;
  }

  get historyFolder(): string | undefined {
    return this.options.historyFolder;
  }

  get marksFolder(): string | undefined {
    return this.options.marksFolder ?? this.historyFolder;
  }

  handle<M extends keyof Requests>(
    method: M,
    handler: (params: Requests[M][0], token: CancellationToken) => Requests[M][1] | Promise<Requests[M][1]>,
  ): void {
    this.connection.onRequest(method, async (params: Requests[M][0], token: CancellationToken) => {
      try {
        return await handler(params, token);
      } catch (error) {
        const complaint = complaintOf(error);
        return new ResponseError(LSPErrorCodes.RequestFailed, complaint.message, complaint);
      }
    });
  }

  notify<M extends keyof Notifications>(method: M, params: Notifications[M]): void {
    if (this.hasViews) void this.connection.sendNotification(method, params);
  }

  /** For messages without note text, since editors keep a history of them. */
  tell(type: 'Error' | 'Warning' | 'Info', message: string): void {
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type: MessageType[type],
      message: withoutLinks(message),
    });
  }

  /** With a button for its cure, where the client can draw one. `uri` is the note that it is about. */
  complain(type: 'Error' | 'Warning', { message, file, cure }: Complaint, uri: string): void {
    if (cure && this.hasViews) this.notify('chronolens/complaint', { type, uri, message, file, cure });
    else this.tell(type, message);
  }

  refreshHints(): void {
    if (this.capabilities.workspace?.inlayHint?.refreshSupport)
      this.connection.sendRequest(InlayHintRefreshRequest.type).catch(() => undefined);
  }

  refreshLenses(): void {
    if (this.capabilities.workspace?.codeLens?.refreshSupport)
      this.connection.sendRequest(CodeLensRefreshRequest.type).catch(() => undefined);
  }

  async pick(title: string, choices: readonly Choice[]): Promise<number | undefined> {
    if (this.hasViews) return this.ask('chronolens/pick', { title, choices });
    const answer = await this.connection.window.showInformationMessage(
      title,
      ...choices.map(({ label }) => ({ title: label })),
    );
    return answer ? choices.findIndex(({ label }) => label === answer.title) : undefined;
  }

  async input(title: string, value: string): Promise<string | undefined> {
    return this.hasViews ? this.ask('chronolens/input', { title, value }) : undefined;
  }

  private async ask<M extends keyof Prompts>(
    method: M,
    params: Prompts[M][0],
  ): Promise<NonNullable<Prompts[M][1]> | undefined> {
    this.prompting = true;
    try {
      return (await this.connection.sendRequest<Prompts[M][1]>(method, params)) ?? undefined;
    } finally {
      this.prompting = false;
    }
  }
}
