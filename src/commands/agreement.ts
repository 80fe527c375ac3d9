// "Show Disagreements": a page of agreement figures, from which each disagreement opens in its note.
import * as vscode from 'vscode';
import type { FromPage, ToPage } from '../pages/agreement';
import { createPanel } from '../panel';
import type { Reviews } from '../review';
import type { Server } from '../server';
import { onSettingsChange } from '../settings';
import { command, showError } from './command';

export function registerAgreement(context: vscode.ExtensionContext, server: Server, reviews: Reviews): void {
  let panel: vscode.WebviewPanel | undefined;
  /** Kept, since a page that was out of sight asks again, and measuring reads every file. */
  let measured: Promise<ToPage> | undefined;

  const update = async (): Promise<void> => {
    if (!panel) return;
    const asked = (measured ??= server.request('chronolens/disagreements', {}).then(
      (page) => ({ page }),
      (error: Error) => ({ message: error.message }),
    ));
    void panel.webview.postMessage({ message: 'Reading the annotations…' } satisfies ToPage);
    const result = await asked;
    if (asked === measured) await panel?.webview.postMessage(result);
  };
  const refresh = (): Promise<void> => {
    measured = undefined;
    return update();
  };
  const serve = async (message: FromPage): Promise<void> => {
    if (message === 'ready') return update();
    if (message === 'refresh') return refresh();
    const { path, annotator, key } = message;
    const column = panel?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
    await reviews.act(vscode.Uri.file(path), { name: 'visit', annotator, key }, column);
  };
  const open = (): Promise<void> | void => {
    if (panel) {
      panel.reveal();
      return refresh();
    }
    panel = createPanel(context, 'agreement', 'Disagreements');
    panel.onDidDispose(() => (panel = measured = undefined));
    panel.webview.onDidReceiveMessage((message: FromPage) => serve(message).catch(showError));
  };

  context.subscriptions.push(command('disagreements', open), onSettingsChange(refresh));
}
