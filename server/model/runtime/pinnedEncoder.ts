// The one encoder that a shipped difference fits, from a folder or from Hugging Face. Its files are known by their digests.
import * as z from 'zod';
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { describeIssue, messageOf } from '../../core/base/errors';
import { Refusal, succeeds } from '../../core/base/refusal';
import { causeOf, unreadable } from '../../storage/files';
import { makeFolder, removeLeftovers, saveStream } from '../../storage/save';
import { whileLongLocked } from '../../storage/saveLock';
import type { Model } from '../network/model';
import { cacheOf, fetchFile } from './hub';
import { loadBase, refusePlaceholder } from './modelFolder';

export interface BuildProgress {
  readonly stage: string;
  /** From 0 to 1, in the stages that can tell. */
  readonly done?: number;
}

export type OnProgress = (progress: BuildProgress) => void;
type Chunks = AsyncIterable<Uint8Array>;

/** encoder.json. */
const encoderPin = z.object({
  formatVersion: z.literal(1, 'this release reads version 1'),
  /** On Hugging Face. */
  name: z.string(),
  /** Those that decide results. */
  files: z.record(z.string(), z.object({ size: z.int().positive(), sha256: z.string() })),
});
export type EncoderPin = z.infer<typeof encoderPin>;

/** Loading reads these too. They have no digest, so that an edit to them on the hub breaks nothing. */
const UNPINNED = ['config.json', 'tokenizer_config.json'];
const CARRIAGE_RETURN = 13;

export function readPin(folder: string): EncoderPin {
  const path = join(folder, 'encoder.json');
  try {
    return encoderPin.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    throw unreadable(path, describeIssue(error), error);
  }
}

export function filesOf(pin: EncoderPin): string[] {
  return [...UNPINNED, ...Object.keys(pin.files)];
}

export function megabytesOf(pin: EncoderPin): number {
  return Math.ceil(Object.values(pin.files).reduce((bytes, { size }) => bytes + size, 0) / 1e6);
}

/** Passes a pinned file's bytes on, and throws before its end if they are another file's. */
async function* verified(pin: EncoderPin, name: string, chunks: Chunks, onPercent?: (percent: number) => void): Chunks {
  const { size, sha256 } = pin.files[name];
  const hash = createHash('sha256');
  let [length, percent] = [0, 0];
  for await (const chunk of chunks) {
    if (length === 0) refusePlaceholder(chunk);
    // Git on Windows checks text out with CRLF.
    const bytes = name.endsWith('.json') ? chunk.filter((byte) => byte !== CARRIAGE_RETURN) : chunk;
    hash.update(bytes);
    length += bytes.length;
    if (length > size) throw new Error(`it is another file, since it has more than ${size} bytes`);
    if (Math.floor((100 * length) / size) > percent) onPercent?.((percent = Math.floor((100 * length) / size)));
    yield chunk;
  }
  if (length < size) throw new Error(`it is cut off or another file, since it has ${length} of ${size} bytes`);
  if (hash.digest('hex') !== sha256) throw new Error('it is damaged or another file, since its SHA-256 differs');
}

async function check(pin: EncoderPin, folder: string, name: string): Promise<void> {
  const path = join(folder, name);
  try {
    await finished(Readable.from(verified(pin, name, createReadStream(path))).resume());
  } catch (error) {
    throw new Refusal(`Cannot use ${name} of ${pin.name}: ${causeOf(error)}.`, {
      file: path,
      advice: `Fetch it from https://huggingface.co/${pin.name}.`,
      cause: error,
    });
  }
}

export async function encoderInFolder(pin: EncoderPin, folder: string, onProgress: OnProgress): Promise<Model> {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new Refusal(`There is no folder ${folder}.`, {
      advice: `Name the one that holds ${filesOf(pin).join(', ')} of ${pin.name}.`,
    });
  onProgress({ stage: 'Checking the encoder' });
  for (const name of Object.keys(pin.files)) await check(pin, folder, name);
  return loadBase(folder, pin.name);
}

async function fetchInto(folder: string, pin: EncoderPin, name: string, onProgress: OnProgress): Promise<void> {
  const path = join(folder, name);
  const isPinned = name in pin.files;
  const stage = `Downloading ${name} of ${pin.name}`;
  const onPercent = (percent: number): void => onProgress({ stage, done: percent / 100 });
  const save = async (chunks: Chunks): Promise<boolean> => {
    await saveStream(path, isPinned ? verified(pin, name, chunks, onPercent) : chunks);
    return true;
  };
  onProgress({ stage });
  try {
    if (!(await fetchFile(pin.name, name, save))) throw new Error('the server has no such file');
  } catch (error) {
    // It is the disk that refuses, not the network.
    if (error instanceof Refusal)
      throw new Refusal(error.message, {
        advice: `The download needs ${megabytesOf(pin)} MB there. XDG_CACHE_HOME names another place.`,
      });
    throw new Refusal(`Cannot download ${name} of ${pin.name}: ${messageOf(error)}.`, {
      advice: 'Try again, or fetch its files another way and name their folder.',
      cause: error,
    });
  }
}

/** Downloads only what this machine's cache lacks, or has in a damaged state. */
export async function encoderFromHub(pin: EncoderPin, onProgress: OnProgress): Promise<Model> {
  const folder = cacheOf(pin.name);
  const wanted: string[] = [];
  onProgress({ stage: 'Looking for an earlier download' });
  for (const name of Object.keys(pin.files)) if (!(await succeeds(check(pin, folder, name)))) wanted.push(name);
  const cached = wanted.length === 0 ? await loadBase(folder, pin.name).catch(() => undefined) : undefined;
  if (cached) return cached;

  makeFolder(folder);
  await whileLongLocked(
    join(folder, '.lock'),
    `${pin.name} is already being downloaded. Wait for that to end.`,
    async () => {
      removeLeftovers(filesOf(pin).map((name) => join(folder, name)));
      for (const name of [...UNPINNED, ...wanted]) await fetchInto(folder, pin, name, onProgress);
    },
  );
  return loadBase(folder, pin.name);
}
