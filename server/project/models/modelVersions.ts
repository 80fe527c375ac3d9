// .chronolens/models: the workspace's trained models, which never change, and an index that points to the active one.
import { accessSync, constants, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { describeIssue } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import { STARTER_MODEL } from '../../model/runtime/install';
import { fileError } from '../../storage/files';
import { codeOf, ifPossible } from '../../storage/retry';
import { renameFile, saveFile } from '../../storage/save';
import { isRunning } from '../../storage/saveLock';
import { makePrivateFolder, privateFolder } from './privateFolder';

/** Stands for the base model in lists of versions. */
export const BASE = 'base';
/** The large model, once it is built here. It is the base for as long as the history has it, so a roll back undoes both. */
export const LARGE = 'large';
const FORMAT_VERSION = 2;
const VERSION_NAME = /^v\d+$/;

const modelIndex = z.object({
  formatVersion: z.literal(
    [1, FORMAT_VERSION],
    'this release reads versions 1 and 2; a later version needs a later Chronolens',
  ),
  /** The versions that have been active, the current one last. */
  history: z.array(z.union([z.literal([BASE, LARGE]), z.string().regex(VERSION_NAME)])),
  /** Numbers are not used again, since decisions name the model that suggested. */
  lastNumber: z.int().nonnegative(),
  /** The folder that retraining starts from, if not the starter's or the large model's. */
  base: z.string().optional(),
});

type ModelIndex = z.infer<typeof modelIndex>;

/** Whether it is the starter or the large model, which have learned from no project's notes. */
export function isShipped(folder: string): boolean {
  const path = resolve(folder);
  return path === STARTER_MODEL || path === privateFolder(join(path, '..', '..', '..'), 'models', LARGE);
}

/** The model that a history leaves active. */
function activeAfter(history: readonly string[]): string {
  const last = history.at(-1) ?? BASE;
  return last === LARGE ? BASE : last;
}

function withoutRepeats(history: readonly string[]): string[] {
  return history.filter((name, i) => name !== activeAfter(history.slice(0, i)));
}

export class ModelVersions {
  private readonly folder: string;

  constructor(private readonly root: string) {
    this.folder = privateFolder(root, 'models');
  }

  /** Those in use at this path: of the nearest folder at or above it that has any, else those that it would have itself. */
  static near(path: string): ModelVersions {
    for (let folder = resolve(path); dirname(folder) !== folder; folder = dirname(folder)) {
      const versions = new ModelVersions(folder);
      if (existsSync(join(versions.folder, 'index.json')) || versions.names().length > 0) return versions;
    }
    return new ModelVersions(path);
  }

  get active(): string {
    return activeAfter(this.index().history);
  }

  get nextName(): string {
    return `v${Math.max(this.index().lastNumber, ...this.names().map((name) => Number(name.slice(1)))) + 1}`;
  }

  /** Oldest first. */
  names(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder).filter((name) => VERSION_NAME.test(name)) : [];
    return names.sort((a, b) => Number(a.slice(1)) - Number(b.slice(1)));
  }

  /** Every model that can be chosen, newest first. The large one has a name of its own only while it is not the base. */
  choices(): string[] {
    const isSpare = existsSync(this.folderOf(LARGE)) && this.folderOf(LARGE) !== this.folderOf(BASE);
    return [...this.names().reverse(), ...(isSpare ? [LARGE] : []), BASE];
  }

  folderOf(name: string): string {
    if (name !== BASE) return join(this.folder, name);
    const { history, base = STARTER_MODEL } = this.index();
    return history.includes(LARGE) ? this.folderOf(LARGE) : base;
  }

  /** The folder appears whole or not at all, so a run that is killed or fills the disk changes nothing. */
  add(name: string, write: (folder: string) => void): void {
    const staging = join(this.folder, `unfinished-${process.pid}`);
    this.prepare();
    try {
      this.removeUnfinished();
      write(staging);
      // Only a large model that no longer loads is ever replaced.
      if (name === LARGE) rmSync(this.folderOf(name), { recursive: true, force: true });
      renameFile(staging, this.folderOf(name));
    } catch (error) {
      ifPossible(() => this.removeUnfinished());
      throw codeOf(error) ? fileError('save the model', this.folder, error) : error;
    }
    if (name !== LARGE) this.update({ lastNumber: Number(name.slice(1)) });
  }

  /** The large model also becomes the base. */
  activate(chosen: string): void {
    const name = this.require(chosen);
    if (name !== this.active) this.update({ history: [...this.index().history, name] });
  }

  /** Goes back to the model that was active before, and returns its name. */
  rollBack(): string {
    if (this.index().history.length === 0) throw new Refusal('There is no earlier model to go back to.');
    this.update({ history: this.index().history.slice(0, -1) });
    return this.active;
  }

  delete(chosen: string): void {
    const name = this.require(chosen);
    if (name === BASE) throw new Refusal('The base model cannot be deleted.');
    if (name === this.active) throw new Refusal(`${name} is the active model. Switch to another first.`);
    this.update({ history: withoutRepeats(this.index().history.filter((other) => other !== name)) });
    rmSync(this.folderOf(name), { recursive: true });
  }

  /** With no folder, the starter is the base again. */
  setBase(folder?: string): void {
    const history = withoutRepeats(this.index().history.map((name) => (name === LARGE ? BASE : name)));
    this.update({ history, base: folder && resolve(folder) });
  }

  /** Also finds out early whether the workspace can be written to. */
  prepare(): void {
    makePrivateFolder(this.root, 'models');
    try {
      accessSync(this.folder, constants.W_OK);
    } catch (error) {
      throw fileError('save models', this.folder, error);
    }
  }

  /** What this process, or one that has died, was saving. */
  private removeUnfinished(): void {
    for (const entry of readdirSync(this.folder)) {
      const pid = Number(/^unfinished-(\d+)$/.exec(entry)?.[1]);
      if (pid === process.pid || (pid > 0 && !isRunning(pid))) rmSync(join(this.folder, entry), { recursive: true });
    }
  }

  /** Its name among the choices. */
  private require(name: string): string {
    if (name === LARGE && this.folderOf(LARGE) === this.folderOf(BASE)) return BASE;
    if (this.choices().includes(name)) return name;
    const advice = name === LARGE ? 'Run "Get the Large Model", or give --get large.' : undefined;
    throw new Refusal(`There is no model ${name}. The models are ${this.choices().reverse().join(', ')}.`, { advice });
  }

  private index(): ModelIndex {
    const path = join(this.folder, 'index.json');
    try {
      return existsSync(path)
        ? modelIndex.parse(JSON.parse(readFileSync(path, 'utf8')))
        : { formatVersion: FORMAT_VERSION, history: [], lastNumber: 0 };
    } catch (error) {
      throw new Refusal(`Cannot read the list of models: ${describeIssue(error)}.`, {
        file: path,
        advice: 'Delete it to go back to the starter; the trained models stay.',
        cure: 'openFile',
        cause: error,
      });
    }
  }

  private update(change: Partial<ModelIndex>): void {
    const index = { ...this.index(), ...change, formatVersion: FORMAT_VERSION };
    this.prepare();
    saveFile(join(this.folder, 'index.json'), `${JSON.stringify(index, null, 2)}\n`);
  }
}
