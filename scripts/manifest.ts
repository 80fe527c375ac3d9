// The files that restate the code for VS Code: the actions in package.json, and the schema of chronolens.json.
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { projectRules } from '../server/project/files/projectRules';
import { ACTIONS, LANGUAGE, REVIEW_SCHEME } from '../server/protocol';

interface Entry {
  readonly command: string;
}

interface Manifest {
  readonly contributes: {
    commands: Entry[];
    keybindings: Entry[];
    menus: Record<'commandPalette' | 'editor/context', Entry[]>;
  };
}

const IN_NOTE = `editorLangId == ${LANGUAGE} || activeWebviewPanelId == chronolens.arcs`;
const IN_REVIEW = `editorTextFocus && resourceScheme == ${REVIEW_SCHEME}`;
/** In the note's own editor too, unless someone is typing a text there. */
const IN_EDITOR = `${IN_REVIEW} || editorTextFocus && editorLangId == ${LANGUAGE} && resourceScheme != untitled && !activeEditorIsDirty`;
const JUMP = 'chronolens.jump';

function withActions(manifest: Manifest): Manifest {
  const actions = Object.entries(ACTIONS).map(([name, action]) => ({ command: `chronolens.${name}`, ...action }));
  const generated = new Set([JUMP, ...actions.map(({ command }) => command)]);
  const byHand = (entries: Entry[]): Entry[] => entries.filter(({ command }) => !generated.has(command));
  const { contributes } = manifest;

  const commands = actions.map(({ command, title }) => ({ command, title, category: 'Chronolens' }));
  const palette = actions.map(({ command }) => ({ command, when: IN_NOTE }));
  // The menu shows each entry's key, which must then work wherever the menu does.
  const inMenu = new Set(contributes.menus['editor/context'].map(({ command }) => command));
  const keys = [
    ...actions.flatMap((action) => ('key' in action ? [{ command: action.command, key: action.key }] : [])),
    // AZERTY has < and > on a key of their own.
    { command: 'chronolens.shrinkLeft', key: '[IntlBackslash]' },
    { command: 'chronolens.shrinkRight', key: 'shift+[IntlBackslash]' },
    { command: 'chronolens.undo', key: 'ctrl+z', mac: 'cmd+z' },
    { command: 'chronolens.redo', key: 'ctrl+shift+z', mac: 'cmd+shift+z' },
    ...[...'1234567890'].map((key, i) => ({ command: JUMP, key, args: i + 1 })),
  ].map((binding) => ({ ...binding, when: inMenu.has(binding.command) ? IN_EDITOR : IN_REVIEW }));

  contributes.commands = [...byHand(contributes.commands), ...commands];
  contributes.keybindings = [...byHand(contributes.keybindings), ...keys];
  contributes.menus.commandPalette = [...byHand(contributes.menus.commandPalette), ...palette];
  return manifest;
}

/** Each file's content, by its path. */
export function generatedFiles(): Record<string, string> {
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  return {
    'package.json': json(withActions(JSON.parse(readFileSync('package.json', 'utf8')) as Manifest)),
    'media/project.schema.json': json(z.toJSONSchema(projectRules, { io: 'input', target: 'draft-7' })),
  };
}
