// Answers the server's questions with VS Code's own pickers.
import * as vscode from 'vscode';
import { withoutIcons, withoutLinks } from '../server/protocol';
import type { Server } from './server';

export function registerPrompts(server: Server): void {
  server.answer('chronolens/pick', async ({ title, choices }) => {
    const items = choices.map(({ label, description }, index) => ({ label: withoutIcons(label), description: description && withoutIcons(description), index }));
    return (await vscode.window.showQuickPick(items, { title }))?.index ?? null;
  });
  server.answer('chronolens/input', async ({ title, value }) =>
    (await vscode.window.showInputBox({ title: 'Chronolens', prompt: withoutLinks(title), value, ignoreFocusOut: true })) ?? null);
  server.on('chronolens/annotatorChosen', ({ name }) => vscode.workspace.getConfiguration('chronolens').update('annotator', name, vscode.ConfigurationTarget.Global));
}
