// The fields of every JSON result and message that a build gives for one small workspace.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { CLI, makeTask, put, scratch } from '../support/files';
import { startServer } from '../support/lspClient';
import { toyMarkup } from '../support/tinyBert';

/** Paths such as `notes[].scores.eventSpan.f1: number`. */
function fieldsOf(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([name, field]) => fieldsOf(field, `${path}.${name}`));
}

function commandResults(folder, program) {
  const json = (...values) => JSON.parse(spawnSync(process.execPath, [program, ...values, '--json']).stdout);
  const config = put(join(scratch(), 'settings.json'), '{ "epochs": 1 }');
  const base = join(folder, '.chronolens', 'models', 'v1');
  spawnSync(process.execPath, [program, 'models', folder, '--base', base]);
  return [
    ['check', json('check', folder)],
    ['agreement', json('agreement', folder, 'ann', 'bo')],
    ['evaluate', json('evaluate', '--reference', folder, '--predicted', folder)],
    ['evaluate --merged', json('evaluate', '--reference', folder, '--predicted', folder, '--merged')],
    ['retrain', json('retrain', folder, '--annotator', 'ann', '--device', 'cpu', '--config', config)],
  ];
}

async function messageResults(folder, path, program) {
  const results = [];
  const settings = { annotator: 'cy', device: 'cpu' };
  const server = await startServer({ root: folder, settings, options: { views: true }, program });
  const { connection } = server;
  for (const name of ['marks', 'focus', 'summary', 'model', 'openReview'])
    connection.onNotification(`chronolens/${name}`, (params) => results.push([`chronolens/${name}`, params]));
  connection.onRequest('chronolens/pick', (params) => results.push(['chronolens/pick', params]) && 0);
  const ask = async (name, params) =>
    results.push([`chronolens/${name}`, await connection.sendRequest(`chronolens/${name}`, params)]);

  const note = await server.open(path);
  const { uri } = note.textDocument;
  await vi.waitUntil(() => results.some(([, { waiting }]) => waiting === false), 20_000);
  const lenses = await note.lenses();
  results.push(['lens', lenses]);
  await server.run(lenses[0]);
  for (const name of ['setProperty', 'acceptContainer']) await ask('act', { uri, action: { name } });
  for (const name of ['timeline', 'reviewText']) await ask(name, { uri });
  for (const name of ['corpus', 'nextNote', 'agreement']) await ask(name, {});
  await ask('reviewedShare', { path });
  await ask('export', { path, out: scratch() });
  server.child.kill();
  return results;
}

export async function resultFields(program = CLI) {
  const folder = scratch();
  cpSync('test/released/f6f40e0/models', join(folder, '.chronolens', 'models'), { recursive: true });
  for (const [i, markup] of toyMarkup(30, 5).entries()) {
    const files = { 'Temporal-Relation.ann.completed': markup, 'Temporal-Relation.bo.completed': markup };
    makeTask(folder, `note${i}`, markup, files);
  }
  const CYCLE = 'A {scan|B #a in:b} and a {biopsy|B #b in:a}.';
  makeTask(folder, 'cycle', CYCLE, { 'Temporal-Relation.ann.inprogress': CYCLE });
  const path = makeTask(folder, 'raw', toyMarkup(1)[0]);
  const results = [...(await messageResults(folder, path, program)), ...commandResults(folder, program)];
  return [...new Set(results.flatMap(([name, value]) => fieldsOf(value, name)))].sort();
}
