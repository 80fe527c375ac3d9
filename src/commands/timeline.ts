// The timeline beside the note, of that note or of its patient. It follows the active note and its edits.
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { plural } from '../../server/core/base/plural';
import { noteAtHand, onActiveNoteChange, requireNote } from '../activeNote';
import { command, showError } from './command';
import { showOutcome } from './reports';
import type { Scope, TimelinePage } from '../pages/timeline';
import { createPanel, loadPage } from '../panel';
import type { Reviews } from '../review';
import type { Server } from '../server';

type FromPage = 'ready' | 'export' | { scope: Scope } | { key: string; path?: string };

/** A patient's timeline lists the whole workspace, so it waits for a pause in the work. */
const PAUSE_MILLISECONDS = 1500;

async function exportTimeline(server: Server, note: vscode.Uri, scope: Scope): Promise<void> {
  const folder = vscode.workspace.getWorkspaceFolder(note)?.uri.fsPath ?? homedir();
  const target = await vscode.window.showSaveDialog({
    title: "Export the Timeline, with the Notes' Words",
    defaultUri: vscode.Uri.file(join(folder, 'timeline.csv')),
    filters: { CSV: ['csv'] },
  });
  if (!target) return;
  // In a remote window, the dialog also offers the user's own disk.
  if (target.scheme !== 'file') throw new Error('Choose a folder on the machine that has the notes.');
  const request = { uri: note.toString(), ofPatient: scope === 'patient', out: target.fsPath };
  const { rows, warnings } = await server.request('chronolens/exportTimeline', request);
  await showOutcome('Timeline', `Exported ${plural(rows, 'row')} to ${request.out}.`, { failures: [], warnings });
}

export function registerTimeline(context: vscode.ExtensionContext, server: Server, reviews: Reviews): void {
  let panel: vscode.WebviewPanel | undefined;
  let scope: Scope = 'note';
  /** What the page has on it, which lags behind the active note. */
  let shown: { note: vscode.Uri; scope: Scope } | undefined;
  let pause: NodeJS.Timeout | undefined;

  const update = async (): Promise<void> => {
    const [note, asked] = [noteAtHand() ?? shown?.note, scope];
    if (!panel || !note) return;
    panel.title = `Timeline: ${basename(note.fsPath)}`;
    const method = scope === 'note' ? 'chronolens/timeline' : 'chronolens/patientTimeline';
    const uri = note.toString();
    const page: TimelinePage = await server.request(method, { uri }).then(
      (timeline) => ({ uri, scope, timeline }),
      (error: Error) => ({ uri, scope, failure: error.message }),
    );
    if (scope !== asked) return;
    shown = { note, scope };
    await panel?.webview.postMessage(page);
  };
  const follow = (): void => {
    clearTimeout(pause);
    if (scope === 'note') void update();
    else pause = setTimeout(() => void update(), PAUSE_MILLISECONDS);
  };
  const serve = async (message: FromPage): Promise<void> => {
    if (message === 'export') return shown && exportTimeline(server, shown.note, shown.scope);
    if (message !== 'ready' && 'key' in message) {
      const note = message.path ? vscode.Uri.file(message.path) : (shown?.note ?? requireNote());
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
    const column = reviews.columnBeside(requireNote());
    scope = wanted;
    if (!panel) return adopt(createPanel(context, 'timeline', 'Timeline', column));
    panel.reveal(column, true);
    return update();
  };

  server.on('chronolens/summary', follow);
  context.subscriptions.push(
    command('timeline', () => open('note')),
    command('patientTimeline', () => open('patient')),
    onActiveNoteChange(follow),
    vscode.window.registerWebviewPanelSerializer('chronolens.timeline', {
      deserializeWebviewPanel: (restored, state?: Pick<TimelinePage, 'uri' | 'scope'>) => {
        // If the timeline had the focus, no note is at hand after a reload.
        if (state) [scope, shown] = [state.scope, { note: vscode.Uri.parse(state.uri), scope: state.scope }];
        adopt(restored);
        loadPage(context, restored, 'timeline');
        return Promise.resolve();
      },
    }),
  );
}
