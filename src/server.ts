// The connection to the language server, which starts when it is first needed.
import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  InlayHintRequest,
  LanguageClient,
  State,
  TransportKind,
} from 'vscode-languageclient/node';
import {
  LANGUAGE,
  REVIEW_SCHEME,
  type ClientOptions,
  type Notifications,
  type Prompts,
  type Requests,
} from '../server/protocol';
import { noteUriOf, showsNote } from './documents';
import { currentSettings, encodingOf, onSettingsChange } from './settings';
import { hintsNearView } from './text/hints';
import { keepRoomForLenses } from './text/lensRoom';

export class Server implements vscode.Disposable {
  isDisposed = false;
  private readonly client: LanguageClient;
  private readonly handlers = new Map<string, ((params: never) => unknown)[]>();
  private started?: Promise<void>;

  constructor(context: vscode.ExtensionContext) {
    this.client = new LanguageClient(
      'chronolens',
      'Chronolens',
      { module: context.asAbsolutePath('dist/cli.js'), args: ['lsp'], transport: TransportKind.stdio },
      {
        documentSelector: [{ language: LANGUAGE }, { scheme: REVIEW_SCHEME }],
        initializationOptions: (): ClientOptions => ({
          views: true,
          settings: currentSettings(),
          historyFolder: vscode.Uri.joinPath(context.storageUri ?? context.globalStorageUri, 'history').fsPath,
          marksFolder: vscode.Uri.joinPath(context.globalStorageUri, 'marks').fsPath,
        }),
        middleware: {
          didOpen: async (document, next) => {
            // Otherwise the note would first be read in another encoding, and refused.
            await this.sendEncoding(document.uri);
            if (!document.isClosed) await next(document);
          },
          provideInlayHints: async (document, range, token, next) => {
            const hints = hintsNearView(document, (await next(document, range, token)) ?? []);
            keepRoomForLenses(document, hints);
            return hints;
          },
        },
      },
    );
    context.subscriptions.push(
      // "Reopen with Encoding" comes as a change.
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.client.isRunning() && showsNote(document)) void this.sendEncoding(document.uri);
      }),
      onSettingsChange(() => {
        if (!this.client.isRunning()) return;
        void this.client.sendNotification(DidChangeConfigurationNotification.type, {
          settings: { chronolens: currentSettings() },
        });
      }),
    );
  }

  start(): Promise<void> {
    return (this.started ??= this.client.start());
  }

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M][0],
    token?: vscode.CancellationToken,
  ): Promise<Requests[M][1]> {
    await this.start();
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  on<M extends keyof Notifications>(method: M, handler: (params: Notifications[M]) => unknown): void {
    const handlers = this.handlers.get(method) ?? [];
    this.handlers.set(method, [...handlers, handler]);
    if (handlers.length === 0)
      this.client.onNotification(method, (params: unknown) =>
        this.handlers.get(method)?.forEach((each) => each(params as never)),
      );
  }

  /** The language client starts the server again if it dies. */
  onRestart(handler: () => void): void {
    let starts = 0;
    this.client.onDidChangeState(({ newState }) => newState === State.Running && starts++ > 0 && handler());
  }

  answer<M extends keyof Prompts>(method: M, handler: (params: Prompts[M][0]) => Promise<Prompts[M][1]>): void {
    this.client.onRequest(method, handler);
  }

  sendEncoding(document: vscode.Uri): Promise<null> {
    const note = noteUriOf(document);
    return this.client.sendRequest('chronolens/encoding', { uri: note.toString(), encoding: encodingOf(note) });
  }

  refreshHints(document: vscode.TextDocument): void {
    this.client.getFeature(InlayHintRequest.method).getProvider(document)?.onDidChangeInlayHints.fire();
  }

  dispose(): Promise<void> {
    this.isDisposed = true;
    return this.client.dispose();
  }
}
