// The timeline beside the note. It follows the active note and its edits.
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { plural } from '../../server/core/base/plural';
import { noteAtHand, onActiveNoteChange, requireNote } from '../activeNote';
import { command, showError } from './command';
import { showOutcome } from './reports';
import type { TimelinePage } from '../pages/timeline';
import { createPanel, loadPage } from '../panel';
import type { Reviews } from '../review';
import type { Server } from '../server';

type FromPage = 'ready' | 'export' | 'patient' | { key: string };

/** Asks where, beginning in this note's workspace folder. */
export async function exportTable(
  note: vscode.Uri | undefined,
  name: string,
  save: (out: string) => Promise<{ rows: number; warnings: string[] }>,
): Promise<void> {
  const folder = (note && vscode.workspace.getWorkspaceFolder(note)?.uri.fsPath) ?? homedir();
  const target = await vscode.window.showSaveDialog({
    title: "Export the Timeline, with the Notes' Words",
    defaultUri: vscode.Uri.file(join(folder, name)),
    filters: { CSV: ['csv'] },
  });
  if (!target) return;
  // In a remote window, the dialog also offers the user's own disk.
  if (target.scheme !== 'file') throw new Error('Choose a folder on the machine that has the notes.');
  const { rows, warnings } = await save(target.fsPath);
  await showOutcome('Timeline', `Exported ${plural(rows, 'row')} to ${target.fsPath}.`, { failures: [], warnings });
}

export function registerTimeline(context: vscode.ExtensionContext, server: Server, reviews: Reviews): void {
  let panel: vscode.WebviewPanel | undefined;
  /** The note on the page, which lags behind the active one. */
  let shown: vscode.Uri | undefined;

  const update = async (): Promise<void> => {
    const note = noteAtHand() ?? shown;
    if (!panel || !note) return;
    panel.title = `Timeline: ${basename(note.fsPath)}`;
    const uri = note.toString();
    const page: TimelinePage = await server.request('chronolens/timeline', { uri }).then(
      (timeline) => ({ uri, timeline }),
      (error: Error) => ({ uri, failure: error.message }),
    );
    shown = note;
    await panel?.webview.postMessage(page);
  };
  const serve = async (message: FromPage): Promise<void> => {
    if (message === 'ready') return update();
    const note = shown ?? requireNote();
    if (message === 'patient')
      return vscode.commands.executeCommand('chronolens.patientTimeline', { path: note.fsPath });
    if (message === 'export')
      return exportTable(note, 'timeline.csv', (out) =>
        server.request('chronolens/exportTimeline', { uri: note.toString(), out }),
      );
    const isFirst = panel?.viewColumn === vscode.ViewColumn.One;
    return reviews.show(note, message.key, isFirst ? vscode.ViewColumn.Two : vscode.ViewColumn.One);
  };
  const adopt = (opened: vscode.WebviewPanel): void => {
    panel = opened;
    panel.onDidDispose(() => (panel = undefined));
    panel.webview.onDidReceiveMessage((message: FromPage) => serve(message).catch(showError));
  };
  const open = (): Promise<void> | void => {
    const column = reviews.columnBeside(requireNote());
    if (!panel) return adopt(createPanel(context, 'timeline', 'Timeline', column));
    panel.reveal(column, true);
    return update();
  };

  server.on('chronolens/summary', update);
  context.subscriptions.push(
    command('timeline', open),
    onActiveNoteChange(update),
    vscode.window.registerWebviewPanelSerializer('chronolens.timeline', {
      deserializeWebviewPanel: (restored, state?: Pick<TimelinePage, 'uri'>) => {
        // If the timeline had the focus, no note is at hand after a reload.
        if (state) shown = vscode.Uri.parse(state.uri);
        adopt(restored);
        loadPage(context, restored, 'timeline');
        return Promise.resolve();
      },
    }),
  );
}
