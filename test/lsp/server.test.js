// A plain LSP client: no settings, no custom messages.
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { GOLD, makeTask, put, readAnnotations, sayLinks, scratch, snapshot } from '../support/files';
import { startServer, WHOLE } from '../support/lspClient';

const server = await startServer();
const { child, open, run, messages } = server;
afterAll(() => child.kill());

const OWN = 'Temporal-Relation.ann.completed';
const SENTENCE = 'On March 3, 2014, she had a colonoscopy.';

test('until a name is set, a note with gold shows it', async () => {
  const markup = '{May|DATE #d} {scan|B in:d}';
  expect(await (await open(makeTask(scratch(), 'note', markup, { [GOLD]: markup }))).titles()).toEqual([
    'May contains scan (confirmed)',
  ]);
});

test('a raw note gets lenses, hints and a hover from the starter, and a lens accepts its link', async () => {
  const path = put(join(scratch(), 'visit 1 é.txt'), SENTENCE);
  const note = await open(path);
  expect(await note.titles()).toEqual(['March 3, 2014 contains colonoscopy', '✓', '✗']);
  expect(await note.hinted()).toContain('colonoscopy«before?»');
  expect((await note.ask('hover', { position: { line: 0, character: 30 } })).contents.value).toMatch(
    /DocTimeRel \*\*BEFORE\*\*, \*suggested\* \(BEFORE \d+/,
  );

  const [, accept, reject] = await note.lenses();
  for (const command of [accept, accept, reject]) await run(command);
  expect(
    sayLinks(readAnnotations(join(dirname(path), 'visit 1 é.Temporal-Relation.ann.inprogress.xml')), SENTENCE),
  ).toEqual(['March 3, 2014 CONTAINS colonoscopy']);
  expect(note.problems().map(({ code }) => code)).toEqual(['missing-doctimerel']);

  const [fix] = await note.ask('codeAction', { range: WHOLE, context: { diagnostics: note.problems() } });
  await run(fix.command);
  expect(await note.hinted()).toContain('colonoscopy«before»«in March 3, 2014»');
  expect(note.problems()).toEqual([]);
  expect(server.log).not.toMatch(/colonoscopy/);
});

test("a note's markup stays text", async () => {
  const markup = '{$(bug)|DATE #d} {[a](command:b)<i>|B in:d}';
  const note = await open(makeTask(scratch(), 'note', markup, { [OWN]: markup }));
  expect((await note.titles())[0]).toMatch(/^\$\u200B\(bug\)/);
  expect((await note.ask('hover', { position: { line: 0, character: 9 } })).contents.value).toContain(
    String.raw`\[a\]\(command\:b\)\<i\>`,
  );
});

test('a row of lenses stays within 100 characters, and counts the rest', async () => {
  const note = await open(
    'untitled:1',
    Array.from({ length: 9 }, (_, i) => `On March ${i + 1}, 2014, she had a biopsy.`).join(' '),
  );
  const titles = (await note.lenses()).map(({ title }) => title);
  expect(titles.join(' | ').length).toBeLessThanOrEqual(100);
  expect(titles.at(-1)).toMatch(/^\+\d+ more$/);
});

test('an edited buffer shows no marks, and takes no decisions, until it matches the file again', async () => {
  const path = put(join(scratch(), 'note.txt'), SENTENCE);
  const note = await open(path);
  const [, accept] = await note.lenses();
  await server.connection.sendNotification('textDocument/didChange', {
    textDocument: { ...note.textDocument, version: 2 },
    contentChanges: [{ text: `\n${SENTENCE}` }],
  });
  await run(accept);
  expect([await note.titles(), messages.at(-1), Object.keys(snapshot(dirname(path)))]).toEqual([
    [],
    expect.stringMatching(/does not show the text that is on disk/),
    ['note.txt'],
  ]);
  put(path, `\n${SENTENCE}`);
  await expect.poll(note.titles, { timeout: 10_000 }).toHaveLength(3);
});

test.skipIf(process.platform !== 'linux')('a crashed model process is started again', async () => {
  const [model] = execFileSync('ps', ['-o', 'pid=', '--ppid', String(child.pid)], { encoding: 'utf8' })
    .trim()
    .split(/\s+/);
  process.kill(Number(model), 'SIGKILL');
  expect(await (await open('untitled:2', SENTENCE)).titles()).toHaveLength(3);
});
