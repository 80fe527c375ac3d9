import { execFile, type ExecFileException } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf } from '../base/errors';
import { Refusal } from '../base/refusal';
import { bundlePath } from './install';
import type { Device } from './session';

export const DEVICE_CHOICES = ['auto', 'cpu', 'gpu'] as const;
export type DeviceChoice = (typeof DEVICE_CHOICES)[number];

export interface ChosenDevice {
  readonly device: Device;
  /** Why `auto` did not take the GPU. */
  readonly reason?: string;
}

export interface Probe {
  readonly failure?: string;
  readonly gpuIsFaster?: boolean;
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

/** A software adapter can take a minute over the race. A GPU that has not finished by now has lost it. */
const PROBE_MILLISECONDS = 10_000;

async function runProbe(race: boolean): Promise<Probe> {
  try {
    const values = [bundlePath('probe'), ...(race ? ['race'] : [])];
    const { stdout } = await promisify(execFile)(process.execPath, values, { timeout: PROBE_MILLISECONDS });
    return JSON.parse(stdout.slice(stdout.lastIndexOf('{"'))) as Probe;
  } catch (error) {
    return race && (error as ExecFileException).killed
      ? { gpuIsFaster: false }
      : { failure: 'WebGPU crashed or did not answer' };
  }
}

/** WebGPU does not say whether its adapter is a software one, so `auto` races it against the CPU. */
export async function chooseDevice(choice: DeviceChoice): Promise<ChosenDevice> {
  if (choice === 'cpu') return { device: 'cpu' };
  const { failure, gpuIsFaster } = await runProbe(choice === 'auto');
  if (failure && choice === 'gpu')
    throw new Refusal(`Cannot use the GPU: ${failure}. Choose the device "auto" or "cpu".`);
  return choice === 'gpu' || gpuIsFaster
    ? { device: 'gpu' }
    : { device: 'cpu', reason: failure ?? 'the GPU is slower than the CPU here' };
}
