// Options and habits that the commands share.
import { InvalidArgumentError, Option } from 'commander';
import { once } from 'node:events';
import { datingWarnings } from '../core/time/dateChecks';
import type { Dating, Readings } from '../core/time/reader';
import { chooseDevice, DEVICE_CHOICES, NO_GPU, type DeviceChoice } from '../model/runtime/device';
import type { Device } from '../model/runtime/session';
import { describePassedOver, type PassedOver } from '../project/files/passedOver';

export function deviceOption(): Option {
  return new Option(
    '--device <device>',
    'where the model runs; auto takes the GPU if it is faster and gives the same scores',
  )
    .choices(DEVICE_CHOICES)
    .default('auto');
}

export function encodingOption(): Option {
  return new Option('--encoding <name>', "the notes' encoding, such as windows-1252").default('utf-8');
}

export function seedOption(): Option {
  return new Option('--seed <number>', 'makes a run repeatable').default(1).argParser((value) => {
    if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
    return Number(value);
  });
}

/** Wipes a progress bar off the terminal's line. */
export const CLEAR_LINE: string = process.stderr.isTTY ? '\r\x1b[K' : '';

let hasBar = false;

export function drawBar(bar: string): void {
  process.stderr.write(CLEAR_LINE + bar);
  hasBar = true;
}

export function wipeBar(): void {
  if (hasBar) process.stderr.write(CLEAR_LINE);
  hasBar = false;
}

/** Progress and warnings go to standard error, so that standard output holds only results. */
export function say(message: string): void {
  wipeBar();
  process.stderr.write(`${message}\n`);
}

export async function announceDevice(choice: DeviceChoice, modelFolder?: string): Promise<Device> {
  const { device, reason } = await chooseDevice(choice, modelFolder);
  const precision = device === 'gpu' && reason ? ' in fp32' : '';
  if (reason !== NO_GPU) say(`Running on the ${device.toUpperCase()}${precision}${reason ? ` (${reason})` : ''}.`);
  return device;
}

/** A bad note is named and the rest go on; the command then fails at its end. */
export function sayFailure({ reason }: Pick<PassedOver, 'reason'>): void {
  say(`chronolens: ${reason}`);
  process.exitCode = 1;
}

export function sayPassedOver(items: readonly PassedOver[]): void {
  for (const line of describePassedOver(items)) say(line);
}

/** Waits for a slow reader, so that a long result is not held in memory. */
export async function print(result: string): Promise<void> {
  if (process.stdout.isTTY) wipeBar();
  if (!process.stdout.write(result)) await once(process.stdout, 'drain');
}
export function unreadDates(note: string, dating: Dating, readings: Readings): string[] {
  return datingWarnings(dating, readings).map((warning) => `warning: ${note}: ${warning}`);
}
