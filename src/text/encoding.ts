// VS Code forgets a file's encoding when it is closed. An annotated note is reopened in the one that it was annotated in.
import * as vscode from 'vscode';
import type { Server } from '../server';
import { encodingName, encodingOf } from '../settings';

/** From VS Code 1.100 on, whose documents have an `encoding`. It decodes an open document afresh. */
type OpenInEncoding = (uri: vscode.Uri, options: { encoding: string }) => Thenable<vscode.TextDocument>;

export function registerEncoding(_: vscode.ExtensionContext, server: Server): void {
  const open = vscode.workspace.openTextDocument as OpenInEncoding;
  /** Those whose encoding VS Code does not have, and that would be reopened for ever. */
  const failed = new WeakSet<vscode.TextDocument>();
  server.on('chronolens/summary', async ({ uri, encoding }) => {
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri);
    if (!encoding || !document || !('encoding' in document) || document.isDirty || failed.has(document)) return;
    if (encodingOf(document.uri) === encoding) return;
    await open(document.uri, { encoding: encodingName(encoding) });
    if (encodingOf(document.uri) !== encoding) failed.add(document);
  });
}
