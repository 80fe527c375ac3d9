// "Retrain from Corrections" and the commands on model versions.
import * as vscode from 'vscode';
import type { NoteSummary, RetrainProgress, RetrainReport } from '../../server/protocol';
import { folderAtHand } from '../activeNote';
import { command, showError } from './command';
import type { ReportMessage, ReportPage } from '../pages/retraining';
import { createPanel } from '../panel';
import type { Server } from '../server';

/** In the workspace's state: set while a retraining runs. */
const RUNNING = 'retraining';
/** Likewise, for each folder. */
const OFFERED = 'retraining offered';

function describe({ stage, secondsLeft }: RetrainProgress): string {
  if (secondsLeft === undefined) return stage;
  return `${stage}, about ${secondsLeft > 90 ? `${Math.round(secondsLeft / 60)} minutes` : `${5 * Math.ceil(secondsLeft / 5)} seconds`} left`;
}

export function registerRetraining(context: vscode.ExtensionContext, server: Server): void {
  const progressed = new vscode.EventEmitter<RetrainProgress>();
  server.on('chronolens/retrainProgress', (progress) => progressed.fire(progress));

  const run = (path: string): Thenable<RetrainReport | null> =>
    vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: 'Retraining', cancellable: true },
      (bar, token) => {
        let shown = 0;
        const listener = progressed.event((progress) => {
          const percent = Math.max(shown, progress.stage === 'Training' ? 100 * (progress.done ?? 0) : 0);
          bar.report({ message: describe(progress), increment: percent - shown });
          shown = percent;
        });
        return server.request('chronolens/retrain', { path }, token).finally(() => void listener.dispose());
      },
    );

  const show = (report: RetrainReport, path: string): void => {
    const panel = createPanel(context, 'retraining', `Retraining: ${report.name}`);
    let active = report.verdict === 'better' ? report.name : report.previous;
    const answer = async (message: ReportMessage): Promise<void> => {
      if (message !== 'ready') {
        await server.request('chronolens/useModel', { name: message.use, path });
        active = message.use;
      }
      await panel.webview.postMessage({ report, active } satisfies ReportPage);
    };
    panel.webview.onDidReceiveMessage((message: ReportMessage) => answer(message).catch(showError));
  };

  const retrain = async (path: string): Promise<void> => {
    await context.workspaceState.update(RUNNING, true);
    const report = await Promise.resolve(run(path)).finally(() => {
      // Closing the window ends the request too, and then the record has to stay.
      if (!server.isDisposed) void context.workspaceState.update(RUNNING, undefined);
    });
    if (report) show(report, path);
  };

  const tellIfStopped = async (): Promise<void> => {
    if (!context.workspaceState.get(RUNNING)) return;
    await context.workspaceState.update(RUNNING, undefined);
    const message = 'The retraining stopped when this window was closed or reloaded. The active model is unchanged.';
    if (await vscode.window.showWarningMessage(message, 'Retrain Again'))
      await vscode.commands.executeCommand('chronolens.retrain');
  };
  void tellIfStopped();

  /** Once each time that live learning fills up. */
  const offer = async ({ uri, learning }: NoteSummary): Promise<void> => {
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri));
    if (!folder || !learning || 'problem' in learning) return;
    const key = `${OFFERED} ${folder.uri.toString()}`;
    if (context.workspaceState.get(key, false) === learning.isFull) return;
    await context.workspaceState.update(key, learning.isFull);
    if (!learning.isFull || context.workspaceState.get(RUNNING)) return;
    const message = `Live learning now keeps only your latest ${learning.sentences} sentences. A retraining learns from all your work, and you can work while it runs.`;
    if (await vscode.window.showInformationMessage(message, 'Retrain'))
      await vscode.commands.executeCommand('chronolens.retrain');
  };
  server.on('chronolens/summary', (summary) => void offer(summary));

  const rollBack = async (path: string): Promise<void> => {
    await server.request('chronolens/rollBack', { path });
  };
  const manage = async (path: string): Promise<void> => {
    const card = await server.request('chronolens/manageModels', { path });
    if (card) await vscode.commands.executeCommand('markdown.showPreview', vscode.Uri.file(card));
  };
  const inFolder = (action: (path: string) => Promise<void>) => async (): Promise<void> => {
    const folder = await folderAtHand();
    if (folder) await action(folder.fsPath);
  };

  context.subscriptions.push(
    command('retrain', inFolder(retrain)),
    command('rollBack', inFolder(rollBack)),
    command('models', inFolder(manage)),
  );
}
