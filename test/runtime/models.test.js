import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { locateBase } from '../../server/model/runtime/hub';
import { STARTER_MODEL } from '../../server/model/runtime/install';
import { loadBase, loadModel } from '../../server/model/runtime/modelFolder';
import { put, scratch } from '../support/files';
import { writeTinyBert } from '../support/tinyBert';

afterEach(() => vi.unstubAllEnvs());

const editConfig = (change) => (folder) =>
  put(join(folder, 'config.json'), readFileSync(join(folder, 'config.json'), 'utf8').replace(...change));

test.each([
  [(folder) => rmSync(join(folder, 'tokenizer.json')), /tokenizer.json is missing/],
  [(folder) => truncateSync(join(folder, 'model.safetensors'), 1e6), /model.safetensors: it is cut short/],
  [editConfig([/"formatVersion": \d/, '"formatVersion": 4']), /config.json: formatVersion: .*needs a later Chronolens/],
  [editConfig(['"num_hidden_layers": 6', '"num_hidden_layers": 7']), /the weight encoder.layer.6.\S+ is missing/],
])('a damaged model folder is refused with its cause (%#)', async (damage, message) => {
  const folder = scratch();
  cpSync(STARTER_MODEL, folder, { recursive: true });
  damage(folder);
  await expect(loadModel(folder)).rejects.toThrow(message);
});

test('a Hugging Face name is downloaded once', async () => {
  const source = writeTinyBert();
  const server = createServer(({ url }, response) => {
    const path = join(source, basename(url));
    if (url.startsWith('/lab/tiny/resolve/main/') && existsSync(path)) response.end(readFileSync(path));
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv('no_proxy', '*');
  vi.stubEnv('XDG_CACHE_HOME', scratch());

  const folder = await locateBase('lab/tiny');
  await expect(locateBase('lab/other')).rejects.toThrow(/lab\/other is not a folder, and could not be downloaded/);
  await expect(locateBase('./no/such/folder')).rejects.toThrow(/There is no model folder/);
  server.close().closeAllConnections();
  expect(await locateBase('lab/tiny')).toBe(folder);
  expect((await loadBase(folder)).weights['embeddings.LayerNorm.weight'].dims).toEqual([16]);
});
