// When hints make a line wrap further, VS Code leaves the room for the next line's lenses where it was, and draws them
// over the text. It measures again when the tab size changes, which is the only way that an extension can ask for that.
import * as vscode from 'vscode';
import { editorsOf } from '../documents';

/** By then the editor has drawn the hints. */
const DRAWN_MILLISECONDS = 250;

const drawn = new WeakMap<vscode.TextDocument, { shape: string; timer: NodeJS.Timeout }>();

function measureAgain(editor: vscode.TextEditor): void {
  const tabSize = Number(editor.options.tabSize);
  editor.options = { tabSize: tabSize + 1 };
  editor.options = { tabSize };
}

export function keepRoomForLenses(document: vscode.TextDocument, hints: readonly vscode.InlayHint[]): void {
  const shape = JSON.stringify(
    hints.map(({ position, label }) => [position, typeof label === 'string' ? label : label[0].value]),
  );
  const before = drawn.get(document);
  // Measuring can make the editor ask for the same hints again.
  if (shape === before?.shape) return;
  clearTimeout(before?.timer);
  const timer = setTimeout(() => editorsOf(document.uri.toString()).forEach(measureAgain), DRAWN_MILLISECONDS);
  drawn.set(document, { shape, timer });
}

/** An editor that comes back to a note draws its hints afresh. */
export function registerLensRoom(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach(({ document }) => drawn.delete(document))),
  );
}
