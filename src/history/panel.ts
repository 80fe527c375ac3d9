// The tab of the patient's page. It only passes messages between the page and the server.
import * as vscode from 'vscode';
import type { Complaint } from '../../server/protocol';
import { noteAtHand } from '../activeNote';
import type { Asked, ToPage } from '../arcs/messages';
import { command, showError } from '../commands/command';
import { exportTable } from '../commands/timeline';
import { applyCure } from '../cures';
import { loadPage } from '../panel';
import type { Reviews } from '../review';
import type { Server } from '../server';
import type { HistoryRequests, ToHistory } from './messages';

const VIEW_TYPE = 'chronolens.history';

type FromPage = Asked<HistoryRequests & { cure: [Complaint, unknown] }>;

class HistoryPanel {
  /** By their names, the notes of the excerpts that are open. */
  private readonly views = new Map<string, string>();

  /** `note` is any of the patient's. Without one, it is the first patient. */
  constructor(
    readonly panel: vscode.WebviewPanel,
    private note: vscode.Uri | undefined,
    private readonly server: Server,
    private readonly reviews: Reviews,
  ) {
    panel.webview.onDidReceiveMessage((message: FromPage) =>
      this.serve(message).then(
        (result) => this.post({ id: message.id, result }),
        (error: Error) => this.post({ id: message.id, error: error.message }),
      ),
    );
    panel.onDidDispose(() => {
      this.closeViews();
      server.request('chronolens/closeHistory', {}).catch(() => undefined);
    });
  }

  post(message: ToHistory | Extract<ToPage, { id: number }>): void {
    void this.panel.webview.postMessage(message);
  }

  turnTo(note: vscode.Uri | undefined): void {
    this.note = note ?? this.note;
    this.post({ reopen: true });
  }

  private closeViews(): void {
    for (const [view, uri] of this.views)
      this.server.request('chronolens/closeArcs', { uri, view }).catch(() => undefined);
    this.views.clear();
  }

  private async serve({ method, params }: FromPage): Promise<unknown> {
    const { server } = this;
    switch (method) {
      case 'openHistory': {
        this.closeViews();
        const { path } = await server.request('chronolens/openHistory', { uri: this.note?.toString() });
        return (this.note = vscode.Uri.file(path)).toString();
      }
      case 'openExcerpt':
        this.views.set(params.view, params.uri);
        return server.request('chronolens/openExcerpt', params);
      case 'closeExcerpt':
        this.views.delete(params.view);
        return server.request('chronolens/closeArcs', params);
      case 'actInExcerpt':
        return server.request('chronolens/arcAct', params);
      case 'answerInExcerpt':
        return server.request('chronolens/arcAnswer', params);
      case 'decide':
        return server.request('chronolens/decideRow', params);
      case 'nextPatient': {
        const path = await server.request('chronolens/nextPatient', {});
        if (path) this.turnTo(vscode.Uri.file(path));
        return path !== null;
      }
      case 'exportHistory':
        return exportTable(this.note, 'history.csv', (out) =>
          server.request('chronolens/exportHistory', { out }),
        ).catch(showError);
      case 'showNote': {
        const note = vscode.Uri.parse(params.uri);
        return params.key ? this.reviews.show(note, params.key, vscode.ViewColumn.Active) : this.reviews.open(note);
      }
      case 'setUpTerms':
        return vscode.commands.executeCommand('chronolens.chooseTerms');
      case 'cure':
        return this.note && applyCure(params, this.note);
    }
  }
}

export function registerHistory(context: vscode.ExtensionContext, server: Server, reviews: Reviews): void {
  let open: HistoryPanel | undefined;
  const adopt = (panel: vscode.WebviewPanel, note: vscode.Uri | undefined): void => {
    open = new HistoryPanel(panel, note, server, reviews);
    panel.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media', 'icon.png');
    panel.onDidDispose(() => (open = undefined));
    loadPage(context, panel, 'history');
  };
  const show = (note: vscode.Uri | undefined): void => {
    if (!open)
      return adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, 'Patient', vscode.ViewColumn.Active, {
          retainContextWhenHidden: true,
        }),
        note,
      );
    open.panel.reveal();
    open.turnTo(note);
  };

  server.on('chronolens/history', (page) => {
    if (open) open.panel.title = `Patient: ${page.patient}`;
    open?.post({ page });
  });
  server.on('chronolens/drawing', (drawing) => open?.post(drawing));
  server.onRestart(() => open?.turnTo(undefined));
  context.subscriptions.push(
    // The corpus view gives a patient's group.
    command('patientTimeline', (from?: { path?: string }) =>
      show(from?.path ? vscode.Uri.file(from.path) : noteAtHand()),
    ),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel, kept: { uri: string } | undefined) =>
        Promise.resolve(adopt(panel, kept && vscode.Uri.parse(kept.uri))),
    }),
  );
}
