import * as vscode from 'vscode';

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

export function currentSettings(): object {
  const encoding = vscode.workspace.getConfiguration('files').get<string>('encoding') ?? 'utf8';
  return { ...vscode.workspace.getConfiguration().get<object>('chronolens'), encoding: encodingLabel(encoding) };
}
