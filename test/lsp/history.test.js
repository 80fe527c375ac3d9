import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, makeTask, put, snapshot } from '../support/files';
import { parseCsv, patientProject, sayRow } from '../support/histories';
import { historyClient } from '../support/historyClient';

const PATIENTS = {
  a: [
    '2019-04-01 She underwent a colectomy on February 1, 2019. We will start tamoxifen.',
    '2019-06-03 She underwent a colectomy on February 1, 2019. She is taking tamoxifen.',
  ],
  b: ['2019-04-01 He is well.'],
};
const ROWS = ['? colectomy 2019-02-01', '? tamoxifen began between 2019-04-01 and 2019-06-03, ongoing'];

async function start(settings, rules = {}) {
  const root = patientProject(PATIENTS, { isRaw: true });
  put(join(root, 'chronolens.json'), JSON.stringify(rules));
  const before = snapshot(root);
  const client = await historyClient(root, settings);
  await client.open();
  const decide = (verdict, items = []) => client.ask('decideRow', { verdict, items });
  return { root, before, client, decide };
}

const coursesIn = (root) =>
  parseCsv(cli('timeline', root, '--annotator', 'ann', '--format', 'courses').stdout).map(sayRow);

test('a course is accepted in its notes, with nothing else there, and that is undone in all of them', async () => {
  const { root, before, client, decide } = await start();
  expect([client.said(), snapshot(root)]).toEqual([ROWS, before]);
  expect(await decide('accept', client.page.rows[1].evidence)).toEqual({ notes: 2 });
  expect(client.said()).toEqual([ROWS[0], ROWS[1].replace('?', '✓')]);
  expect(coursesIn(root)).toEqual(['tamoxifen 2019-04-01..2019-06-03 to 2019-06-03.. ongoing']);
  expect(await client.ask('patientProgress', { path: join(root, 'a_0', 'a_0') })).toEqual({ confirmed: 1, open: 1 });
  expect(await decide('undo')).toEqual({ notes: 2 });
  expect([client.said(), coursesIn(root)]).toEqual([ROWS, []]);
});

test('a date or a course that is rejected once is gone from its copies too', async () => {
  const { client, decide } = await start();
  expect(await decide('reject', client.page.rows[0].evidence[0].dateLinks)).toEqual({ notes: 1 });
  await decide('accept', client.page.rows.find(({ title }) => title === 'colectomy').evidence);
  expect(client.said()).toContain('✓ colectomy began by 2019-04-01, ended by 2019-04-01');
  await decide('reject', client.page.rows.find(({ title }) => title === 'colectomy').toReject);
  expect(client.said()).toEqual([ROWS[1]]);
});

test('a decision that a completed note would have to share changes no note', async () => {
  const { root, client, decide } = await start();
  const markup = 'She underwent a colectomy on February 1, 2019. She is taking {tamoxifen|O}.';
  makeTask(root, 'a_1', markup, { 'Temporal-Relation.ann.completed': markup });
  await expect.poll(client.said, { timeout: 20_000 }).toContain('✓ tamoxifen began by 2019-06-03, ongoing');
  const before = snapshot(root);
  await expect(decide('reject', client.page.rows[1].toReject)).rejects.toThrow(
    'because of a_1. This note is completed.',
  );
  expect(snapshot(root)).toEqual(before);
});

test.each([
  ['in blind mode', { blind: true }, {}],
  ['for a patient who is annotated blind', {}, { doubleShare: 1, blindShare: 1 }],
])('%s, only the sentences that name a term are shown', async (_, settings, rules) => {
  const { client } = await start(settings, rules);
  expect(client.page.rows.map(({ kind, evidence }) => [kind, evidence[0].keys])).toEqual(
    Array(3).fill(['sentence', []]),
  );
  expect(client.page.notices).toEqual([expect.stringContaining('blind')]);
});

test('the page follows the terms, says what is wrong with them, and leads to the next patient', async () => {
  const { root, client } = await start();
  put(join(root, 'terms.csv'), 'term,concept\ntamoxifen,a\ntamoxifen,b\n');
  await expect.poll(() => client.page.problem?.message, { timeout: 20_000 }).toContain('row 3 puts the term of row 2');
  put(join(root, 'terms.csv'), 'tamoxifen\n');
  await expect.poll(client.said, { timeout: 20_000 }).toEqual([ROWS[1]]);
  expect(await client.open(await client.ask('nextPatient'))).toMatchObject({ patient: 'b', rows: [] });
  expect(await client.ask('nextPatient')).toBeNull();
});

test("gold's courses stay as they are while their evidence is open, and cannot be rejected", async () => {
  const client = await historyClient(patientProject({ a: ['2019-04-01 She is taking {tamoxifen|B}.'] }));
  const [{ evidence, toReject }] = (await client.open()).rows;
  const said = client.said();
  const drawing = await client.ask('openExcerpt', { uri: evidence[0].uri, view: '1', top: 0 });
  expect([drawing.lock?.message, drawing.items.map(({ confirmed }) => confirmed)]).toEqual([
    expect.stringMatching(/gold/i),
    [true],
  ]);
  await expect(client.ask('decideRow', { verdict: 'reject', items: toReject })).rejects.toThrow('Nothing was changed');
  await client.open();
  expect([client.said(), said]).toEqual([said, ['✓ tamoxifen began by 2019-04-01, ended by 2019-04-01']]);
});

test('whoever has read the page has seen the suggestions, and going blind takes them away', async () => {
  const { root, client } = await start();
  const configure = (settings) =>
    client.connection.sendNotification('workspace/didChangeConfiguration', { settings: { chronolens: settings } });
  await configure({ annotator: 'ann', device: 'cpu', blind: true });
  await expect
    .poll(() => client.page.rows.map(({ kind }) => kind), { timeout: 20_000 })
    .toEqual(Array(3).fill('sentence'));
  const uri = client.page.rows[0].evidence[0].uri;
  await client.ask('openArcs', { uri });
  await client.ask('arcAct', { uri, action: { name: 'acceptSentence' } });
  expect(readFileSync(join(root, 'a_0', 'a_0.ann.decisions.jsonl'), 'utf8')).toContain('"blind":false');
});

test('a decision that was undone in its own note does not block the one before it', async () => {
  const { client, decide } = await start();
  await decide('accept', client.page.rows[1].evidence.slice(1));
  const { evidence } = client.page.rows[0];
  await decide('accept', evidence);
  await client.ask('arcAct', { uri: evidence[0].uri, action: { name: 'undo' } });
  expect([await decide('undo'), await decide('undo')]).toEqual([{ notes: 0 }, { notes: 1 }]);
});
