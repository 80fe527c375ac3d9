// One annotator's files for live learning: a cache that may be deleted, and the time at which they last started afresh.
import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { describeIssue } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import { removeFile, saveFile } from '../../storage/save';
import { makePrivateFolder, privateFolder } from '../models/privateFolder';

const startFile = z.object({
  formatVersion: z.literal(1, 'this release reads version 1; a later version needs a later Chronolens'),
  since: z.iso.datetime(),
});

export class LearningFiles {
  readonly cache: string;
  private readonly start: string;

  constructor(
    private readonly root: string,
    annotator: string,
  ) {
    const name = encodeURIComponent(annotator);
    this.cache = privateFolder(root, 'cache', `${name}.live.gz`);
    this.start = privateFolder(root, 'live', `${name}.json`);
  }

  prepareCache(): void {
    makePrivateFolder(this.root, 'cache');
  }

  removeCache(): void {
    if (existsSync(this.cache)) removeFile(this.cache);
  }

  /** In milliseconds; 0 if they never have. */
  startedAfreshAt(): number {
    if (!existsSync(this.start)) return 0;
    try {
      return Date.parse(startFile.parse(JSON.parse(readFileSync(this.start, 'utf8'))).since);
    } catch (error) {
      throw new Refusal(`Cannot read when live learning last started afresh: ${describeIssue(error)}.`, {
        file: this.start,
        advice: 'Start afresh again, or delete the file to learn from earlier work too.',
        cause: error,
      });
    }
  }

  startAfresh(): void {
    makePrivateFolder(this.root, 'live');
    const file: z.infer<typeof startFile> = { formatVersion: 1, since: new Date().toISOString() };
    saveFile(this.start, `${JSON.stringify(file)}\n`);
    this.removeCache();
  }
}
