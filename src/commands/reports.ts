// The commands that end in a report, such as an export.
import * as vscode from 'vscode';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { plural } from '../../server/core/base/plural';
import { withoutIcons, withoutLinks } from '../../server/protocol';
import { folderAtHand, noteAtHand } from '../activeNote';
import { noteUriOf } from '../documents';
import type { Server } from '../server';
import { command } from './command';

const REPORT_SCHEME = 'chronolens-report';
const LAST_EXPORT = 'lastExport';

const reports: string[] = [];

/** The last one, or else one beside the notes. The example lies in VS Code's own storage, where nobody would look. */
function folderToOffer({ workspaceState, globalStorageUri }: vscode.ExtensionContext, source: vscode.Uri): string {
  const root = vscode.workspace.getWorkspaceFolder(source)?.uri.fsPath ?? dirname(source.fsPath);
  const offers = [workspaceState.get<string>(LAST_EXPORT), join(dirname(root), `${basename(root)}-export`)];
  return (
    offers.find((offer) => offer && !offer.startsWith(globalStorageUri.fsPath)) ?? join(homedir(), 'chronolens-export')
  );
}

export function showReport(title: string, text: string): Thenable<unknown> {
  return vscode.window.showTextDocument(
    vscode.Uri.from({ scheme: REPORT_SCHEME, path: `/${title}`, query: String(reports.push(text) - 1) }),
  );
}

/** The message has the first remark, and a button for the rest. */
export async function showOutcome(
  title: string,
  outcome: string,
  { failures, warnings, passedOver = [] }: { failures: string[]; warnings: string[]; passedOver?: string[] },
): Promise<void> {
  const all = [...failures, ...warnings, ...passedOver];
  const show =
    failures.length > 0
      ? vscode.window.showErrorMessage
      : warnings.length > 0
        ? vscode.window.showWarningMessage
        : vscode.window.showInformationMessage;
  if (await show(withoutLinks(`${outcome} ${all[0] ?? ''}`), ...(all.length > 1 ? [`Show All ${all.length}`] : [])))
    await showReport(title, all.join('\n'));
}

/** What can be exported from here: the folder that was clicked, or else the note at hand and its workspace folder. */
async function sourcesOf(clicked: unknown): Promise<[title: string, source: vscode.Uri][]> {
  if (clicked instanceof vscode.Uri) return [[basename(clicked.fsPath), noteUriOf(clicked)]];
  const note = noteAtHand();
  const folder = note ? vscode.workspace.getWorkspaceFolder(note)?.uri : await folderAtHand();
  const sources: [string, vscode.Uri][] = note ? [['This note', note]] : [];
  return folder ? [...sources, ['All notes', folder]] : sources;
}

export function registerReports(context: vscode.ExtensionContext, server: Server): void {
  const exportFrom = async (clicked: unknown): Promise<void> => {
    const [sources, formats] = [await sourcesOf(clicked), await server.request('chronolens/exportFormats', {})];
    const rows = sources.flatMap(([what, source]) =>
      formats.map(({ name, title, description }) => ({
        label: withoutIcons(`${what} as ${title}`),
        description,
        name,
        title,
        source,
      })),
    );
    const chosen = rows.length > 0 && (await vscode.window.showQuickPick(rows, { title: 'Export' }));
    if (!chosen) return;
    const { source, name: format, title } = chosen;
    const content = await vscode.window.showQuickPick(
      [
        { label: 'Confirmed work only', suggestions: false },
        { label: 'With suggestions', description: 'They are marked, and new notes are included', suggestions: true },
      ],
      { title: 'Export: With what the model suggests?' },
    );
    if (!content) return;
    const out = await vscode.window.showInputBox({
      title: `Export ${title}`,
      prompt: "The folder to write to. It will hold the notes' words.",
      value: folderToOffer(context, source),
      validateInput: (value) => (isAbsolute(value) ? undefined : 'Give a full path.'),
    });
    if (!out) return;
    const report = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Exporting' },
      () => server.request('chronolens/export', { path: source.fsPath, out, format, suggestions: content.suggestions }),
    );
    if (!report) return;
    await context.workspaceState.update(LAST_EXPORT, out);
    await showOutcome('Export', `Exported ${plural(report.files.length, 'file')} to ${out}.`, report);
  };

  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(REPORT_SCHEME, {
      provideTextDocumentContent: ({ query }) => reports[Number(query)] ?? '',
    }),
    command('export', exportFrom),
  );
}
