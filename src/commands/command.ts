import * as vscode from 'vscode';
import { type Complaint } from '../../server/protocol';
import { showComplaint } from '../cures';

export function showError(error: unknown): void {
  const { data, message = String(error) } = error as { data?: Complaint; message?: string };
  void showComplaint({ ...data, message });
}

/** Registers `chronolens.<name>`, whose failures are shown with their cure. */
export function command<A extends unknown[]>(name: string, run: (...values: A) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`chronolens.${name}`, async (...values: A) => {
    try {
      await run(...values);
    } catch (error) {
      showError(error);
    }
  });
}
