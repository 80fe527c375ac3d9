// `predict`, `retrain` and `timeline` as a user runs them, on ever more text.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { countWords } from '../../server/core/text/words';
import { bundlePath } from '../../server/model/runtime/install';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { addGoldNote, ANNOTATOR, scratchFolder } from '../workspace';
import type { Setup } from './model';

interface Usage {
  readonly seconds: number;
  readonly peakMegabytes: number;
}

const [CHARACTERS, MANY_NOTES] = [10_000, 2000];

function meter(command: readonly string[], cli: string = bundlePath('cli')): Usage {
  const values = ['--import', pathToFileURL(resolve('bench/speed/meter.js')).href, cli, ...command];
  const output = execFileSync(process.execPath, values, { encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
  return JSON.parse(output.slice(output.lastIndexOf('{'))) as Usage;
}

function predictCommand({ device }: Setup, texts: readonly string[]): string[] {
  const folder = scratchFolder();
  texts.forEach((text, i) => writeFileSync(join(folder, `note${i}.txt`), text));
  return ['predict', folder, '--out', scratchFolder(), '--device', device];
}

export function predict(setup: Setup, texts: readonly string[]): Usage {
  return meter([...predictCommand(setup, texts), '--model', setup.folder]);
}

/** With that build's own starter. */
export function predictBefore(setup: Setup, texts: readonly string[]): Usage {
  return meter(predictCommand(setup, texts), setup.before);
}

/** Of the starter, on completed hospital notes. */
export function retraining({ device, before }: Setup): object {
  const notes = readStarterCorpus('hospital')
    .dev.filter(({ text }) => countWords(text) >= 100)
    .slice(0, 20);
  const run = (cli?: string): Usage => {
    const folder = scratchFolder();
    notes.forEach((note, i) => addGoldNote(folder, { ...note, name: `note${i}` }));
    return meter(['retrain', folder, '--annotator', ANNOTATOR, '--device', device], cli);
  };
  const words = notes.reduce((sum, { text }) => sum + countWords(text), 0);
  return { notes: notes.length, words, ...run(), before: before && run(before) };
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
    return { once, tenfold, ratio };
  };
  const notes = (times: number): string[] => pieces(setup, 5 * times, CHARACTERS / 5);
  return { start, oneNote: compare((times) => [notes(times).join('\n')]), manyNotes: compare(notes) };
}

export function memory(setup: Setup): object {
  return { notes: MANY_NOTES, ...predict(setup, pieces(setup, MANY_NOTES, 150)) };
}

/** Of the starter's notes with their labels, each dated a day after the one before. */
export function timelines({ before }: Setup): object {
  const corpus = readStarterCorpus().train;
  const run = (notes: number, notesEach: number, cli?: string): Usage => {
    const folder = scratchFolder();
    const rows = Array.from({ length: notes }, (_, i) => {
      addGoldNote(folder, { ...corpus[i % corpus.length], name: `note${i}` });
      return `note${i},${Math.floor(i / notesEach)},${new Date(Date.UTC(2010, 0, i)).toISOString().slice(0, 10)}`;
    });
    writeFileSync(join(folder, 'notes.csv'), ['note,patient,date', ...rows].join('\n'));
    return meter(['timeline', folder], cli);
  };
  return {
    notes500: run(500, 10),
    notes5000: run(5000, 10),
    notes5000Before: before && run(5000, 10, before),
    onePatient500: run(500, 500),
    onePatient5000: run(5000, 5000),
  };
}
