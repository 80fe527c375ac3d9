// The arc view's tabs, one for each note. They only pass messages between their page and the server.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { setNoteInArcs } from '../activeNote';
import type { Order } from './keymap';
import type { FromPage, Kept, ToPage } from './messages';
import { applyCure } from '../cures';
import { loadPage } from '../panel';
import type { Server } from '../server';
import { changeSetting } from '../settings';

const VIEW_TYPE = 'chronolens.arcs';

export class ArcPanel {
  private readonly tickets = new Map<number, () => void>();
  private lastTicket = 0;
  private markOpened!: () => void;
  private opened = this.opening();

  constructor(
    readonly panel: vscode.WebviewPanel,
    public note: vscode.Uri,
    private readonly server: Server,
  ) {
    panel.webview.onDidReceiveMessage((message: FromPage) =>
      this.serve(message).then(
        (result) => this.post({ id: message.id, result }),
        (error: Error) => this.post({ id: message.id, error: error.message }),
      ),
    );
    panel.onDidDispose(() => {
      this.close();
      for (const done of this.tickets.values()) done();
    });
  }

  post(message: ToPage): void {
    void this.panel.webview.postMessage(message);
  }

  /** It takes its turn among the keys. Resolves once it is carried out, or has asked its question. */
  async order(order: Order): Promise<void> {
    await this.opened;
    const ticket = ++this.lastTicket;
    this.post({ order, ticket });
    await new Promise<void>((resolve) => this.tickets.set(ticket, resolve));
    this.tickets.delete(ticket);
  }

  /** The page stays, which is faster than a new one. */
  turnTo(note: vscode.Uri): void {
    this.close();
    this.note = note;
    this.opened = this.opening();
    this.post({ reopen: true });
    setNoteInArcs(note);
  }

  private opening(): Promise<void> {
    return new Promise((resolve) => (this.markOpened = resolve));
  }

  private close(): void {
    this.server.request('chronolens/closeArcs', { uri: this.note.toString() }).catch(() => undefined);
  }

  private async serve({ method, params }: FromPage): Promise<unknown> {
    const { server, note } = this;
    const uri = note.toString();
    switch (method) {
      case 'open': {
        this.panel.title = `${basename(note.fsPath)} (review)`;
        await server.start();
        void server.sendEncoding(note);
        const drawing = await server.request('chronolens/openArcs', { uri, ...params });
        this.markOpened();
        return { uri, drawing };
      }
      case 'act':
        return server.request('chronolens/arcAct', { uri, ...params });
      case 'answer':
        return server.request('chronolens/arcAnswer', { uri, answer: params });
      case 'run':
        return void vscode.commands.executeCommand(`chronolens.${params}`);
      case 'configure': {
        await changeSetting(params.name, params.value);
        const drawing = await server.request('chronolens/drawArcs', { uri });
        if (this.note === note) this.post({ drawing });
        return drawing.serial;
      }
      case 'cure':
        return applyCure(params, note);
      case 'done':
        return this.tickets.get(params)?.();
    }
  }
}

export class ArcPanels {
  private readonly panels = new Set<ArcPanel>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    server.on('chronolens/drawing', ({ uri, drawing }) => this.of(vscode.Uri.parse(uri))?.post({ drawing }));
    server.onRestart(() => this.panels.forEach((each) => each.post({ reopen: true })));
    context.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, kept: Kept | undefined) => {
          const note = kept && vscode.Uri.parse(kept.uri);
          if (note && !this.of(note)) this.adopt(panel, note);
          else panel.dispose();
          return Promise.resolve();
        },
      }),
    );
  }

  get active(): ArcPanel | undefined {
    return [...this.panels].find(({ panel }) => panel.active);
  }

  of(note: vscode.Uri): ArcPanel | undefined {
    return [...this.panels].find((each) => each.note.toString() === note.toString());
  }

  open(note: vscode.Uri, column: vscode.ViewColumn = vscode.ViewColumn.Active): ArcPanel {
    const known = this.of(note);
    known?.panel.reveal();
    const title = `${basename(note.fsPath)} (review)`;
    return (
      known ??
      this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, title, column, { retainContextWhenHidden: true }), note)
    );
  }

  private adopt(panel: vscode.WebviewPanel, note: vscode.Uri): ArcPanel {
    const arcs = new ArcPanel(panel, note, this.server);
    const follow = (): void => setNoteInArcs(this.active?.note);
    this.panels.add(arcs);
    panel.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media', 'icon.png');
    panel.onDidChangeViewState(follow);
    panel.onDidDispose(() => {
      this.panels.delete(arcs);
      follow();
    });
    loadPage(this.context, panel, 'arcs');
    follow();
    return arcs;
  }
}
