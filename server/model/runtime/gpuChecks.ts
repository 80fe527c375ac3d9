// Caches the results of GPU checks on disk, so that a start does not repeat them.
import * as z from 'zod';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { arch, cpus, hostname, release } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { dependencies, version } from '../../../package.json';
import { unlessRefused } from '../../core/base/refusal';
import { ifPossible } from '../../storage/retry';
import { makeFolder, saveFile } from '../../storage/save';
import { PRECISIONS } from '../network/inference';
import { cachePath } from './install';
import { threadCount } from './session';

const FORMAT = { format: 'chronolens-gpu-verdicts', formatVersion: 1 } as const;
const FILE = 'gpu-verdicts.json';
const MOST_CHECKS = 50;
/** Results expire, since a busy GPU can time as slow, and not every change of driver can be detected. */
const LIFE_MILLISECONDS = 7 * 24 * 3600 * 1000;

const gpuCheck = z.object({
  usable: z.boolean(),
  precision: z.enum(PRECISIONS).optional(),
  /** Why the GPU, or its fp16, is not to be used. */
  reason: z.string().optional(),
  /** The next try may succeed, so the result is not cached. */
  isTransient: z.boolean().optional(),
});
export type GpuCheck = z.infer<typeof gpuCheck>;

const stored = z.object({
  format: z.literal(FORMAT.format),
  formatVersion: z.literal(FORMAT.formatVersion),
  verdicts: z.array(gpuCheck.extend({ key: z.string(), at: z.number() })),
});

/** Changes when the file is replaced, or the folder gains or loses an entry. */
export function stampOf(path: string): unknown {
  const stats = ifPossible(() => statSync(path));
  return [path, stats?.size, stats?.ctimeMs];
}

/** WebGPU names neither its adapter nor its driver, so this gathers the files and variables that change with them. */
function driverFingerprint(): unknown[] {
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
    ifPossible(() => readdirSync('/dev/dri')),
    ifPossible(() => readFileSync('/proc/driver/nvidia/version', 'utf8')),
  ];
}

/** The key includes the machine, since the machines of a cluster share a home folder. */
function keyOf(subject: unknown): string {
  const machine = [hostname(), arch(), cpus().at(0)?.model, threadCount()];
  const software = [version, dependencies['onnxruntime-node'], driverFingerprint()];
  return createHash('sha256')
    .update(JSON.stringify([subject, machine, software]))
    .digest('hex');
}

function readChecks(): z.infer<typeof stored>['verdicts'] {
  try {
    const file = stored.safeParse(ifPossible((): unknown => JSON.parse(readFileSync(cachePath(FILE), 'utf8'))));
    return file.data?.verdicts.filter(({ at }) => Math.abs(Date.now() - at) < LIFE_MILLISECONDS) ?? [];
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

/** A file that cannot be read or written only means checking again. */
export async function cachedCheck(subject: unknown, check: () => Promise<GpuCheck>): Promise<GpuCheck> {
  const key = keyOf(subject);
  const known = readChecks().find((each) => each.key === key);
  if (known) return known;
  const found = await check();
  if (found.isTransient) return found;
  const verdicts = [{ key, at: Date.now(), ...found }, ...readChecks()].slice(0, MOST_CHECKS);
  unlessRefused(() => {
    makeFolder(dirname(cachePath(FILE)));
    saveFile(cachePath(FILE), `${JSON.stringify({ ...FORMAT, verdicts }, null, 2)}\n`);
  });
  return found;
}
