// The timeline beside the note. It follows the active note and its edits.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { noteAtHand, onActiveNoteChange, requireNote } from './activeNote';
import { command, showError } from './commands';
import { createPanel, loadPage } from './panel';
import type { Server } from './server';

export function registerTimeline(context: vscode.ExtensionContext, server: Server): void {
  let panel: vscode.WebviewPanel | undefined;

  const update = async (): Promise<void> => {
    const note = noteAtHand();
    if (!panel || !note) return;
    panel.title = `Timeline: ${basename(note.fsPath)}`;
    const timeline = await server.request('chronolens/timeline', { uri: note.toString() });
    await panel?.webview.postMessage(timeline);
  };
  const goTo = async (key: string): Promise<void> => {
    await vscode.commands.executeCommand('chronolens.show', requireNote().toString(), key);
  };
  const adopt = (opened: vscode.WebviewPanel): void => {
    panel = opened;
    panel.onDidDispose(() => (panel = undefined));
    panel.webview.onDidReceiveMessage((message: 'ready' | { key: string }) =>
      (message === 'ready' ? update() : goTo(message.key)).catch(showError),
    );
  };
  const open = (): void => {
    requireNote();
    if (panel) panel.reveal(undefined, true);
    else adopt(createPanel(context, 'timeline', 'Timeline'));
  };

  server.on('chronolens/summary', update);
  context.subscriptions.push(
    command('timeline', open),
    onActiveNoteChange(update),
    vscode.window.registerWebviewPanelSerializer('chronolens.timeline', {
      deserializeWebviewPanel: (restored) => {
        adopt(restored);
        loadPage(context, restored, 'timeline');
        return Promise.resolve();
      },
    }),
  );
}
