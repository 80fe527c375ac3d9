// The timeline beside the note. It follows the active note and its edits.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { command, showError } from './commands';
import { activeNoteEditor, noteUriOf, requireNoteEditor } from './documents';
import { createPanel } from './panel';
import type { Server } from './server';

export function registerTimeline(context: vscode.ExtensionContext, server: Server): void {
  let panel: vscode.WebviewPanel | undefined;
  let shown: vscode.Uri | undefined;

  const update = async (): Promise<void> => {
    shown = activeNoteEditor()?.document.uri ?? shown;
    if (!panel || !shown) return;
    panel.title = `Timeline: ${basename(noteUriOf(shown).fsPath)}`;
    const timeline = await server.request('chronolens/timeline', { uri: shown.toString() });
    await panel?.webview.postMessage(timeline);
  };
  const goTo = async (key: string): Promise<void> => {
    if (shown) await vscode.commands.executeCommand('chronolens.show', shown.toString(), key);
  };
  const open = (): void => {
    shown = requireNoteEditor().document.uri;
    if (panel) return panel.reveal(undefined, true);
    panel = createPanel(context, 'timeline', 'Timeline');
    panel.onDidDispose(() => (panel = undefined));
    panel.webview.onDidReceiveMessage((message: 'ready' | { key: string }) =>
      (message === 'ready' ? update() : goTo(message.key)).catch(showError),
    );
  };

  server.on('chronolens/summary', update);
  context.subscriptions.push(command('timeline', open), vscode.window.onDidChangeActiveTextEditor(update));
}
