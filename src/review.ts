// The review view: a read-only document with one sentence per line, in which single keys are free.
import * as vscode from 'vscode';
import { REVIEW_SCHEME } from '../server/protocol';
import { command } from './commands';
import { activeNoteEditor, editorsOf, isReview, noteUriOf, requireNoteEditor, reviewUriOf } from './documents';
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
  const annotated = new Set<string>();
  const guarded = new Set<string>();

  // Browser VS Code autosaves, so one stray key would shift every offset of an annotated note.
  const guardActiveNote = (): void => {
    const document = activeNoteEditor()?.document;
    const uri = document?.uri.toString() ?? '';
    if (!annotated.has(uri) || guarded.has(uri) || document?.isDirty) return;
    guarded.add(uri);
    void vscode.commands.executeCommand('workbench.action.files.setActiveEditorReadonlyInSession');
  };

  server.on('chronolens/summary', ({ uri, textVersion, state }) => {
    if ((textVersions.get(uri) ?? textVersion) !== textVersion) textChanged.fire(reviewUriOf(vscode.Uri.parse(uri)));
    textVersions.set(uri, textVersion);
    if (state !== 'new') annotated.add(uri);
    guardActiveNote();
  });
  server.on('chronolens/openReview', ({ uri }) => openReview(vscode.Uri.parse(uri), editorsOf(uri)[0]?.viewColumn));

  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(REVIEW_SCHEME, {
      onDidChange: textChanged.event,
      provideTextDocumentContent: (uri) => server.request('chronolens/reviewText', { uri: uri.toString() }),
    }),
    vscode.window.onDidChangeActiveTextEditor(guardActiveNote),
    command('review', () => {
      const { document, viewColumn } = requireNoteEditor();
      return isReview(document.uri)
        ? vscode.window.showTextDocument(noteUriOf(document.uri), { viewColumn })
        : openReview(document.uri, viewColumn);
    }),
  );
}
