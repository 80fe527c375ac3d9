// `predict` as a user runs it, on ever more text.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundlePath } from '../../server/runtime/install';
import { scratchFolder } from '../workspace';
import type { Setup } from './model';

interface Usage {
  readonly seconds: number;
  readonly secondsInRuntime: number;
  readonly peakMegabytes: number;
}

const [CHARACTERS, MANY_NOTES] = [10_000, 2000];

function predict({ device }: Setup, texts: readonly string[]): Usage {
  const folder = scratchFolder();
  texts.forEach((text, i) => writeFileSync(join(folder, `note${i}.txt`), text));
  const meter = pathToFileURL(resolve('bench/speed/meter.js')).href;
  const values = [
    '--import',
    meter,
    bundlePath('cli'),
    'predict',
    folder,
    '--out',
    scratchFolder(),
    '--device',
    device,
  ];
  return JSON.parse(execFileSync(process.execPath, values, { encoding: 'utf8', stdio: 'pipe' })) as Usage;
}

/** Pieces of about this length, which start over when the text runs out. */
function pieces({ texts }: Setup, count: number, length: number): string[] {
  const text = texts.join('\n');
  return Array.from({ length: count }, (_, i) => {
    const start = (i * length) % Math.max(1, text.length - 2 * length);
    return text.slice(start, start + length * (0.5 + (i % 5) / 4));
  });
}

/** The time to start is taken off, since it would flatter the ratios. */
export function scaling(setup: Setup): object {
  const start = predict(setup, ['A note.']).seconds;
  const compare = (make: (times: number) => string[]): object => {
    const [once, tenfold] = [1, 10].map((times) => predict(setup, make(times)));
    const ratio = (tenfold.seconds - start) / (once.seconds - start);
    return { once, tenfold, ratio, shareInRuntime: tenfold.secondsInRuntime / tenfold.seconds };
  };
  const notes = pieces(setup, 5, CHARACTERS / 5);
  const repeated = (times: number): string[] => Array.from({ length: times }, () => notes).flat();
  return { start, oneNote: compare((times) => [repeated(times).join('\n')]), manyNotes: compare(repeated) };
}

export function memory(setup: Setup): object {
  return { notes: MANY_NOTES, ...predict(setup, pieces(setup, MANY_NOTES, 150)) };
}
