// The timeline beside the note, of that note or of its patient. It follows the active note and its edits.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { noteAtHand, onActiveNoteChange, requireNote } from '../activeNote';
import { command, showError } from './command';
import type { Scope, TimelinePage } from '../pages/timeline';
import { createPanel, loadPage } from '../panel';
import type { Reviews } from '../review';
import type { Server } from '../server';

type FromPage = 'ready' | { scope: Scope } | { key: string; path?: string };

/** A patient's timeline lists the whole workspace, so it waits for a pause in the work. */
const PAUSE_MILLISECONDS = 1500;

export function registerTimeline(context: vscode.ExtensionContext, server: Server, reviews: Reviews): void {
  let panel: vscode.WebviewPanel | undefined;
  let scope: Scope = 'note';
  let pause: NodeJS.Timeout | undefined;

  const update = async (): Promise<void> => {
    const [note, asked] = [noteAtHand(), scope];
    if (!panel || !note) return;
    panel.title = `Timeline: ${basename(note.fsPath)}`;
    const method = scope === 'note' ? 'chronolens/timeline' : 'chronolens/patientTimeline';
    const page: TimelinePage = await server.request(method, { uri: note.toString() }).then(
      (timeline) => ({ scope, timeline }),
      (error: Error) => ({ scope, failure: error.message }),
    );
    if (scope === asked) await panel?.webview.postMessage(page);
  };
  const follow = (): void => {
    clearTimeout(pause);
    if (scope === 'note') void update();
    else pause = setTimeout(() => void update(), PAUSE_MILLISECONDS);
  };
  const serve = async (message: FromPage): Promise<void> => {
    if (message !== 'ready' && 'key' in message) {
      const note = message.path ? vscode.Uri.file(message.path) : requireNote();
      return reviews.show(
        note,
        message.key,
        panel?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One,
      );
    }
    if (message !== 'ready') ({ scope } = message);
    return update();
  };
  const adopt = (opened: vscode.WebviewPanel): void => {
    panel = opened;
    panel.onDidDispose(() => (panel = undefined));
    panel.webview.onDidReceiveMessage((message: FromPage) => serve(message).catch(showError));
  };
  const open = (wanted: Scope): Promise<void> | void => {
    requireNote();
    scope = wanted;
    if (!panel) return adopt(createPanel(context, 'timeline', 'Timeline'));
    panel.reveal(undefined, true);
    return update();
  };

  server.on('chronolens/summary', follow);
  context.subscriptions.push(
    command('timeline', () => open('note')),
    command('patientTimeline', () => open('patient')),
    onActiveNoteChange(follow),
    vscode.window.registerWebviewPanelSerializer('chronolens.timeline', {
      deserializeWebviewPanel: (restored) => {
        adopt(restored);
        loadPage(context, restored, 'timeline');
        return Promise.resolve();
      },
    }),
  );
}
