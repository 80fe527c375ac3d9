import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { writeSafetensors } from '../../server/model/checkpoints/safetensors';
import { onePass } from '../../server/model/network/heads';
import { initialWeights, isPretrained } from '../../server/model/network/model';
import { Random } from '../../server/model/network/random';
import { put, scratch } from './files';
import { tinyModel, toyNotes, writeTinyBert } from './tinyBert';

/** The difference adds `CHANGE` to each number of this weight. */
export const CHANGED = 'encoder.layer.1.attention.self.query.weight';
export const CHANGE = 0.125;

/** Writes to `parts` what the product would ship if the tiny BERT were its encoder, and returns that encoder's folder. */
export async function writeTinyParts(parts) {
  const { config, weights, tokenizerFiles } = await tinyModel(toyNotes(8));
  const encoder = writeTinyBert();
  rmSync(join(encoder, 'vocab.txt'));
  put(join(encoder, 'tokenizer.json'), JSON.stringify(tokenizerFiles.tokenizer, null, 2));
  put(join(encoder, 'tokenizer_config.json'), '{}');

  const all = initialWeights((scope) => onePass(scope, config), weights, new Random(1));
  const difference = {
    ...Object.fromEntries(Object.entries(all).filter(([name]) => !isPretrained(name))),
    [`up.${CHANGED}`]: { dims: [16, 1], data: new Float32Array(16).fill(2 * CHANGE) },
    [`down.${CHANGED}`]: { dims: [1, 16], data: new Float32Array(16).fill(0.5) },
  };
  const pinOf = (name) => {
    const bytes = readFileSync(join(encoder, name));
    return [name, { size: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') }];
  };
  const files = Object.fromEntries(['tokenizer.json', 'model.safetensors'].map(pinOf));
  put(join(parts, 'encoder.json'), JSON.stringify({ formatVersion: 1, name: 'lab/tiny', files }));
  put(join(parts, 'difference.safetensors'), Buffer.concat(writeSafetensors(difference, 'F16')));
  put(join(parts, 'config.json'), JSON.stringify({ ...config, name: 'large' }));
  // It is dated after all that any test annotates.
  put(join(parts, 'card.json'), JSON.stringify({ formatVersion: 1, name: 'large', created: '2999-01-01T00:00:00Z' }));
  put(join(parts, 'README.md'), '# large\n');
  return encoder;
}

/** A hub with the files of `encoder`, but for those that `answers` has a handler for. `env` leads a process to it. */
export async function serveEncoder(encoder) {
  const hub = { asked: [], answers: {} };
  const server = createServer(({ url }, response) => {
    const name = basename(url);
    hub.asked.push(name);
    if (hub.answers[name]) hub.answers[name](response);
    else if (url.endsWith(`/lab/tiny/resolve/main/${name}`) && existsSync(join(encoder, name)))
      response.end(readFileSync(join(encoder, name)));
    else response.writeHead(404).end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  hub.env = { HF_ENDPOINT: `http://127.0.0.1:${server.address().port}`, no_proxy: '*', XDG_CACHE_HOME: scratch() };
  return hub;
}
