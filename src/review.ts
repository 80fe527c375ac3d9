// The review view: a read-only document with one sentence per line, in which single keys are free.
import * as vscode from 'vscode';
import { REVIEW_SCHEME } from '../server/protocol';
import { command } from './commands';
import { editorsOf, isReview, noteUriOf, requireNoteEditor, reviewUriOf } from './documents';
import type { Server } from './server';

export async function openReview(note: vscode.Uri, viewColumn?: vscode.ViewColumn): Promise<void> {
  const uri = reviewUriOf(note);
  await vscode.window.showTextDocument(uri, {
    preview: false,
    viewColumn: editorsOf(uri.toString())[0]?.viewColumn ?? viewColumn,
  });
}

export function registerReview(context: vscode.ExtensionContext, server: Server): void {
  const textChanged = new vscode.EventEmitter<vscode.Uri>();
  const textVersions = new Map<string, number>();

  server.on('chronolens/summary', ({ uri, textVersion }) => {
    if ((textVersions.get(uri) ?? textVersion) !== textVersion) textChanged.fire(reviewUriOf(vscode.Uri.parse(uri)));
    textVersions.set(uri, textVersion);
  });
  server.on('chronolens/openReview', ({ uri }) => openReview(vscode.Uri.parse(uri), editorsOf(uri)[0]?.viewColumn));

  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(REVIEW_SCHEME, {
      onDidChange: textChanged.event,
      provideTextDocumentContent: async (uri) => {
        await server.start();
        await server.sendEncoding(uri);
        return server.request('chronolens/reviewText', { uri: uri.toString() });
      },
    }),
    command('review', () => {
      const { document, viewColumn } = requireNoteEditor();
      return isReview(document.uri)
        ? vscode.window.showTextDocument(noteUriOf(document.uri), { viewColumn })
        : openReview(document.uri, viewColumn);
    }),
  );
}
