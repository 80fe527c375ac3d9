import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Refusal } from '../../server/core/base/refusal';
import { locateBase } from '../../server/model/runtime/hub';
import { loadBase } from '../../server/model/runtime/modelFolder';
import { likeBioBert, saved, SIGN_IN_PAGE } from '../support/checkpoints';
import { put, scratch } from '../support/files';

const FILES = likeBioBert();
const WEIGHTS = FILES['pytorch_model.bin'];
const HALF = WEIGHTS.subarray(0, WEIGHTS.length / 2);
let cache;

beforeEach(() => {
  vi.stubEnv('XDG_CACHE_HOME', (cache = scratch()));
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'HF_TOKEN'])
    for (const spelling of [name, name.toLowerCase()]) vi.stubEnv(spelling, undefined);
});
afterEach(() => vi.unstubAllEnvs());

/**
 * Serves the model, but for the files that `answers` has a handler for. Asked as a proxy, it answers from the same files,
 * and turns a tunnel down with the status `answers.tunnel`.
 */
async function serve(answers = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const name = basename(request.url);
    if (answers[name]) answers[name](response);
    else if (FILES[name]) response.end(FILES[name]);
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  server.on('connect', (request, socket) => {
    requests.push(request);
    socket.end(`HTTP/1.1 ${answers.tunnel} No\r\n\r\n`);
  });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, requests };
}

async function serveHub(answers) {
  const hub = await serve(answers);
  vi.stubEnv('HF_ENDPOINT', hub.url);
  return hub;
}

async function refusal() {
  const error = await locateBase('lab/tiny').catch((error) => error);
  expect(error).toBeInstanceOf(Refusal);
  expect(readdirSync(cache)).toEqual([]);
  return error.message;
}

test('a model that has only pytorch_model.bin and vocab.txt is downloaded once', async () => {
  const { requests } = await serveHub();
  const folder = await locateBase('lab/tiny');
  expect(readdirSync(folder).sort()).toEqual(Object.keys(FILES).sort());
  requests.length = 0;
  expect(await locateBase('lab/tiny')).toBe(folder);
  expect(requests).toEqual([]);
});

test('what an unfinished download left is not trusted', async () => {
  await serveHub();
  for (const name of ['config.json', 'tokenizer.json']) put(join(cache, 'chronolens', 'lab--tiny', name), SIGN_IN_PAGE);
  expect((await loadBase(await locateBase('lab/tiny'))).config.encoder.hidden_size).toBe(8);
});

test('a download that was damaged later is made again', async () => {
  await serveHub();
  put(join(await locateBase('lab/tiny'), 'pytorch_model.bin'), HALF);
  expect((await loadBase(await locateBase('lab/tiny'))).config.encoder.hidden_size).toBe(8);
});

test('an empty XDG_CACHE_HOME counts as unset', async () => {
  await serveHub();
  vi.stubEnv('XDG_CACHE_HOME', '').stubEnv('HOME', cache).stubEnv('USERPROFILE', cache);
  expect(await locateBase('lab/tiny')).toBe(join(cache, '.cache', 'chronolens', 'lab--tiny'));
});

test('the weights of a model that is not a BERT are never asked for', async () => {
  const config = JSON.stringify({ ...JSON.parse(FILES['config.json']), model_type: 'roberta' });
  const { requests } = await serveHub({ 'config.json': (response) => response.end(config) });
  expect(await refusal()).toMatch(/only BERT and ModernBERT/);
  expect(requests).toHaveLength(1);
});

test('a redirect to another host is followed without the token', async () => {
  const store = await serve();
  const hub = await serveHub({
    'pytorch_model.bin': (response) => response.writeHead(302, { location: `${store.url}/pytorch_model.bin` }).end(),
  });
  vi.stubEnv('HF_TOKEN', 'made-up');
  await locateBase('lab/tiny');
  expect(hub.requests.at(-1).headers.authorization).toBe('Bearer made-up');
  expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

const status = (code) => (response) => response.writeHead(code).end();
const body = (bytes, headers) => (response) => response.writeHead(200, headers).end(bytes);
const raw = (head, bytes) => (response) =>
  response.socket.end(Buffer.concat([Buffer.from(`HTTP/1.1 200 OK\r\n${head}\r\n`), bytes]));
const broken = (headers) => (response) => response.writeHead(200, headers).write(HALF, () => response.destroy());

test.each([
  ['config.json', status(404), /no public model of that name/],
  ['config.json', status(401), /refused config.json \(HTTP 401 Unauthorized\).*HF_TOKEN/],
  ['tokenizer_config.json', status(403), /refused tokenizer_config.json \(HTTP 403 Forbidden\)/],
  ['model.safetensors', status(403), /refused model.safetensors/],
  ['pytorch_model.bin', status(404), /model.safetensors is missing, and so is pytorch_model.bin/],
  ['pytorch_model.bin', status(503), /answered HTTP 503 Service Unavailable for pytorch_model.bin/],
  [
    'vocab.txt',
    body('Please sign in', { 'content-type': 'text/html; charset=utf-8' }),
    /sign-in page, in place of vocab.txt/,
  ],
  ['model.safetensors', body(SIGN_IN_PAGE), /model.safetensors: it is a web page, such as a sign-in page/],
  ['pytorch_model.bin', broken({ 'content-length': WEIGHTS.length }), /pytorch_model.bin was cut off/],
  ['pytorch_model.bin', broken({}), /pytorch_model.bin was cut off/],
  [
    'vocab.txt',
    raw('connection: close\r\ncontent-length: 78\r\n', FILES['vocab.txt'].subarray(0, 50)),
    /vocab.txt was cut off/,
  ],
  ['pytorch_model.bin', raw('connection: close\r\n', HALF), /pytorch_model.bin: it is cut short/],
  ['pytorch_model.bin', body(saved('call.legacy.bin')), /pytorch_model.bin: it holds more than tensors/],
  ['config.json', (response) => response.destroy(), /no answer from 127.0.0.1/],
])('a bad answer for %s is named, and leaves nothing in the cache (%#)', async (name, answer, message) => {
  await serveHub({ [name]: answer });
  expect(await refusal()).toMatch(message);
});

test.each([
  ['HTTP_PROXY', 'url'],
  ['http_proxy', 'url'],
  ['HTTP_PROXY', 'host'],
])('%s is honoured, as a %s', async (variable, form) => {
  const [hub, proxy] = [await serveHub(), await serve()];
  vi.stubEnv(variable, proxy[form]);
  await locateBase('lab/tiny');
  expect(proxy.requests.at(-1).url).toBe(`${hub.url}/lab/tiny/resolve/main/pytorch_model.bin`);
  expect(hub.requests).toEqual([]);
});

test.each(['NO_PROXY', 'no_proxy'])('%s is honoured', async (variable) => {
  const [hub, proxy] = [await serveHub(), await serve()];
  vi.stubEnv('HTTP_PROXY', proxy.url);
  vi.stubEnv(variable, 'localhost, 127.0.0.1');
  await locateBase('lab/tiny');
  expect([hub.requests.length, proxy.requests.length]).toEqual([6, 0]);
});

test.each([
  ['HTTPS_PROXY', 403, /the proxy refused the connection \(HTTP 403 Forbidden\)/],
  ['https_proxy', 407, /the proxy asks for a user name and password/],
])('%s is asked for a tunnel, and its %i is named without the password', async (variable, tunnel, expected) => {
  const [hub, proxy] = [await serve(), await serve({ tunnel })];
  vi.stubEnv('HF_ENDPOINT', `https://${hub.host}`);
  vi.stubEnv(variable, `http://ann:s%40fe@${proxy.host}`);
  const message = await refusal();
  expect(message).toMatch(expected);
  expect(message).not.toMatch(/s(%40|@)fe/);
  expect(proxy.requests.map(({ url, headers }) => [url, headers['proxy-authorization']])).toEqual([
    [hub.host, `Basic ${btoa('ann:s@fe')}`],
  ]);
});

test.each([
  ['http://ann:100%', 'ann:100%'],
  ['http://ann:50%off%ab', 'ann:50%off%ab'],
  ['http://ann:100%25', 'ann:100%'],
  ['http://DOMAIN\\ann:secret', 'DOMAIN\\ann:secret'],
  ['http://DOMAIN%5Cann:secret', 'DOMAIN\\ann:secret'],
  ['DOMAIN\\ann:a://b', 'DOMAIN\\ann:a://b'],
  ['http://ann@example.org:#1/2?@ü: +', 'ann@example.org:#1/2?@ü: +'],
])('a proxy at %s@… gets the name and password that were meant', async (start, credentials) => {
  const [hub, proxy] = [await serveHub(), await serve({ tunnel: 403 })];
  vi.stubEnv('HTTP_PROXY', `${start}@${proxy.host}`);
  vi.stubEnv('HF_ENDPOINT', `https://${hub.host}`);
  expect(await refusal()).toMatch(/the proxy refused the connection/);
  vi.stubEnv('HF_ENDPOINT', hub.url);
  await locateBase('lab/tiny');
  expect(new Set(proxy.requests.map(({ headers }) => headers['proxy-authorization']))).toEqual(
    new Set([`Basic ${Buffer.from(credentials).toString('base64')}`]),
  );
});

test('a proxy for plain HTTP that wants a password is named', async () => {
  await serveHub();
  vi.stubEnv('HTTP_PROXY', (await serve({ 'config.json': status(407) })).url);
  expect(await refusal()).toMatch(/the proxy asks for a user name and password/);
});

test.each(['HTTP_PROXY', 'HF_ENDPOINT'])('%s that is no address is named, and not repeated', async (variable) => {
  await serveHub();
  vi.stubEnv(variable, 'http://ann:secret@127.0.0.1:port');
  const message = await refusal();
  expect(message).toContain(`${variable} is not an address`);
  expect(message).not.toContain('secret');
});
