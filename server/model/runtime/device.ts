import { execFile, type ExecFileException } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import { bundlePath, STARTER_MODEL } from './install';
import { namedPrecision, Scorer } from './scorer';
import type { Device } from './session';
import { remembered, stampOf, verdict, type GpuCheck } from './gpuChecks';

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
export type Question = ['find'] | ['race'] | ['compare', folder: string];

/** A software adapter can take a minute over the race. A GPU that has not finished by now has lost it. */
const RACE_MILLISECONDS = 10_000;
/** This loads the model up to three times, and compiles all its shaders. */
const COMPARISON_MILLISECONDS = 120_000;

export const LOST_RACE: GpuCheck = { usable: false, reason: 'the GPU is slower than the CPU here' };

async function probe(...question: Question): Promise<GpuCheck> {
  try {
    const timeout = question[0] === 'compare' ? COMPARISON_MILLISECONDS : RACE_MILLISECONDS;
    const { stdout } = await promisify(execFile)(process.execPath, [bundlePath('probe'), ...question], { timeout });
    return verdict.parse(JSON.parse(stdout.slice(stdout.lastIndexOf('{"'))));
  } catch (error) {
    return question[0] !== 'find' && (error as ExecFileException).killed
      ? LOST_RACE
      : { usable: false, reason: 'WebGPU crashed or did not answer', isTransient: true };
  }
}

/** WebGPU does not say whether its adapter is a software one, so it is raced against the CPU. */
async function judge(folder: string): Promise<GpuCheck> {
  const race = await remembered('race', () => probe('race'));
  if (!race.usable) return race;
  // A GPU that won on another day may be gone, and training could not fall back.
  const found = await probe('find');
  if (!found.usable) return found;
  const model = ['config.json', 'model.safetensors'].map((name) => stampOf(resolve(folder, name)));
  return remembered([model, namedPrecision()], () => probe('compare', resolve(folder)));
}

/** `auto` takes a GPU that is faster than the CPU, and gives its scores with the model in `folder`. */
export async function chooseDevice(choice: DeviceChoice, folder: string = STARTER_MODEL): Promise<ChosenDevice> {
  if (choice === 'cpu') return { device: 'cpu' };
  const { usable, precision, reason } = await (choice === 'auto' ? judge(folder) : probe('find'));
  if (!usable && choice === 'gpu')
    throw new Refusal(`Cannot use the GPU: ${reason}. Choose the device "auto" or "cpu".`);
  Scorer.trustsHalves = precision !== 'fp32';
  return { device: usable ? 'gpu' : 'cpu', reason };
}
