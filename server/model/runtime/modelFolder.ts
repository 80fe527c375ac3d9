// Model folders on disk: ours, and the BERT checkpoints that training can start from. Loading runs none of their code.
import * as z from 'zod';
import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeIssue, messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import type { Access } from '../../storage/access';
import { codeOf } from '../../storage/retry';
import { makeFolder, moveAside, removeLeftovers, saveFiles } from '../../storage/save';
import { readSafetensors, writeSafetensors } from '../checkpoints/safetensors';
import { readTorchFile } from '../checkpoints/torchFile';
import type { Tensors } from '../graph/graph';
import {
  DEFAULT_ARCHITECTURE,
  DEFAULT_ENTITY_THRESHOLD,
  encoderConfig,
  MODEL_FORMAT_VERSION,
  modelConfig,
  type ModelConfig,
} from '../network/config';
import { encode } from '../network/encoder';
import { onePass } from '../network/heads';
import { inferenceScope } from '../network/inference';
import { NO_LABELS } from '../network/labels';
import { initialWeights, isPretrained, wordEmbeddings, type Model } from '../network/model';
import { modernBertWeights } from '../network/modernBert';
import { Random } from '../network/random';
import {
  createTokenizer,
  tokenizerFromVocabulary,
  tokenizerOfCheckpoint,
  type TokenizerFiles,
} from '../network/tokenizer';

/** A model's file by its name, from a folder or a download. Undefined if it has no such file. */
type Files = (name: string) => Promise<Buffer | undefined>;

/** In order of preference. */
const WEIGHT_READERS = { 'model.safetensors': readSafetensors, 'pytorch_model.bin': readTorchFile };
export const WEIGHT_FILES: readonly string[] = Object.keys(WEIGHT_READERS);

async function fromFolder<T>(folder: string, read: (files: Files) => Promise<T>): Promise<T> {
  const files: Files = (name) =>
    readFile(join(folder, name)).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return undefined;
      throw new Error(`${name}: ${messageOf(error)}`, { cause: error });
    });
  try {
    return await read(files);
  } catch (error) {
    throw new Refusal(`Cannot load the model: ${messageOf(error)}.`, { file: folder, cause: error });
  }
}

/** Refuses what a browser or git saves in place of a file that it did not download. */
export function refusePlaceholder(bytes: Uint8Array): void {
  const start = new TextDecoder().decode(bytes.subarray(0, 512));
  if (/^\s*<(!doctype|!--|\?xml|html|head|body|meta|script)/i.test(start))
    throw new Error('it is a web page, such as a sign-in page, and not the file itself');
  if (start.startsWith('version https://git-lfs'))
    throw new Error('it is a Git LFS pointer, and `git lfs pull` fetches the file itself');
}

async function readIfPresent<T>(files: Files, name: string, parse: (bytes: Buffer) => T): Promise<T | undefined> {
  const bytes = await files(name);
  if (!bytes) return undefined;
  try {
    refusePlaceholder(bytes);
    return parse(bytes);
  } catch (error) {
    throw new Error(`${name}: ${describeIssue(error)}`, { cause: error });
  }
}

function missing(name: string, alternative?: string): never {
  throw new Error(`${name} is missing${alternative ? `, and so is ${alternative}` : ''}`);
}

async function readPart<T>(files: Files, name: string, parse: (bytes: Buffer) => T): Promise<T> {
  return (await readIfPresent(files, name, parse)) ?? missing(name);
}

function json(bytes: Buffer): Record<string, unknown> {
  return z.looseObject({}).parse(JSON.parse(new TextDecoder().decode(bytes)));
}

type Tokenizing = Pick<Model, 'tokenizer' | 'tokenizerFiles'>;

/** A model of ours keeps the very tokenizer that it was trained with, so only a checkpoint's is adapted. */
async function readTokenizer(
  files: Files,
  { encoder }: ModelConfig,
  adapt: typeof tokenizerOfCheckpoint = (tokenizer) => tokenizer,
): Promise<Tokenizing> {
  const config = (await readIfPresent(files, 'tokenizer_config.json', json)) ?? {};
  const create = (tokenizer: object): Tokenizing => {
    const tokenizerFiles: TokenizerFiles = { tokenizer, config };
    return { tokenizer: createTokenizer(tokenizerFiles), tokenizerFiles };
  };
  const fromVocabulary = (bytes: Buffer): Tokenizing => {
    const words = new TextDecoder()
      .decode(bytes)
      .trimEnd()
      .split(/[ \t]*(?:\r\n?|\n)/);
    if (words.length > encoder.vocab_size)
      throw new Error(`it has ${words.length} entries, but the config has room for ${encoder.vocab_size}`);
    return create(tokenizerFromVocabulary(words, config));
  };
  return (
    (await readIfPresent(files, 'tokenizer.json', (bytes) => create(adapt(json(bytes), config)))) ??
    (await readIfPresent(files, 'vocab.txt', fromVocabulary)) ??
    missing('tokenizer.json', 'vocab.txt')
  );
}

function readConfig(files: Files): Promise<ModelConfig> {
  return readPart(files, 'config.json', (bytes) => modelConfig.parse(json(bytes)));
}

export function readModelConfig(folder: string): Promise<ModelConfig> {
  return fromFolder(folder, readConfig);
}

async function readModel(files: Files): Promise<Model> {
  const config = await readConfig(files);
  const tokenizing = await readTokenizer(files, config);
  const weights = await readPart(files, 'model.safetensors', (bytes) => {
    const tensors = readSafetensors(bytes);
    // Both throw at the first weight that does not match the config.
    wordEmbeddings({ config, weights: tensors });
    onePass(inferenceScope(tensors), config);
    return tensors;
  });
  return { config, weights, ...tokenizing };
}

export function loadModel(folder: string): Promise<Model> {
  return fromFolder(folder, readModel);
}

/** Drops the `bert.` prefix, and renames the `gamma` and `beta` of older files. */
function bertWeights(checkpoint: Tensors): Tensors {
  const modern = (name: string): string =>
    name
      .replace(/^bert\./, '')
      .replace(/\.gamma$/, '.weight')
      .replace(/\.beta$/, '.bias');
  return Object.fromEntries(Object.entries(checkpoint).map(([name, tensor]) => [modern(name), tensor]));
}

function encoderWeights(checkpoint: Tensors, { encoder }: ModelConfig): Tensors {
  const weights = (encoder.model_type === 'bert' ? bertWeights : modernBertWeights)(checkpoint);
  return Object.fromEntries(Object.entries(weights).filter(([name]) => isPretrained(name)));
}

async function readEncoder(files: Files, config: ModelConfig): Promise<Tensors> {
  for (const [name, read] of Object.entries(WEIGHT_READERS)) {
    const weights = await readIfPresent(files, name, (bytes) => {
      const tensors = encoderWeights(read(bytes), config);
      // Both throw at the first weight that does not match the config.
      wordEmbeddings({ config, weights: tensors });
      initialWeights((scope) => encode(scope, config), tensors, new Random(0));
      return tensors;
    });
    if (weights) return weights;
  }
  return missing(WEIGHT_FILES[0], WEIGHT_FILES[1]);
}

/** A model of ours, or a BERT checkpoint as a model that has no heads yet. The weights are asked for last. */
export async function readBase(files: Files, name: string): Promise<Model> {
  if ('format' in (await readPart(files, 'config.json', json))) return readModel(files);
  const encoder = await readPart(files, 'config.json', (bytes) => encoderConfig.parse(json(bytes)));
  const config: ModelConfig = {
    format: 'chronolens-model',
    formatVersion: MODEL_FORMAT_VERSION,
    name,
    encoder,
    architecture: DEFAULT_ARCHITECTURE,
    labels: NO_LABELS,
    thresholds: {},
    entityThreshold: DEFAULT_ENTITY_THRESHOLD,
    temperatures: {},
  };
  const tokenizing = await readTokenizer(files, config, tokenizerOfCheckpoint);
  return { config, weights: await readEncoder(files, config), ...tokenizing };
}

export function loadBase(folder: string, name: string = folder): Promise<Model> {
  return fromFolder(folder, (files) => readBase(files, name));
}

function holdsOurModel(folder: string): boolean {
  const path = join(folder, 'config.json');
  return existsSync(path) && readFileSync(path, 'utf8').includes('"chronolens-model"');
}

/**
 * config.json goes first and comes back last, so that a folder whose saving was cut short is not taken for a model.
 * `card` has the further files that describe it.
 */
export function saveModel(
  folder: string,
  { config, weights, tokenizerFiles }: Model,
  card: Readonly<Record<string, string>> = {},
  access?: Access,
): void {
  const contents = {
    ...card,
    'model.safetensors': writeSafetensors(weights, 'F16'),
    'tokenizer.json': JSON.stringify(tokenizerFiles.tokenizer),
    'tokenizer_config.json': `${JSON.stringify(tokenizerFiles.config, null, 2)}\n`,
    'config.json': `${JSON.stringify(config, null, 2)}\n`,
  };
  makeFolder(folder);
  const changes = Object.entries(contents).map(([name, content]) => ({ path: join(folder, name), content, access }));
  const paths = changes.map(({ path }) => path);
  removeLeftovers(paths);
  if (!holdsOurModel(folder)) paths.filter((path) => existsSync(path)).forEach(moveAside);
  saveFiles([{ path: join(folder, 'config.json') }, ...changes]);
}
