// VS Code's own Quick Fix key does nothing in a read-only editor, which an annotated note and its review view both are.
import * as vscode from 'vscode';
import { requireNoteEditor } from '../documents';

export async function fixProblem(): Promise<void> {
  const { document, selection } = requireNoteEditor();
  const fixesIn = (range: vscode.Range): Thenable<vscode.CodeAction[]> =>
    vscode.commands.executeCommand(
      'vscode.executeCodeActionProvider',
      document.uri,
      range,
      vscode.CodeActionKind.QuickFix.value,
    );
  const here = await fixesIn(selection);
  const fixes = here.length > 0 ? here : await fixesIn(document.lineAt(selection.active).range);
  const items = fixes.flatMap(({ title, command: fix }) => (fix ? [{ label: title, fix }] : []));
  if (items.length === 0)
    return void vscode.window.setStatusBarMessage('Nothing to fix here. F8 goes to the next problem.', 6000);
  const chosen = await vscode.window.showQuickPick(items, { title: 'Fix the problem' });
  if (chosen) await vscode.commands.executeCommand(chosen.fix.command, ...((chosen.fix.arguments ?? []) as unknown[]));
}
