import * as vscode from 'vscode';
import { LANGUAGE } from '../server/protocol';

/** VS Code's names for encodings that differ from the standard labels by more than a hyphen. */
const ENCODINGS: Record<string, string> = {
  utf8bom: 'utf-8',
  shiftjis: 'shift_jis',
  macroman: 'macintosh',
  cp950: 'big5',
  big5hkscs: 'big5',
};

function encodingLabel(name: string): string {
  return ENCODINGS[name] ?? name.replace(/^iso8859/, 'iso-8859-').replace(/^(utf|windows|euc|koi8)/, '$1-');
}

export function setting<T>(name: string): T | undefined {
  return vscode.workspace.getConfiguration('chronolens').get<T>(name);
}

/** Where it is set already, and else for the workspace if it is about the project. */
export async function changeSetting(
  name: 'annotator' | 'pass' | 'blind' | 'liveLearning',
  value: unknown,
): Promise<void> {
  const settings = vscode.workspace.getConfiguration('chronolens');
  const isOfProject = name !== 'annotator' && vscode.workspace.workspaceFolders !== undefined;
  const inWorkspace = isOfProject || settings.inspect(name)?.workspaceValue !== undefined;
  await settings.update(name, value, vscode.ConfigurationTarget[inWorkspace ? 'Workspace' : 'Global']);
}

/** VS Code says which encoding an open document has from version 1.100 on. Before that, the setting has to do. */
export function encodingOf(uri?: vscode.Uri): string {
  const document: (vscode.TextDocument & { encoding?: string }) | undefined = vscode.workspace.textDocuments.find(
    (each) => each.uri.toString() === uri?.toString(),
  );
  const configured = vscode.workspace
    .getConfiguration('files', uri && { uri, languageId: LANGUAGE })
    .get<string>('encoding');
  return encodingLabel(document?.encoding ?? configured ?? 'utf8');
}

export function currentSettings(): object {
  return { ...vscode.workspace.getConfiguration().get<object>('chronolens'), encoding: encodingOf() };
}
