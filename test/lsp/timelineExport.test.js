import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { cli, GOLD, makeTask, put, scratch } from '../support/files';
import { historyClient } from '../support/historyClient';

const OWN = 'A {scan|B in:d} on {3/4/2019|DATE #d}.';
const OTHER = 'A {biopsy|B in:d} on {4/5/2019|DATE #d}.';

/** The patient has a note of ann's and one with gold. `save` exports the patient's page. */
async function start({ blind = false, rules = {}, progress = 'completed' } = {}) {
  const root = scratch();
  const own = makeTask(root, 'own', OWN, { [`Temporal-Relation.ann.${progress}`]: OWN });
  const other = makeTask(root, 'other', OTHER, { [GOLD]: OTHER });
  put(join(root, 'notes.csv'), 'note,patient,date\nown,007,2019-05-01\nother,007,2019-06-01\n');
  put(join(root, 'chronolens.json'), JSON.stringify(rules));
  const client = await historyClient(root, { blind });
  await client.open(own);
  const out = join(root, 'timeline.csv');
  const save = (more) => client.ask('exportHistory', { out, ...more });
  return { root, own, other, out, save, client };
}

test("the panel's table is the command's, and has no more readers than its notes", async () => {
  const { root, own, other, out, save, client } = await start();
  chmodSync(own, 0o644);
  chmodSync(other, 0o600);
  const { stdout } = cli('timeline', root);
  expect(await save()).toEqual({ rows: 2, warnings: [] });
  expect([readFileSync(out, 'utf8'), statSync(out).mode & 0o777]).toEqual([stdout, 0o600]);
  const uri = pathToFileURL(own).href;
  await client.ask('openArcs', { uri });
  expect(await client.ask('exportTimeline', { uri, out })).toEqual({ rows: 1, warnings: [] });
  expect(readFileSync(out, 'utf8')).toBe(stdout.replace(/^007,biopsy.*\n/m, ''));

  const table = readFileSync(join(root, 'notes.csv'), 'utf8');
  await expect(save({ out: own })).rejects.toThrow('ends in .csv');
  for (const name of ['notes.csv', 'terms.csv'])
    await expect(save({ out: join(root, name) })).rejects.toThrow('Choose another name');
  expect(readFileSync(join(root, 'notes.csv'), 'utf8')).toBe(table);
  const { warnings } = await save({ out: put(join(root, 'mine.csv'), 'term\nfolfox\n') });
  expect([warnings.length, existsSync(join(root, 'mine.csv.bak'))]).toEqual([1, true]);
});

test.each([
  ['in blind mode', { blind: true }],
  [
    'from a note that the project has annotated blind',
    { rules: { doubleShare: 1, blindShare: 1 }, progress: 'inprogress' },
  ],
])('%s, gold is left out and named', async (_, options) => {
  const { out, save } = await start(options);
  expect(await save()).toEqual({ rows: 1, warnings: [expect.stringMatching(/^Skipped other\. .*hidden/)] });
  expect(readFileSync(out, 'utf8')).not.toContain('biopsy');
});
