// The two documents that can show a note, and the way from one to the other.
import * as vscode from 'vscode';
import { LANGUAGE, REVIEW_SCHEME, type TextRange } from '../server/protocol';

export function isReview(uri: vscode.Uri): boolean {
  return uri.scheme === REVIEW_SCHEME;
}

export function reviewUriOf(note: vscode.Uri): vscode.Uri {
  return vscode.Uri.from({ scheme: REVIEW_SCHEME, path: `${note.path} (review)`, query: note.toString() });
}

export function noteUriOf(uri: vscode.Uri): vscode.Uri {
  return isReview(uri) ? vscode.Uri.parse(uri.query) : uri;
}

export function showsNote(document: vscode.TextDocument): boolean {
  return document.languageId === LANGUAGE || isReview(document.uri);
}

export function activeNoteEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && showsNote(editor.document) ? editor : undefined;
}

export function requireNoteEditor(): vscode.TextEditor {
  const editor = activeNoteEditor() ?? vscode.window.visibleTextEditors.find(({ document }) => showsNote(document));
  if (!editor) throw new Error('Open a note first. The "Annotate" button above a text file makes it one.');
  return editor;
}

export function editorsOf(uri: string): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(({ document }) => document.uri.toString() === uri);
}

export function toRange({ start, end }: TextRange): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
