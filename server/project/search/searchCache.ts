// What searches have read of a folder's files, so that the next need not parse them. It holds no note text, and may be deleted.
import { readFileSync } from 'node:fs';
import { version } from '../../../package.json';
import { unlessRefused } from '../../core/base/refusal';
import { OWNER_ONLY } from '../../storage/access';
import { ifPossible } from '../../storage/retry';
import { saveFiles } from '../../storage/save';
import { makePrivateFolder, privateFolder } from '../models/privateFolder';
import { loginName } from '../settings';

/** With the release, since another may read the same file differently. */
const HEADER = JSON.stringify({ format: 'chronolens-search-cache', version: 2, release: version });
/** Fewer are soon read again, so a small folder is left without a cache. */
const LEAST_NEWS_TO_SAVE = 50;

interface Kept {
  readonly stamp: string;
  /** It is parsed only when it is asked for. */
  readonly json: string;
  readonly mayBeSaved: boolean;
}

export type News = readonly (readonly [key: string, kept: Kept])[];

/** After the header, a line has a file's path as JSON, its stamp and what was read of it, with tabs between them. */
function readKept(path: string): Map<string, Kept> {
  const lines = ifPossible(() => readFileSync(path).toString().split('\n')) ?? [];
  const records = lines[0] === HEADER ? lines.slice(1).map((line) => line.split('\t')) : [];
  return new Map(records.map(([key, stamp, json]) => [key, { stamp, json, mayBeSaved: true }]));
}

export class SearchCache {
  private readonly path: string;
  private readonly kept: Map<string, Kept>;
  private readonly news: News[number][] = [];
  private unsaved = 0;

  constructor(readonly folder: string) {
    this.path = privateFolder(folder, 'cache', `${loginName()}.search.tsv`);
    this.kept = readKept(this.path);
  }

  /** What `read` gave for this file, while `stamp` is the same. It must be plain data. */
  of<T>(file: string, stamp: string, read: () => T, mayBeSaved: (value: T) => boolean = () => true): T {
    const key = JSON.stringify(file);
    const known = this.kept.get(key);
    try {
      if (known?.stamp === stamp) return JSON.parse(known.json) as T;
    } catch (error) {
      // A line that was cut short is read again from its file.
      if (!(error instanceof SyntaxError)) throw error;
    }
    const value = read();
    const kept = { stamp, json: JSON.stringify(value), mayBeSaved: mayBeSaved(value) };
    this.kept.set(key, kept);
    this.news.push([key, kept]);
    return value;
  }

  /** What was read since the last call. A worker's goes to the cache that is saved. */
  takeNews(): News {
    return this.news.splice(0);
  }

  add(news: News): void {
    for (const [key, kept] of news) this.kept.set(key, kept);
    this.unsaved += news.filter(([, { mayBeSaved }]) => mayBeSaved).length;
  }

  /** Forgets all but these files. A folder that cannot be written is only slower to search. */
  save(files: () => readonly string[]): void {
    if (this.unsaved < LEAST_NEWS_TO_SAVE) return;
    this.unsaved = 0;
    const present = new Set(files().map((file) => JSON.stringify(file)));
    const lines = [...this.kept]
      .filter(([key, { mayBeSaved }]) => mayBeSaved && present.has(key))
      .map(([key, { stamp, json }]) => [key, stamp, json].join('\t'));
    const content = [HEADER, ...lines].join('\n');
    unlessRefused(() => {
      makePrivateFolder(this.folder, 'cache');
      saveFiles([{ path: this.path, content, access: OWNER_ONLY }]);
    });
  }
}
