// An editor draws at most 1,500 hint decorations, padding included, yet may ask for the hints of a whole note.
import * as vscode from 'vscode';

const MOST_HINTS = 600;
const crowded = new WeakSet<vscode.TextDocument>();

/** Whether scrolling calls for other hints. */
export function isCrowded(document: vscode.TextDocument): boolean {
  return crowded.has(document);
}

export function hintsNearView(document: vscode.TextDocument, hints: vscode.InlayHint[]): vscode.InlayHint[] {
  const visible = vscode.window.visibleTextEditors.find((editor) => editor.document === document)?.visibleRanges[0];
  if (hints.length <= MOST_HINTS || !visible) return hints;
  crowded.add(document);
  const middle = (document.offsetAt(visible.start) + document.offsetAt(visible.end)) / 2;
  const distance = ({ position }: vscode.InlayHint): number => Math.abs(document.offsetAt(position) - middle);
  const nearest = new Set(hints.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_HINTS));
  return hints.filter((hint) => nearest.has(hint));
}
