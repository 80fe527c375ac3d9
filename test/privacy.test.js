// Follows a note through opening, live learning, predicting, retraining and exporting, under strace and with no network.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { CLI, put, scratch, snapshot } from './support/files';
import { startServer } from './support/lspClient';

const SECRET = /zqxwvian|xyloquist/i;
const TEXT = 'Ms. Xyloquist had a zqxwvian biopsy on March 3, 2014. She denies zqxwvian.';
const CACHE = '.chronolens/cache/ann.live.gz';
const [home, folder, exported, traces] = [scratch(), scratch(), scratch(), scratch()];
// The product has to turn ONNX Runtime's telemetry off by itself.
const env = {
  HOME: home,
  TMPDIR: home,
  XDG_CACHE_HOME: home,
  ORT_DISABLE_TELEMETRY: undefined,
  VK_ICD_FILENAMES: undefined,
};

const traced = (name) => [
  'unshare',
  '--net',
  '--map-root-user',
  'strace',
  '--seccomp-bpf',
  '-f',
  '-e',
  'trace=socket,execve',
  '-o',
  join(traces, name),
];
const run = ([program, ...values]) => spawnSync(program, values, { encoding: 'utf8', env: { ...process.env, ...env } });
const trace = (name) => readFileSync(join(traces, name), 'utf8');
const NETWORK_SOCKET = /socket\(AF_(?!UNIX)/;

// CI sets the variable, so that a missing tool fails there.
describe.skipIf(!process.env.CHRONOLENS_TEST_TRACE)('with no network', () => {
  let log = '';
  const cli = (name, ...values) => {
    const { status, stderr } = run([...traced(name), process.execPath, CLI, ...values]);
    log += stderr;
    return status;
  };

  beforeAll(async () => {
    const server = await startServer({ root: folder, wrapper: traced('editor'), env });
    const note = await server.open(put(join(folder, 'note', 'note'), TEXT));
    await server.run((await note.lenses())[2]);
    for (const name of ['acceptSentence', 'acceptSentence'])
      await server.connection.sendRequest('chronolens/act', { ...note.textDocument, action: { name } });
    await vi.waitFor(() => readFileSync(join(folder, CACHE)), { timeout: 60_000 });
    await server.connection.sendRequest('shutdown');
    await Promise.all([once(server.child, 'exit'), server.connection.sendNotification('exit')]);
    log += server.log + server.messages.join('\n');

    put(join(folder, 'other.txt'), TEXT);
    const settings = put(
      join(scratch(), 'settings.json'),
      '{ "epochs": 1, "overlap": 0, "taggingShare": 0.1, "frozenLayers": 5, "pretraining": { "epochs": 1 } }',
    );
    expect([
      cli('predict', 'predict', folder, '--raw', '--out', join(folder, 'predicted')),
      cli(
        'retrain',
        'retrain',
        folder,
        '--annotator',
        'ann',
        '--config',
        settings,
        '--pretrain',
        '--silver-out',
        join(folder, 'silver'),
      ),
      cli('export', 'export', folder, '--annotator', 'ann', '--out', exported),
    ]).toEqual([0, 0, 0]);
  }, 240_000);

  test.each(['editor', 'predict', 'retrain', 'export'])('%s opens no network socket', (name) => {
    expect(trace(name)).toMatch(/execve/);
    expect(trace(name)).not.toMatch(NETWORK_SOCKET);
  });

  test('only asking for a base model by name tries to', () => {
    env.HF_ENDPOINT = 'http://127.0.0.1:8099';
    put(
      join(folder, 'note', 'note.Temporal-Relation.gold.completed.xml'),
      readFileSync(join(folder, 'note', 'note.Temporal-Relation.ann.inprogress.xml')),
    );
    expect(cli('download', 'train', folder, '--out', scratch(), '--from', 'lab/model')).toBe(1);
    expect(trace('download')).toMatch(NETWORK_SOCKET);
  });

  test('no word of the note reaches a log or any file but the note and its exported copy', () => {
    const files = { ...snapshot(home), ...snapshot(folder), ...snapshot(exported) };
    files[CACHE] = gunzipSync(readFileSync(join(folder, CACHE))).toString();
    expect(Object.keys(files)).toEqual(
      expect.arrayContaining(['note/note.ann.decisions.jsonl', '.chronolens/models/v1/card.json']),
    );
    expect(
      Object.keys(files)
        .filter((name) => SECRET.test(files[name]))
        .sort(),
    ).toEqual(['note/note', 'other.txt']);
    // What the server and the commands said was caught.
    expect(log).toMatch(/Annotating as ann[^]*Wrote pre-annotation[^]*Training/);
    expect(log).not.toMatch(SECRET);
  });
});

test('the extension declares what it does in untrusted and virtual workspaces', () => {
  const { capabilities } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(capabilities).toMatchObject({
    untrustedWorkspaces: { supported: 'limited' },
    virtualWorkspaces: { supported: false },
  });
});
