// Follows what the annotator can see of a note.
import * as vscode from 'vscode';
import { editorsOf, reviewUriOf, showsNote } from '../documents';
import { isCrowded } from './hints';
import type { Server } from '../server';

export function registerScrolling(context: vscode.ExtensionContext, server: Server): void {
  const report = ({ document, visibleRanges }: vscode.TextEditor): void => {
    if (showsNote(document) && visibleRanges.length > 0)
      void server.request('chronolens/scrolled', { uri: document.uri.toString(), top: visibleRanges[0].start });
  };
  // An editor that is restored part of the way down a note never scrolls there.
  server.on('chronolens/summary', ({ uri, waiting }) => {
    if (waiting) [uri, reviewUriOf(vscode.Uri.parse(uri)).toString()].flatMap(editorsOf).forEach(report);
  });
  context.subscriptions.push(
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
      report(textEditor);
      if (isCrowded(textEditor.document)) server.refreshHints(textEditor.document);
    }),
  );
}
