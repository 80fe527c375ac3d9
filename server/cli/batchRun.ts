// Spreading `predict` over machines, and going on after an interruption.
import { InvalidArgumentError } from 'commander';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { preannotationPath } from '../project/work/preannotation';
import type { NoteTask } from '../project/files/tasks';
import { digest } from '../storage/files';
import { makeFolder, removeFile, saveFile } from '../storage/save';

export interface Shard {
  readonly number: number;
  readonly count: number;
}

export function parseShard(value: string): Shard {
  const [number, count] = (/^(\d+)\/(\d+)$/.exec(value) ?? []).slice(1).map(Number);
  if (!(number >= 1 && number <= count)) throw new InvalidArgumentError('It must be i/n, with i from 1 to n.');
  return { number, count };
}

/** By a hash of the name, so that a note added while the jobs wait their turn moves no other. */
export function isInShard({ name }: NoteTask, { number, count }: Shard): boolean {
  return parseInt(digest(name).slice(0, 8), 16) % count === number - 1;
}

function modified(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
}

/** An empty file, named after all that decides a run's output, marks when the run began, and goes when it ends. */
export class BatchRun {
  private readonly marker: string;
  private readonly began: number;

  constructor(
    private readonly out: string,
    identity: unknown,
  ) {
    this.marker = join(out, `.chronolens-predict-v1-${digest(JSON.stringify(identity))}`);
    makeFolder(out);
    if (modified(this.marker) === -Infinity) saveFile(this.marker, '');
    this.began = modified(this.marker);
  }

  /** True if this run wrote the note's output before it was interrupted, and the note has not changed since. */
  isDone(task: NoteTask): boolean {
    const { notePath, files } = task;
    const output = preannotationPath(this.out, task);
    const inputs = [notePath, ...files.map(({ path }) => path).filter((path) => path !== output)];
    return modified(output) > Math.max(this.began, ...inputs.map(modified));
  }

  finish(): void {
    removeFile(this.marker);
  }
}
