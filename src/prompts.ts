// Answers the server's questions with VS Code's own pickers.
import * as vscode from 'vscode';
import { NUMBERED_CHOICES, withoutIcons, withoutLinks, type Choice } from '../server/protocol';
import type { Server } from './server';

/** A digit as the first key takes that row at once. */
function pick(title: string, choices: readonly Choice[]): Promise<number | null> {
  const list = vscode.window.createQuickPick<vscode.QuickPickItem & { index: number }>();
  list.title = title;
  list.placeholder = "Press a row's number, or type to narrow the list (a space first, to look for a number)";
  list.items = choices.map(({ label, description }, index) => ({
    label: `${index < NUMBERED_CHOICES ? `${index + 1}›` : '\u2003'} ${withoutIcons(label)}`,
    description: description && withoutIcons(description),
    index,
  }));
  return new Promise((resolve) => {
    const finish = (index: number | null): void => {
      resolve(index);
      list.dispose();
    };
    list.onDidChangeValue(
      (value) => /^[1-9]$/.test(value) && Number(value) <= choices.length && finish(Number(value) - 1),
    );
    list.onDidAccept(() => list.selectedItems.length > 0 && finish(list.selectedItems[0].index));
    list.onDidHide(() => finish(null));
    list.show();
  });
}

export function registerPrompts(server: Server): void {
  server.answer('chronolens/pick', ({ title, choices }) => pick(title, choices));
  server.answer(
    'chronolens/input',
    async ({ title, value }) =>
      (await vscode.window.showInputBox({
        title: 'Chronolens',
        prompt: withoutLinks(title),
        value,
        ignoreFocusOut: true,
      })) ?? null,
  );
  server.on('chronolens/annotatorChosen', ({ name }) =>
    vscode.workspace.getConfiguration('chronolens').update('annotator', name, vscode.ConfigurationTarget.Global),
  );
}
