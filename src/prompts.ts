// Answers the server's questions with VS Code's own pickers.
import * as vscode from 'vscode';
import { ACTIONS, NUMBERED_CHOICES, withoutIcons, withoutLinks, type Action, type Choice } from '../server/protocol';
import { showComplaint } from './cures';
import type { Server } from './server';
import { changeSetting } from './settings';

/** As in menus, an ellipsis marks an action that asks. Marking asks too, unless there is a selection. */
function asks({ name }: Action): boolean {
  if (name === 'markEvent' || name === 'markTime') return vscode.window.activeTextEditor?.selection.isEmpty ?? true;
  return name in ACTIONS && ACTIONS[name as keyof typeof ACTIONS].title.endsWith('…');
}

export class Prompts {
  /** How many actions under way have a list to show. */
  private asking = 0;
  /** Digits that reached the editor before their list did. */
  private readonly digits: number[] = [];
  private takeRow?: (number: number) => void;

  constructor(server: Server) {
    server.answer('chronolens/pick', ({ title, choices }) => this.pick(title, choices));
    server.answer('chronolens/input', async ({ title, value }) => {
      const options = { title: 'Chronolens', prompt: withoutLinks(title), value, ignoreFocusOut: true };
      return (await vscode.window.showInputBox(options)) ?? null;
    });
    server.on('chronolens/annotatorChosen', ({ name }) => changeSetting('annotator', name));
    server.on('chronolens/complaint', (complaint) =>
      showComplaint(complaint, complaint.type, vscode.Uri.parse(complaint.uri)),
    );
  }

  async during<T>(action: Action, sent: Promise<T>): Promise<T> {
    if (!asks(action)) return sent;
    this.asking++;
    try {
      return await sent;
    } finally {
      if (--this.asking === 0) this.digits.length = 0;
    }
  }

  /** Whether a list that is on its way, or has not got the keys yet, takes this digit. */
  takeDigit(number: number): boolean {
    if (this.takeRow) this.takeRow(number);
    else if (this.asking > 0) this.digits.push(number);
    else return false;
    return true;
  }

  /** A digit as the first key takes that row at once. */
  private pick(title: string, choices: readonly Choice[]): Promise<number | null> {
    const isRow = (number: number): boolean => number <= Math.min(choices.length, NUMBERED_CHOICES);
    const early = this.digits.shift();
    if (early && isRow(early)) return Promise.resolve(early - 1);

    const list = vscode.window.createQuickPick<vscode.QuickPickItem & { index: number }>();
    list.title = title;
    list.placeholder = "Press a row's number, or type to narrow the list (a space first, to look for a number)";
    // Not in the API's types. Without it, narrowing sorts the rows by their labels.
    Object.assign(list, { sortByLabel: false });
    list.items = choices.map(({ label, description }, index) => ({
      label: `${index < NUMBERED_CHOICES ? `${index + 1}›` : '\u2003'} ${withoutIcons(label)}`,
      description: description && withoutIcons(description),
      index,
    }));
    return new Promise((resolve) => {
      const takeRow = (number: number): void => void (isRow(number) && finish(number - 1));
      const finish = (index: number | null): void => {
        if (this.takeRow === takeRow) this.takeRow = undefined;
        resolve(index);
        list.dispose();
      };
      this.takeRow = takeRow;
      list.onDidChangeValue((value) => /^[1-9]$/.test(value) && takeRow(Number(value)));
      list.onDidAccept(() => list.selectedItems.length > 0 && finish(list.selectedItems[0].index));
      list.onDidHide(() => finish(null));
      list.show();
    });
  }
}
