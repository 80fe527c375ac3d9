import { resolve } from 'node:path';
import { messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import { startChild } from './childProcess';
import { STARTER_MODEL } from './install';
import { namedPrecision, Scorer } from './scorer';
import type { Device } from './session';
import { remembered, stampOf, type GpuCheck } from './gpuChecks';

export const DEVICE_CHOICES = ['auto', 'cpu', 'gpu'] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

export interface ChosenDevice {
  readonly device: Device;
  /** Why `auto` did not take the GPU, or did not take its fp16. */
  readonly reason?: string;
}

/** `auto` leaves a GPU that fails, and stays on the CPU from then on. One that was asked for by name is not left. */
export class GpuFallback {
  /** Why the GPU was left, once it has been. */
  reason?: string;

  constructor(private readonly choice: DeviceChoice) {}

  get device(): DeviceChoice {
    return this.reason ? 'cpu' : this.choice;
  }

  /** Whether to try again, on the CPU, what has failed on this device. */
  leaves(device: Device, error: unknown): boolean {
    if (device !== 'gpu' || this.choice !== 'auto') return false;
    this.reason ??= `the GPU failed: ${messageOf(error).split('\n')[0]}`;
    return true;
  }
}

/** `find` only opens the GPU. `compare` is followed by a model's folder. */
export type Probe = ['find'] | ['race'] | ['compare', folder: string];

export interface ProbeApi {
  run(probe: Probe): Promise<GpuCheck>;
}

/** A software adapter can take a minute over the race. A GPU that has not finished by now has lost it. */
const RACE_MILLISECONDS = 10_000;
/** This loads the model up to three times, and compiles all its shaders. */
const COMPARISON_MILLISECONDS = 120_000;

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
async function judge(folder: string): Promise<GpuCheck> {
  const race = await remembered('race', () => runProbe('race'));
  if (!race.usable) return race;
  // A GPU that won on another day may be gone, and training could not fall back.
  const found = await runProbe('find');
  if (!found.usable) return found;
  const model = ['config.json', 'model.safetensors'].map((name) => stampOf(resolve(folder, name)));
  return remembered([model, namedPrecision()], () => runProbe('compare', resolve(folder)));
}

/** `auto` takes a GPU that is faster than the CPU, and gives its scores with the model in `folder`. */
export async function chooseDevice(choice: DeviceChoice, folder: string = STARTER_MODEL): Promise<ChosenDevice> {
  if (choice === 'cpu') return { device: 'cpu' };
  const { usable, precision, reason } = await (choice === 'auto' ? judge(folder) : runProbe('find'));
  if (!usable && choice === 'gpu')
    throw new Refusal(`Cannot use the GPU: ${reason}. Choose the device "auto" or "cpu".`);
  Scorer.trustsHalves = precision !== 'fp32';
  return { device: usable ? 'gpu' : 'cpu', reason };
}
