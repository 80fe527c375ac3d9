// The product ships only how the large model differs from a public encoder. This adds the two, in a workspace's models.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Refusal, succeeds } from '../../core/base/refusal';
import { readSafetensors } from '../../model/checkpoints/safetensors';
import { withoutFactors } from '../../model/network/lowRank';
import { loadModel, readModelConfig, saveModel } from '../../model/runtime/modelFolder';
import { encoderFromHub, encoderInFolder, readPin, type OnProgress } from '../../model/runtime/pinnedEncoder';
import { causeOf } from '../../storage/files';
import { LARGE, ModelVersions } from './modelVersions';

export interface BuildRequest {
  /** The workspace. */
  readonly folder: string;
  /** The shipped folder. */
  readonly parts: string;
  /** A folder with the encoder's files. Without it, they are downloaded. */
  readonly from?: string;
}

const CARD_FILES = ['card.json', 'README.md'];
/** Long enough for the event loop to take a signal that is waiting. */
const SIGNAL_MILLISECONDS = 20;

function readPart<T>(parts: string, name: string, parse: (bytes: Buffer) => T): T {
  const file = join(parts, name);
  try {
    return parse(readFileSync(file));
  } catch (error) {
    throw new Refusal(`Cannot read a part of the large model: ${causeOf(error)}.`, {
      file,
      advice: 'Install Chronolens again.',
      cause: error,
    });
  }
}

/** All that can fail without the encoder comes first, so that no download is wasted. */
async function assemble(versions: ModelVersions, { parts, from }: BuildRequest, onProgress: OnProgress): Promise<void> {
  const pin = readPin(parts);
  const difference = readPart(parts, 'difference.safetensors', readSafetensors);
  const card = Object.fromEntries(CARD_FILES.map((name) => [name, readPart(parts, name, String)]));
  const config = await readModelConfig(parts);
  versions.prepare();

  const encoder = await (from === undefined ? encoderFromHub(pin, onProgress) : encoderInFolder(pin, from, onProgress));
  onProgress({ stage: 'Building the model' });
  const weights = withoutFactors({ ...encoder.weights, ...difference });
  // A cancellation that came meanwhile ends the process here, before anything is saved.
  await setTimeout(SIGNAL_MILLISECONDS);
  versions.add(LARGE, (staging) => saveModel(staging, { ...encoder, config, weights }, card));
}

/** Afterwards the workspace has a large model that loads. One that it had is kept, since models never change. */
export async function buildLargeModel(request: BuildRequest, onProgress: OnProgress): Promise<void> {
  const versions = new ModelVersions(request.folder);
  if (await succeeds(loadModel(versions.folderOf(LARGE)))) return;
  await assemble(versions, request, onProgress);
  await loadModel(versions.folderOf(LARGE));
}
