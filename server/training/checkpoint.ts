// The state of an unfinished run. Only the run that wrote it, with the same notes and settings, resumes from it.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Tensors } from '../graph/graph';
import { readSafetensors } from '../model/safetensors';
import { writeWeights } from '../runtime/modelFolder';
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

export async function saveCheckpoint(
  folder: string,
  fingerprint: string,
  { state, average, history, best }: Checkpoint,
): Promise<void> {
  const index: Index = { version: VERSION, fingerprint, steps: state.steps, history, bestEpoch: best.epoch };
  const files = filesOf(index);
  await mkdir(folder, { recursive: true });
  for (const [i, tensors] of [state.tensors, average, best.weights].entries())
    await writeWeights(join(folder, files[i]), tensors, 'F32');
  await writeFileAtomic(join(folder, INDEX), JSON.stringify(index));
  for (const name of await readdir(folder)) {
    if (name !== INDEX && !files.includes(name)) await rm(join(folder, name));
  }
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
