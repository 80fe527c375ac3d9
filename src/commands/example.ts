import * as vscode from 'vscode';
import { command } from './command';
import type { Notes } from '../notes';
import type { Reviews } from '../review';

const WELCOMED = 'welcomed';

/** Once, after installing. */
async function welcome({ globalState }: vscode.ExtensionContext): Promise<void> {
  if (globalState.get(WELCOMED)) return;
  await globalState.update(WELCOMED, true);
  if (await vscode.window.showInformationMessage('Chronolens is ready. Try it on a made-up note.', 'Open the Example'))
    await vscode.commands.executeCommand('chronolens.reviewExample');
}

/** The walkthrough's note. It is copied, since annotations are saved beside a note and the extension's folder is not the user's. */
export function registerExample(context: vscode.ExtensionContext, notes: Notes, reviews: Reviews): void {
  const copy = vscode.Uri.file(vscode.Uri.joinPath(context.globalStorageUri, 'example', 'example').fsPath);
  const open = async (): Promise<void> => {
    const original = vscode.Uri.joinPath(context.extensionUri, 'media', 'example', 'example');
    await vscode.workspace.fs.copy(original, copy, { overwrite: true });
    // The walkthrough stays in view.
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    if (activeTab && !activeTab.input) await vscode.commands.executeCommand('workbench.action.focusSecondEditorGroup');
    await notes.open(copy);
  };
  context.subscriptions.push(
    command('openExample', open),
    command('reviewExample', async () => {
      await open();
      await reviews.open(copy);
    }),
  );
  void welcome(context);
}
