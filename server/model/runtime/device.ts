import { resolve } from 'node:path';
import { messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import { startChild } from './childProcess';
import { cachedCheck, stampOf, type GpuCheck } from './gpuChecks';
import { STARTER_MODEL } from './install';
import { namedPrecision, Scorer } from './scorer';
import type { Device } from './session';

export const DEVICE_CHOICES = ['auto', 'cpu', 'gpu'] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

export interface ChosenDevice {
  readonly device: Device;
  /** Why `auto` did not take the GPU, or did not take its fp16. */
  readonly reason?: string;
}

/** With `auto`, the first failure on the GPU moves all later work to the CPU. With `gpu` there is no fallback. */
export class GpuFallback {
  /** How the GPU failed, once it has. */
  reason?: string;

  constructor(private readonly choice: DeviceChoice) {}

  get device(): DeviceChoice {
    return this.reason ? 'cpu' : this.choice;
  }

  /** Records a failure on `device`, and says whether to retry on the CPU. */
  switchesToCpu(device: Device, error: unknown): boolean {
    if (device !== 'gpu' || this.choice !== 'auto') return false;
    this.reason ??= `the GPU failed: ${messageOf(error).split('\n')[0]}`;
    return true;
  }
}

/** `find` only opens the GPU, `race` times it against the CPU, and `compare` checks a model's scores against the CPU's. */
export type Probe = ['find'] | ['race'] | ['compare', folder: string];

export interface ProbeApi {
  run(probe: Probe): Promise<GpuCheck>;
}

/** A software adapter can take a minute over the race. A GPU that has not finished by now has lost it. */
const RACE_MILLISECONDS = 10_000;
/** This loads the model up to three times, and compiles all its shaders. */
const COMPARISON_MILLISECONDS = 120_000;

export const NO_GPU = 'WebGPU found no GPU';
export const LOST_RACE: GpuCheck = { usable: false, reason: 'the GPU is slower than the CPU here' };

async function runProbe(...probe: Probe): Promise<GpuCheck> {
  const timeout = AbortSignal.timeout(probe[0] === 'compare' ? COMPARISON_MILLISECONDS : RACE_MILLISECONDS);
  try {
    const { rpc, kill } = startChild<ProbeApi>('probe', timeout);
    return await rpc.run(probe).finally(kill);
  } catch {
    return probe[0] !== 'find' && timeout.aborted
      ? LOST_RACE
      : { usable: false, reason: 'WebGPU crashed or did not answer', isTransient: true };
  }
}

/** WebGPU does not say whether its adapter is a software one, so it is raced against the CPU. */
async function checkGpu(folder: string): Promise<GpuCheck> {
  const race = await cachedCheck('race', () => runProbe('race'));
  if (!race.usable) return race;
  // The GPU may have gone since the race was cached, and training has no fallback to the CPU.
  const found = await runProbe('find');
  if (!found.usable) return found;
  const model = ['config.json', 'model.safetensors'].map((name) => stampOf(resolve(folder, name)));
  return cachedCheck([model, namedPrecision()], () => runProbe('compare', resolve(folder)));
}

/** `auto` takes a GPU that is faster than the CPU, and gives its scores with the model in `folder`. */
export async function chooseDevice(choice: DeviceChoice, folder: string = STARTER_MODEL): Promise<ChosenDevice> {
  if (choice === 'cpu') return { device: 'cpu' };
  const { usable, precision, reason } = await (choice === 'auto' ? checkGpu(folder) : runProbe('find'));
  if (!usable && choice === 'gpu')
    throw new Refusal(`Cannot use the GPU: ${reason}. Choose the device "auto" or "cpu".`);
  Scorer.allowsFp16 = precision !== 'fp32';
  return { device: usable ? 'gpu' : 'cpu', reason };
}
