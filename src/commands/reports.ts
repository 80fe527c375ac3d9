// The commands that end in a report, such as an export.
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import * as vscode from 'vscode';
import { plural } from '../../server/core/base/plural';
import { withoutLinks, type ExportFormat } from '../../server/protocol';
import { folderAtHand, requireNote } from '../activeNote';
import { command } from './command';
import { noteUriOf } from '../documents';
import type { Server } from '../server';

const REPORT_SCHEME = 'chronolens-report';
const LAST_EXPORT = 'lastExport';

const FORMATS: Record<ExportFormat, vscode.QuickPickItem & { prompt: string }> = {
  csv: {
    label: 'Tables',
    description: 'events.csv, times.csv and links.csv',
    prompt: "The folder to write the tables to. They include the notes' words.",
  },
  brat: {
    label: 'Brat',
    description: 'A .txt and an .ann file for each note',
    prompt: "The folder to write the files to. They include the notes' text.",
  },
  anafora: {
    label: 'Anafora',
    description: 'A task for each note',
    prompt: "The folder to write the tasks to. They include the notes' text.",
  },
};

interface Kind {
  readonly format: ExportFormat;
  readonly suggestions?: boolean;
}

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

async function chooseExport(): Promise<Kind | undefined> {
  const format = await vscode.window.showQuickPick(
    (['csv', 'brat', 'anafora'] as const).map((value) => ({ ...FORMATS[value], value })),
    { title: 'Export: In which format?' },
  );
  const content =
    format &&
    (await vscode.window.showQuickPick(
      [
        { label: 'Confirmed work only', value: false },
        { label: 'With suggestions', description: 'They are marked, and new notes are included', value: true },
      ],
      { title: 'Export: With what the model suggests?' },
    ));
  return content && { format: format.value, suggestions: content.value };
}

export function registerReports(context: vscode.ExtensionContext, server: Server): void {
  const exportFrom = async (source: vscode.Uri | undefined, kind: Kind = { format: 'anafora' }): Promise<void> => {
    if (!source) return;
    const { label, prompt } = FORMATS[kind.format];
    const out = await vscode.window.showInputBox({
      title: `Export ${label}`,
      prompt,
      value: folderToOffer(context, source),
      validateInput: (value) => (isAbsolute(value) ? undefined : 'Give a full path.'),
    });
    if (!out) return;
    const report = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Exporting' },
      () => server.request('chronolens/export', { path: source.fsPath, out, ...kind }),
    );
    if (!report) return;
    await context.workspaceState.update(LAST_EXPORT, out);
    await showOutcome('Export', `Exported ${plural(report.files.length, 'file')} to ${out}.`, report);
  };

  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(REPORT_SCHEME, {
      provideTextDocumentContent: ({ query }) => reports[Number(query)] ?? '',
    }),
    command('export', (uri?: unknown) => exportFrom(uri instanceof vscode.Uri ? noteUriOf(uri) : requireNote())),
    command('exportFolder', async (uri?: unknown) =>
      exportFrom(uri instanceof vscode.Uri ? uri : await folderAtHand()),
    ),
    command('exportAs', async (uri?: unknown) => {
      const source = uri instanceof vscode.Uri ? uri : await folderAtHand();
      const kind = source && (await chooseExport());
      if (kind) await exportFrom(source, kind);
    }),
  );
}
