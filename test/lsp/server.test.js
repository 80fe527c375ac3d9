// A plain LSP client: no settings, no custom messages.
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createMessageConnection } from 'vscode-languageserver/node';
import { CLI, GOLD, makeTask, put, readAnnotations, sayLinks, scratch, snapshot } from '../support/files';

const WHOLE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };
const child = spawn(process.execPath, [CLI, 'lsp', '--stdio'], {
  env: { ...process.env, USER: 'ann', VK_ICD_FILENAMES: undefined },
});
const server = createMessageConnection(child.stdout, child.stdin);
const messages = [];
const problems = new Map();
let log = '';

beforeAll(async () => {
  child.stderr.on('data', (chunk) => (log += chunk));
  server.onNotification('window/logMessage', ({ message }) => (log += message));
  server.onNotification('window/showMessage', ({ message }) => messages.push(message));
  server.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => problems.set(uri, diagnostics));
  server.listen();
  await server.sendRequest('initialize', { processId: process.pid, rootUri: null, capabilities: {} });
  await server.sendNotification('initialized', {});
});
afterAll(() => child.kill());

/** As an editor would: without the byte order mark, and with its own line ends. */
async function open(
  path,
  text = readFileSync(path, 'utf8')
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n'),
) {
  const textDocument = { uri: path.startsWith('untitled:') ? path : pathToFileURL(path).href };
  await server.sendNotification('textDocument/didOpen', {
    textDocument: { ...textDocument, languageId: 'plaintext', version: 1, text },
  });
  const ask = (method, more) => server.sendRequest(`textDocument/${method}`, { textDocument, ...more });
  const lenses = () => ask('codeLens').then((all) => all.map(({ command }) => command));
  return {
    ask,
    lenses,
    textDocument,
    titles: () => lenses().then((all) => all.map(({ title }) => title.replace(/ \d+%$/, ''))),
    /** The text with its hints written in. */
    hinted: async () => {
      const lines = text.split('\n');
      for (const {
        position: { line, character },
        label,
      } of (await ask('inlayHint', { range: WHOLE })).reverse()) {
        lines[line] = `${lines[line].slice(0, character)}«${label[0].value}»${lines[line].slice(character)}`;
      }
      return lines.join('\n');
    },
    problems: () => problems.get(textDocument.uri) ?? [],
  };
}

const run = (command) => server.sendRequest('workspace/executeCommand', command);
const OWN = 'Temporal-Relation.ann.completed';
const SENTENCE = 'On March 3, 2014, she had a colonoscopy.';

test('until a name is set, a note with gold shows it', async () => {
  const markup = '{May|DATE #d} {scan|B in:d}';
  expect(await (await open(makeTask(scratch(), 'note', markup, { [GOLD]: markup }))).titles()).toEqual([
    'May ⊃ scan (confirmed)',
  ]);
});

test('a raw note gets lenses, hints and a hover from the starter, and a lens accepts its link', async () => {
  const path = put(join(scratch(), 'visit 1 é.txt'), SENTENCE);
  const note = await open(path);
  expect(await note.titles()).toEqual(['March 3, 2014 ⊃ colonoscopy', '✓', '✗']);
  expect(await note.hinted()).toContain('colonoscopy«B?»');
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
  expect(await note.hinted()).toContain('colonoscopy«B»«⊂ March 3, 2014»');
  expect(note.problems()).toEqual([]);
  expect(log).not.toMatch(/colonoscopy/);
});

test.each([
  ['CRLF', 'A\r\n\r\nB\r\n'],
  ['mixed line ends and a lone CR', 'A\r\nB\nC\rD\r'],
  ['a byte order mark', '\uFEFF'],
  ['emoji and combining accents', '😀😀 cafe\u0301\u00A0\t\f'],
])('marks fall on the right words after %s', async (_, before) => {
  const markup = `${before}A {colonoscopy|B in:d} on {March\r\n3|DATE #d}.`;
  const note = await open(makeTask(scratch(), 'scan.v1.2', markup, { [OWN]: markup }));
  expect(await note.titles()).toEqual(['March 3 ⊃ colonoscopy (confirmed)']);
  expect(await note.hinted()).toMatch(/A colonoscopy«B» on March\n3«⊃ colonoscopy»\.$/);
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
  await server.sendNotification('textDocument/didChange', {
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

test('an undecodable note is named with its cause', async () => {
  const path = put(join(scratch(), 'old.txt'), Buffer.from('Caf\xE9', 'latin1'));
  const note = await open(path);
  expect(await note.titles()).toEqual([]);
  await expect.poll(() => messages.at(-1)).toMatch(/old.txt: it is not utf-8 text.*files.encoding/);
  expect(note.problems()).toMatchObject([{ severity: 1, code: 'damaged' }]);
});

test.skipIf(process.platform !== 'linux')('a crashed model process is started again', async () => {
  const [model] = execFileSync('ps', ['-o', 'pid=', '--ppid', String(child.pid)], { encoding: 'utf8' })
    .trim()
    .split(/\s+/);
  process.kill(Number(model), 'SIGKILL');
  expect(await (await open('untitled:2', SENTENCE)).titles()).toHaveLength(3);
});
