import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { makeTask, scratch } from '../support/files';
import { startServer } from '../support/lspClient';
import { choice, entity, makeProject, schemaXml } from '../support/projects';

test('a folder that is added to the workspace is followed, with its own scheme and models', async () => {
  const NOTE = 'She had a {scan|B}.';
  const root = scratch();
  makeTask(root, 'first', NOTE);
  const added = makeProject('<schema name="Own"><file>own.xml</file></schema>', {
    'own.xml': schemaXml(entity('EVENT', choice('DocTimeRel', 'BEFORE,AFTER'))),
  });
  makeTask(added, 'done', NOTE, { 'Own.ann.completed': NOTE });
  const path = makeTask(added, 'open', NOTE);
  cpSync('test/released/f6f40e0/models', join(added, '.chronolens', 'models'), { recursive: true });

  const { connection, child, open } = await startServer({
    root,
    options: { views: true },
    settings: { device: 'cpu' },
  });
  onTestFinished(() => child.kill());
  const models = [];
  connection.onNotification('chronolens/model', ({ name }) => name && models.push(name));
  const states = async () =>
    (await connection.sendRequest('chronolens/progress', {})).entries.map(({ name, state }) => `${name} ${state}`);
  const change = (event) => connection.sendNotification('workspace/didChangeWorkspaceFolders', { event });
  const folder = { uri: pathToFileURL(added).href, name: 'added' };

  await change({ added: [folder], removed: [] });
  expect(await states()).toEqual(['first new', 'done completed', 'open new']);
  await open(path);
  await expect.poll(() => models, { timeout: 20_000 }).toContain('v1');
  await change({ added: [], removed: [folder] });
  expect(await states()).toEqual(['first new']);
});

test('a change of the active model says so by its name, and says when the setting wins', async () => {
  const root = scratch();
  cpSync('test/released/f6f40e0/models', join(root, '.chronolens', 'models'), { recursive: true });
  const { connection, child, messages } = await startServer({ root });
  onTestFinished(() => child.kill());
  expect(await connection.sendRequest('chronolens/rollBack', {})).toBe('base');
  await connection.sendNotification('workspace/didChangeConfiguration', { settings: { chronolens: { model: 'own' } } });
  await connection.sendRequest('chronolens/useModel', { name: 'v1' });
  expect(messages).toEqual([
    'starter is now the active model.',
    expect.stringMatching(/^v1 is now the active model, but the setting chronolens.model wins/),
  ]);
});
