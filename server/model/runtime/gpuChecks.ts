// Remembers what trying the GPU showed, so that a start does not try it again.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { arch, cpus, homedir, hostname, release } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import * as z from 'zod';
import { dependencies, version } from '../../../package.json';
import { unlessRefused } from '../../core/base/refusal';
import { PRECISIONS } from '../network/inference';
import { makeFolder, saveFile } from '../../storage/save';
import { threadCount } from './session';

const FORMAT = { format: 'chronolens-gpu-verdicts', formatVersion: 1 } as const;
const MOST_VERDICTS = 50;
/** A race can be lost to a busy moment, and not every change of driver can be seen. */
const LIFE_MILLISECONDS = 7 * 24 * 3600 * 1000;

export const verdict = z.object({
  usable: z.boolean(),
  precision: z.enum(PRECISIONS).optional(),
  /** Why the GPU, or its fp16, is not to be used. */
  reason: z.string().optional(),
  /** It says nothing of the next try. */
  isTransient: z.boolean().optional(),
});
export type GpuCheck = z.infer<typeof verdict>;

const stored = z.object({
  format: z.literal(FORMAT.format),
  formatVersion: z.literal(FORMAT.formatVersion),
  verdicts: z.array(verdict.extend({ key: z.string(), at: z.number() })),
});

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Changes when the file is replaced, or the folder gains or loses an entry. */
export function stampOf(path: string): unknown {
  const stats = orNothing(() => statSync(path));
  return [path, stats?.size, stats?.ctimeMs];
}

/** WebGPU names neither its adapter nor its driver, so these are the traces that a new one leaves. */
function driverMarks(): unknown[] {
  const variables = Object.entries(process.env).filter(([name]) => /^(VK_|MESA_|NVIDIA_|DRI_PRIME|__NV_)/.test(name));
  const manifests = variables.flatMap(([name, value = '']) => (/FILE/.test(name) ? value.split(delimiter) : []));
  const installed = [
    '/etc/ld.so.cache',
    '/etc/vulkan/icd.d',
    '/usr/share/vulkan/icd.d',
    join(process.env.SystemRoot ?? '/', 'System32', 'DriverStore', 'FileRepository'),
  ];
  return [
    release(),
    variables.sort(),
    [...manifests, ...installed].map(stampOf),
    orNothing(() => readdirSync('/dev/dri')),
    orNothing(() => readFileSync('/proc/driver/nvidia/version', 'utf8')),
  ];
}

/** The machine is part of it, since those of a cluster share a home folder. */
function keyOf(question: unknown): string {
  const machine = [hostname(), arch(), cpus().at(0)?.model, threadCount()];
  const software = [version, dependencies['onnxruntime-node'], driverMarks()];
  return createHash('sha256')
    .update(JSON.stringify([question, machine, software]))
    .digest('hex');
}

function pathOfVerdicts(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'chronolens', 'gpu-verdicts.json');
}

function readVerdicts(): z.infer<typeof stored>['verdicts'] {
  const { verdicts = [] } = orNothing(() => stored.parse(JSON.parse(readFileSync(pathOfVerdicts(), 'utf8')))) ?? {};
  return verdicts.filter(({ at }) => Math.abs(Date.now() - at) < LIFE_MILLISECONDS);
}

/** A file that cannot be read or written only means asking again. */
export async function remembered(question: unknown, ask: () => Promise<GpuCheck>): Promise<GpuCheck> {
  const key = keyOf(question);
  const known = readVerdicts().find((each) => each.key === key);
  if (known) return known;
  const found = await ask();
  if (found.isTransient) return found;
  const verdicts = [{ key, at: Date.now(), ...found }, ...readVerdicts()].slice(0, MOST_VERDICTS);
  unlessRefused(() => {
    makeFolder(dirname(pathOfVerdicts()));
    saveFile(pathOfVerdicts(), `${JSON.stringify({ ...FORMAT, verdicts }, null, 2)}\n`);
  });
  return found;
}
