// "Live Learning…": the switch, and starting afresh.
import * as vscode from 'vscode';
import { folderAtHand } from '../activeNote';
import { command } from './command';
import type { Server } from '../server';
import { changeSetting, setting } from '../settings';

export function registerLearning(context: vscode.ExtensionContext, server: Server): void {
  const startAfresh = async (): Promise<void> => {
    const folder = await folderAtHand();
    if (!folder) return;
    const question = 'Forget what live learning has learned from you so far?';
    const detail = 'Mistakes that you mended may be suggested again. Your annotations and trained models stay.';
    if (await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Start Afresh'))
      await server.request('chronolens/startAfresh', { path: folder.fsPath });
  };
  const manage = async (): Promise<void> => {
    const isOn = setting('liveLearning');
    const choices = [
      {
        label: isOn ? 'Turn it off' : 'Turn it on',
        description: isOn ? 'Suggest as the model was trained to' : 'Learn from each sentence that you review',
        run: () => changeSetting('liveLearning', !isOn),
      },
      {
        label: 'Start afresh…',
        description: 'Learn only from what you review from now on. Your annotations stay.',
        run: startAfresh,
      },
    ];
    await (await vscode.window.showQuickPick(choices, { title: 'Live learning' }))?.run();
  };
  context.subscriptions.push(command('liveLearning', manage));
}
