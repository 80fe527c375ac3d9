import * as vscode from 'vscode';
import { withoutLinks } from '../server/protocol';

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(error instanceof Error ? error.message : String(error)));
}

/** Registers `chronolens.<name>`, whose failures are shown as their message alone. */
export function command<A extends unknown[]>(name: string, run: (...values: A) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`chronolens.${name}`, async (...values: A) => {
    try {
      await run(...values);
    } catch (error) {
      showError(error);
    }
  });
}
