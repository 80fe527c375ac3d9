// "Get the Large Model", and the one time that it is offered.
import * as vscode from 'vscode';
import type { BuildProgress, InFolder } from '../../server/protocol';
import { folderAtHand } from '../activeNote';
import { command } from './command';
import type { Server } from '../server';

const OFFERED = 'large model offered';

/** Undefined if the user would not say. */
async function askSource(server: Server): Promise<{ from?: string; proxy?: string } | undefined> {
  const { name, megabytes, files } = await server.request('chronolens/largeEncoder', {});
  const download = {
    label: 'Download its encoder',
    description: name,
    detail: `${megabytes} MB from Hugging Face, once for this machine. Nothing of your notes is sent.`,
  };
  const offline = {
    label: 'Take its encoder from a folder…',
    description: 'with no network',
    detail: files.join(', '),
  };
  const choice = await vscode.window.showQuickPick([download, offline], {
    title: 'Get the large model',
    placeHolder: 'It becomes the model of everyone who works in this folder',
  });
  if (choice !== offline) return choice && { proxy: vscode.workspace.getConfiguration('http').get<string>('proxy') };
  const picked = await vscode.window.showOpenDialog({
    title: `The folder of ${name}`,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return picked && { from: picked[0].fsPath };
}

export function registerLargeModel({ globalState, subscriptions }: vscode.ExtensionContext, server: Server): void {
  const progressed = new vscode.EventEmitter<BuildProgress>();
  server.on('chronolens/buildProgress', (progress) => progressed.fire(progress));

  const get = async (where?: InFolder): Promise<void> => {
    const path = where?.path ?? (await folderAtHand())?.fsPath;
    const source = path && (await askSource(server));
    if (!source) return;
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: 'Large model', cancellable: true },
      (bar, token) => {
        const listener = progressed.event(({ stage, done }) =>
          bar.report({ message: done === undefined ? stage : `${Math.round(100 * done)}% · ${stage}` }),
        );
        return server
          .request('chronolens/getLargeModel', { path, ...source }, token)
          .finally(() => void listener.dispose());
      },
    );
  };

  const offer = async (where: InFolder): Promise<void> => {
    if (globalState.get(OFFERED)) return;
    await globalState.update(OFFERED, true);
    const message = "This machine's GPU passed its check, so you may want the large model. It needs a download.";
    if (await vscode.window.showInformationMessage(message, 'Get the Large Model'))
      await vscode.commands.executeCommand('chronolens.getLargeModel', where);
  };
  server.on('chronolens/suitsLargeModel', offer);
  subscriptions.push(command('getLargeModel', get));
}
