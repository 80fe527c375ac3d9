// "Export Anafora", which ends in a report.
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import * as vscode from 'vscode';
import { withoutLinks } from '../server/protocol';
import { folderAtHand, requireNote } from './activeNote';
import { command } from './commands';
import { noteUriOf } from './documents';
import type { Server } from './server';

const REPORT_SCHEME = 'chronolens-report';
const LAST_EXPORT = 'lastExport';

/** The last one, or else one beside the notes. The example lies in VS Code's own storage, where nobody would look. */
function folderToOffer({ workspaceState, globalStorageUri }: vscode.ExtensionContext, source: vscode.Uri): string {
  const root = vscode.workspace.getWorkspaceFolder(source)?.uri.fsPath ?? dirname(source.fsPath);
  const offers = [workspaceState.get<string>(LAST_EXPORT), join(dirname(root), `${basename(root)}-export`)];
  return (
    offers.find((offer) => offer && !offer.startsWith(globalStorageUri.fsPath)) ?? join(homedir(), 'chronolens-export')
  );
}

export function registerReports(context: vscode.ExtensionContext, server: Server): void {
  const reports: string[] = [];
  const showReport = (title: string, text: string): Thenable<unknown> =>
    vscode.window.showTextDocument(
      vscode.Uri.from({ scheme: REPORT_SCHEME, path: `/${title}`, query: String(reports.push(text) - 1) }),
    );

  const exportFrom = async (source: vscode.Uri | undefined): Promise<void> => {
    if (!source) return;
    const out = await vscode.window.showInputBox({
      title: 'Export Anafora',
      prompt: "The folder to write the tasks to. They include the notes' text.",
      value: folderToOffer(context, source),
      validateInput: (value) => (isAbsolute(value) ? undefined : 'Give a full path.'),
    });
    const report = out && (await server.request('chronolens/export', { path: source.fsPath, out }));
    if (!report) return;
    await context.workspaceState.update(LAST_EXPORT, out);
    const remarks = [...report.failures, ...report.warnings];
    const all = [...remarks, ...report.passedOver];
    const message = withoutLinks(
      `Exported ${report.files.length} ${report.files.length === 1 ? 'file' : 'files'} to ${out}. ${all[0] ?? ''}`,
    );
    const show =
      report.failures.length > 0
        ? vscode.window.showErrorMessage
        : remarks.length > 0
          ? vscode.window.showWarningMessage
          : vscode.window.showInformationMessage;
    if (await show(message, ...(all.length > 1 ? [`Show All ${all.length}`] : [])))
      await showReport('Export', all.join('\n'));
  };

  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(REPORT_SCHEME, {
      provideTextDocumentContent: ({ query }) => reports[Number(query)] ?? '',
    }),
    command('export', (uri?: unknown) => exportFrom(uri instanceof vscode.Uri ? noteUriOf(uri) : requireNote())),
    command('exportFolder', async (uri?: unknown) =>
      exportFrom(uri instanceof vscode.Uri ? uri : await folderAtHand()),
    ),
  );
}
