// A program that was written against a release keeps working.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseSettings } from '../../server/project/settings';
import { cli } from '../support/files';
import { resultFields } from './results';

const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { contributes } = read('package.json');
const releases = readdirSync('test/released').filter((name) => !name.includes('.'));
const missing = (released, present) => released.filter((each) => !present.includes(each));

describe.each(releases)('of release %s', (release) => {
  const { commandLine, editorCommands, keys, settings, messages, fields } = read(
    `test/released/${release}/interfaces.json`,
  );

  test.each(Object.entries(commandLine))('%s keeps its flags', (command, flags) => {
    expect(missing(flags, cli(command, '--help').stdout.match(/(?<=^ +)--[\w-]+/gm))).toEqual([]);
  });

  test('the editor keeps its commands and keys', () => {
    const commands = contributes.commands.map(({ command }) => command);
    const bindings = contributes.keybindings.map(({ key, command }) => `${key} ${command}`);
    expect([missing(editorCommands, commands), missing(keys, bindings)]).toEqual([[], []]);
  });

  test.each(Object.entries(settings))('%s stays, with its values', (name, values) => {
    const setting = contributes.configuration.properties[name];
    const field = name.replace('chronolens.', '');
    expect(missing(values, setting.enum ?? values)).toEqual([]);
    expect(values.map((value) => parseSettings({ [field]: value })[field])).toEqual(values);
  });

  test('the server keeps its messages', () => {
    expect(missing(messages, readFileSync('dist/cli.js', 'utf8').match(/chronolens\/\w+/g))).toEqual([]);
  });

  test('results keep their fields', async () => {
    expect(missing(fields, await resultFields())).toEqual([]);
  });
});
