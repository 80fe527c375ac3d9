import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, expect, test } from 'vitest';
import { GOLD, makeTask, put, scratch, snapshot } from '../support/files';
import { CORRECTED, DRUG_NOTE, DRUGS } from '../support/learning';
import { startServer } from '../support/lspClient';

let server;
afterEach(() => server?.child.kill());

const configure = (liveLearning) =>
  server.connection.sendNotification('workspace/didChangeConfiguration', {
    settings: { chronolens: { annotator: 'ann', liveLearning } },
  });

test('the server learns by itself, says how much, and obeys the switch and a fresh start', async () => {
  const root = scratch();
  server = await startServer({ root, settings: { annotator: 'ann' }, options: { views: true } });
  let learning;
  server.connection.onNotification('chronolens/summary', (summary) => ({ learning } = summary));
  const note = await server.open(put(join(root, 'drugs.txt'), DRUG_NOTE));
  const poll = (read) => expect.poll(read, { timeout: 30_000 });
  const lastDrug = async () => new RegExp(`${DRUGS.at(-1)}«(.*?)»`).exec(await note.hinted())?.[1];
  await poll(() => learning).toMatchObject({ sentences: 0 });
  expect(await lastDrug()).toBe('overlap?');

  for (const drug of DRUGS.slice(0, CORRECTED)) {
    const start = DRUG_NOTE.indexOf(drug);
    const key = `EVENT@${start},${start + drug.length}`;
    await note.edit({ op: 'setProperty', key, name: 'DocTimeRel', value: 'BEFORE/OVERLAP' });
    await server.connection.sendRequest('chronolens/act', { ...note.textDocument, action: { name: 'acceptSentence' } });
  }
  await poll(() => learning).toMatchObject({ sentences: CORRECTED, notes: 1 });
  await poll(lastDrug).toBe('before/overlap?');

  await configure(false);
  await poll(lastDrug).toBe('overlap?');
  expect(learning).toBeUndefined();
  await configure(true);
  await poll(lastDrug).toBe('before/overlap?');

  await server.connection.sendRequest('chronolens/startAfresh', {});
  await poll(lastDrug).toBe('overlap?');
  expect(learning).toMatchObject({ sentences: 0 });

  put(join(root, '.chronolens', 'live', 'ann.json'), '{ "formatVersion": 2 }');
  await server.connection.sendRequest('chronolens/act', { ...note.textDocument, action: { name: 'acceptSentence' } });
  await poll(() => learning).toEqual({ problem: expect.stringContaining('a later version needs a later Chronolens') });
  expect(await lastDrug()).toBe('overlap?');
  expect(server.messages).toEqual([]);
});

test('looking at a note writes nothing, and work from while learning was off is caught up with', async () => {
  const root = scratch();
  const markup = 'She had a {biopsy|B}.';
  makeTask(root, 'first', markup, { [GOLD]: markup });
  const path = put(join(root, 'drugs.txt'), DRUG_NOTE);
  const before = snapshot(root);
  server = await startServer({ root, settings: { annotator: 'ann' }, options: { views: true } });
  let learning;
  server.connection.onNotification('chronolens/summary', (summary) => ({ learning } = summary));
  const poll = () => expect.poll(() => learning, { timeout: 30_000 });
  await server.open(path);
  await poll().toMatchObject({ notes: 1 });
  // A cache would be saved after two seconds.
  await setTimeout(2500);
  expect(snapshot(root)).toEqual(before);

  await configure(false);
  await poll().toBeUndefined();
  makeTask(root, 'second', markup, { [GOLD]: markup });
  await configure(true);
  await poll().toMatchObject({ notes: 2 });
});
