// Refusals as notifications, each with a button for its cure.
import * as vscode from 'vscode';
import { CURES, withoutLinks, type Complaint } from '../server/protocol';

export async function applyCure({ cure, file }: Complaint, note?: vscode.Uri): Promise<void> {
  const { executeCommand } = vscode.commands;
  if (!cure) return;
  const button = CURES[cure];
  if ('action' in button) return executeCommand(`chronolens.${button.action}`, note);
  if (cure === 'choosePass') return executeCommand('workbench.action.openSettings', 'chronolens.pass');
  if (file) await vscode.window.showTextDocument(vscode.Uri.file(file));
  if (cure === 'chooseEncoding') await executeCommand('workbench.action.editor.changeEncoding');
}

export async function showComplaint(
  complaint: Complaint,
  type: 'Error' | 'Warning' = 'Error',
  note?: vscode.Uri,
): Promise<void> {
  const buttons = complaint.cure ? [CURES[complaint.cure].title] : [];
  if (await vscode.window[`show${type}Message`](withoutLinks(complaint.message), ...buttons))
    await applyCure(complaint, note);
}
