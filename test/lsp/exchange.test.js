import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { GOLD, makeTask, put, scratch } from '../support/files';
import { startServer } from '../support/lspClient';

let server;
const ask = (name, params) => server.connection.sendRequest(`chronolens/${name}`, params);
beforeAll(async () => (server = await startServer({ settings: { annotator: 'ann', blind: true } })));
afterAll(() => server.child.kill());

test('a header with no usual names is found below its title', async () => {
  const path = put(join(scratch(), 'a.csv'), 'Ward 3, March\n\nNr;Befund;MRN\n1;Gut, so weit.;7\n');
  expect(await ask('tableColumns', { path, out: scratch() })).toEqual({
    header: ['Nr', 'Befund', 'MRN'],
    found: { patient: 'MRN' },
  });
});

test('rules that could not be read back are not written', async () => {
  const folder = scratch();
  expect(await ask('checkSetUp', { rules: { patientPattern: '\\d+' } })).toMatch(/regular expression with a group/);
  expect(await ask('checkSetUp', { annotator: '../ann' })).toMatch(/no dots/);
  await expect(ask('writeProjectRules', { folder, rules: { testShare: 20 } })).rejects.toThrow(/testShare/);
  expect(readdirSync(folder)).toEqual([]);
});

test("blind mode exports nobody else's answers, and no suggestions", async () => {
  const [path, out] = [scratch(), scratch()];
  const files = { [GOLD]: 'A {scan|B}.', 'Temporal-Relation.bo.completed': 'A {scan|O}.' };
  makeTask(path, 'note', 'A scan.', files);
  await expect(ask('export', { path, out })).rejects.toThrow(/Nothing has been confirmed/);
  await expect(ask('export', { path, out, suggestions: true })).rejects.toThrow(/Blind mode/);
  makeTask(path, 'note', 'A scan.', { 'Temporal-Relation.ann.completed': 'A {scan|A}.' });
  await ask('export', { path, out, format: 'brat' });
  expect(readFileSync(join(out, 'note.ann'), 'utf8')).toContain('DocTimeRel T1 AFTER');
});
