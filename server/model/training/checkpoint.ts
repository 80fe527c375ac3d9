// The state of an unfinished run. Only the run that wrote it, with the same notes and settings, resumes from it.
import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { OWNER_ONLY } from '../../storage/access';
import { ifPossible } from '../../storage/retry';
import { makeFolder, removeFile, removeLeftovers, saveFile, saveFiles } from '../../storage/save';
import { readSafetensors, writeSafetensors } from '../checkpoints/safetensors';
import type { Tensors } from '../graph/graph';
import type { Assessment } from './assess';
import type { TrainingState } from './stepper';

export interface EpochRecord extends Partial<Assessment> {
  readonly epoch: number;
  readonly loss: number;
}

export interface Checkpoint {
  readonly state: TrainingState;
  readonly average: Tensors;
  readonly history: readonly EpochRecord[];
  readonly best: { readonly epoch: number; readonly weights: Tensors };
}

const VERSION = 1;
const INDEX = 'checkpoint.json';

interface Index {
  version: number;
  fingerprint: string;
  steps: number;
  history: readonly EpochRecord[];
  bestEpoch: number;
}

const filesOf = ({ history, bestEpoch }: Index): string[] => [
  `state-${history.length}.safetensors`,
  `average-${history.length}.safetensors`,
  `best-${bestEpoch}.safetensors`,
];

const TENSOR_FILE = /^(state|average|best)-\d+\.safetensors$/;

function removeTensors(folder: string, except: readonly string[]): void {
  for (const name of readdirSync(folder)) {
    if (TENSOR_FILE.test(name) && !except.includes(name)) removeFile(join(folder, name));
  }
}

export function saveCheckpoint(
  folder: string,
  fingerprint: string,
  { state, average, history, best }: Checkpoint,
): void {
  const index: Index = { version: VERSION, fingerprint, steps: state.steps, history, bestEpoch: best.epoch };
  const files = filesOf(index);
  makeFolder(folder);
  removeLeftovers([INDEX, ...files].map((name) => join(folder, name)));
  for (const [i, tensors] of [state.tensors, average, best.weights].entries())
    saveFiles([{ path: join(folder, files[i]), content: writeSafetensors(tensors, 'F32'), access: OWNER_ONLY }]);
  saveFile(join(folder, INDEX), JSON.stringify(index));
  removeTensors(folder, files);
}

/** The folder goes too, unless something else is in it. */
export function removeCheckpoint(folder: string): void {
  if (!existsSync(folder)) return;
  removeFile(join(folder, INDEX));
  removeTensors(folder, []);
  ifPossible(() => rmdirSync(folder));
}

export async function loadCheckpoint(folder: string, fingerprint: string): Promise<Checkpoint | undefined> {
  if (!existsSync(join(folder, INDEX))) return undefined;
  const index = JSON.parse(await readFile(join(folder, INDEX), 'utf8')) as Index;
  if (index.version !== VERSION || index.fingerprint !== fingerprint) return undefined;
  const [tensors, average, weights] = await Promise.all(
    filesOf(index).map(async (name) => readSafetensors(await readFile(join(folder, name)))),
  );
  return {
    state: { tensors, steps: index.steps },
    average,
    history: index.history,
    best: { epoch: index.bestEpoch, weights },
  };
}
