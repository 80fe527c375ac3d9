// Model folders on disk: ours, and the BERT checkpoints that training can start from. Loading runs none of their code.
import { existsSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { describeIssue } from '../base/errors';
import { Refusal } from '../base/refusal';
import type { Tensors } from '../graph/graph';
import {
  DEFAULT_ARCHITECTURE,
  DEFAULT_ENTITY_THRESHOLD,
  encoderConfig,
  MODEL_FORMAT_VERSION,
  modelConfig,
  type ModelConfig,
} from '../model/config';
import { onePass } from '../model/heads';
import { inferenceScope } from '../model/inference';
import { NO_LABELS } from '../model/labels';
import { isPretrained, wordEmbeddings, type Model } from '../model/model';
import { readSafetensors, writeSafetensors } from '../model/safetensors';
import { createTokenizer, tokenizerFromVocabulary, type TokenizerFiles } from '../model/tokenizer';
import { makeFolder, moveAside, removeLeftovers, saveFiles } from '../storage/save';

async function readPart<T>(folder: string, name: string, parse: (bytes: Buffer) => T): Promise<T> {
  try {
    return parse(await readFile(join(folder, name)));
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'ENOENT' ? ' is missing' : `: ${describeIssue(error)}`;
    throw new Refusal(`Cannot load the model: ${name}${cause}.`, { file: folder, cause: error });
  }
}

function json(bytes: Buffer): Record<string, unknown> {
  return z.looseObject({}).parse(JSON.parse(new TextDecoder().decode(bytes)));
}

async function readTokenizer(folder: string): Promise<Pick<Model, 'tokenizer' | 'tokenizerFiles'>> {
  const config = existsSync(join(folder, 'tokenizer_config.json'))
    ? await readPart(folder, 'tokenizer_config.json', json)
    : {};
  const create = (tokenizer: object): Pick<Model, 'tokenizer' | 'tokenizerFiles'> => {
    const tokenizerFiles: TokenizerFiles = { tokenizer, config };
    return { tokenizer: createTokenizer(tokenizerFiles), tokenizerFiles };
  };
  return existsSync(join(folder, 'vocab.txt')) && !existsSync(join(folder, 'tokenizer.json'))
    ? readPart(folder, 'vocab.txt', (bytes) =>
        create(tokenizerFromVocabulary(bytes.toString().trimEnd().split(/\r?\n/), config.do_lower_case !== false)),
      )
    : readPart(folder, 'tokenizer.json', (bytes) => create(json(bytes)));
}

export function readModelConfig(folder: string): Promise<ModelConfig> {
  return readPart(folder, 'config.json', (bytes) => modelConfig.parse(json(bytes)));
}

export async function loadModel(folder: string): Promise<Model> {
  const config = await readModelConfig(folder);
  const weights = await readPart(folder, 'model.safetensors', (bytes) => {
    const tensors = readSafetensors(bytes);
    // Both throw at the first weight that does not match the config.
    wordEmbeddings({ config, weights: tensors });
    onePass(inferenceScope(tensors), config);
    return tensors;
  });
  return { config, weights, ...(await readTokenizer(folder)) };
}

/** Drops the `bert.` prefix and the checkpoint's own heads, and renames the `gamma` and `beta` of older files. */
function encoderWeights(checkpoint: Tensors): Tensors {
  const modern = (name: string): string =>
    name
      .replace(/^bert\./, '')
      .replace(/\.gamma$/, '.weight')
      .replace(/\.beta$/, '.bias');
  return Object.fromEntries(
    Object.entries(checkpoint)
      .map(([name, tensor]) => [modern(name), tensor] as const)
      .filter(([name]) => isPretrained(name)),
  );
}

/** A model of ours, or a BERT checkpoint as a model that has no heads yet. */
export async function loadBase(folder: string, name: string = folder): Promise<Model> {
  const found = await readPart(folder, 'config.json', json);
  if ('format' in found) return loadModel(folder);
  const bert = encoderConfig.extend({
    model_type: z.literal('bert', 'only BERT checkpoints can be trained').optional(),
  });
  const encoder = await readPart(folder, 'config.json', () => encoderConfig.parse(bert.parse(found)));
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
  const weights = await readPart(folder, 'model.safetensors', (bytes) => {
    const tensors = encoderWeights(readSafetensors(bytes));
    wordEmbeddings({ config, weights: tensors });
    return tensors;
  });
  return { config, weights, ...(await readTokenizer(folder)) };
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
): void {
  const contents = {
    ...card,
    'model.safetensors': writeSafetensors(weights, 'F16'),
    'tokenizer.json': JSON.stringify(tokenizerFiles.tokenizer),
    'tokenizer_config.json': `${JSON.stringify(tokenizerFiles.config, null, 2)}\n`,
    'config.json': `${JSON.stringify(config, null, 2)}\n`,
  };
  const changes = Object.entries(contents).map(([name, content]) => ({ path: join(folder, name), content }));
  const paths = changes.map(({ path }) => path);
  makeFolder(folder);
  removeLeftovers(paths);
  if (!holdsOurModel(folder)) paths.filter((path) => existsSync(path)).forEach(moveAside);
  saveFiles([{ path: join(folder, 'config.json') }, ...changes]);
}
