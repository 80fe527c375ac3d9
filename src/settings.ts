import * as vscode from 'vscode';
import { LANGUAGE } from '../server/protocol';

/** VS Code's names for encodings that differ from the standard labels by more than a hyphen. */
const ENCODINGS: Record<string, string> = {
  utf8bom: 'utf-8',
  shiftjis: 'shift_jis',
  macroman: 'macintosh',
  cp866: 'ibm866',
  cp950: 'big5',
  big5hkscs: 'big5',
};

function encodingLabel(name: string): string {
  return ENCODINGS[name] ?? name.replace(/^iso8859/, 'iso-8859-').replace(/^(utf|windows|euc|koi8)/, '$1-');
}

/** VS Code's name for a standard label. */
export function encodingName(label: string): string {
  const own = Object.keys(ENCODINGS).find((name) => ENCODINGS[name] === label && name !== 'utf8bom');
  return own ?? label.replaceAll('-', '');
}

/** What a person chooses for themselves. A workspace's settings file is shared with colleagues, so these never go there. */
const CHOICES = ['annotator', 'pass', 'blind', 'liveLearning'] as const;
type Choice = (typeof CHOICES)[number];

/** It holds until the person changes their own user setting. */
interface Chosen {
  readonly value: unknown;
  readonly userSetting: unknown;
}

let state: vscode.Memento;
const changed = new vscode.EventEmitter<void>();

/** For the settings of Chronolens, and for the encoding. */
export const onSettingsChange: vscode.Event<void> = changed.event;

const configuration = (): vscode.WorkspaceConfiguration => vscode.workspace.getConfiguration('chronolens');

/** The person's own choice in this workspace, or else what the settings say. */
export function setting<T>(name: string): T | undefined {
  const chosen = state.get<Chosen>(`choice.${name}`);
  const holds = chosen && chosen.userSetting === configuration().inspect(name)?.globalValue;
  return holds ? (chosen.value as T) : configuration().get<T>(name);
}

/** A name is the person's in every workspace, so it is a user setting too. */
export async function changeSetting(name: Choice, value: unknown): Promise<void> {
  const userSetting = name === 'annotator' ? value : configuration().inspect(name)?.globalValue;
  if (name === 'annotator') await configuration().update(name, value, vscode.ConfigurationTarget.Global);
  await state.update(`choice.${name}`, { value, userSetting } satisfies Chosen);
  changed.fire();
}

export function registerSettings({ workspaceState, subscriptions }: vscode.ExtensionContext): void {
  state = workspaceState;
  subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      for (const name of CHOICES)
        if (state.get<Chosen>(`choice.${name}`)?.userSetting !== configuration().inspect(name)?.globalValue)
          void state.update(`choice.${name}`, undefined);
      if (['chronolens', 'files.encoding'].some((section) => change.affectsConfiguration(section))) changed.fire();
    }),
  );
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
  const choices = Object.fromEntries(CHOICES.map((name) => [name, setting(name)]));
  return { ...vscode.workspace.getConfiguration().get<object>('chronolens'), ...choices, encoding: encodingOf() };
}
