import * as vscode from 'vscode';
import { command } from './commands';
import type { Notes } from './notes';

/** The walkthrough's note. It is copied, since annotations are saved beside a note and the extension's folder is not the user's. */
export function registerExample(context: vscode.ExtensionContext, notes: Notes): void {
  context.subscriptions.push(
    command('openExample', async () => {
      const copy = vscode.Uri.file(vscode.Uri.joinPath(context.globalStorageUri, 'example', 'example').fsPath);
      await vscode.workspace.fs.copy(vscode.Uri.joinPath(context.extensionUri, 'media', 'example', 'example'), copy, {
        overwrite: true,
      });
      await vscode.commands.executeCommand('workbench.action.focusSecondEditorGroup');
      await notes.open(copy);
    }),
  );
}
