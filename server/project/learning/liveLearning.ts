// One annotator's live learning in one folder. All that it knows follows from the files there.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { version } from '../../../package.json';
import { haveSameItems } from '../../core/base/collections';
import type { Adaptation } from '../../model/live/adaptation';
import { IncrementalFit } from '../../model/live/incrementalFit';
import type { LabelledSentence } from '../../model/live/labelledSentences';
import { OnlineLearner } from '../../model/live/onlineLearner';
import type { Learned, Learner } from '../../model/runtime/modelClient';
import type { Predictor } from '../../model/runtime/predictor';
import { digest } from '../../storage/files';
import { rulesStamp } from '../files/note';
import { readCache, writeCache } from './cache';
import { LearningFiles } from './learningFiles';
import { BLOCK, latestOf, ReviewReader, teachTheSame, type Remembered, type ReviewedNote } from './reviewed';
import { study } from './study';

type Pause = () => Promise<void>;

/** The share of suggestions that were kept is over this many notes. */
const RECENT_NOTES = 5;

export interface LiveOptions {
  /** For comparison: nothing is fitted, and only the thresholds move. */
  readonly onlyThresholds?: boolean;
  /** The paths of notes that are kept for a test. */
  readonly without?: ReadonlySet<string>;
}

export class LiveLearning {
  adaptation?: Adaptation;
  private readonly files?: LearningFiles;
  private readonly incremental: IncrementalFit;
  /** Of the last reading of the whole folder. */
  private basis?: string;
  private notes = new Map<string, ReviewedNote>();
  private isFull = false;
  private studied = new Map<string, { note: ReviewedNote; wanted: readonly number[]; examples: LabelledSentence[] }>();
  private examples?: readonly LabelledSentence[];
  private revision = '';
  private updatesDue = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly model: Predictor,
    private readonly learner: Learner,
    private readonly options: LiveOptions = {},
  ) {
    this.files = learner.folder === undefined ? undefined : new LearningFiles(learner.folder, learner.annotator);
    this.incremental = new IncrementalFit(() => OnlineLearner.of(model.model, !options.onlyThresholds));
  }

  /** The model, with what has been learned so far. */
  get predictor(): Predictor {
    return this.model.adapted(this.adaptation);
  }

  get hasCache(): boolean {
    return this.files !== undefined && existsSync(this.files.cache);
  }

  /** The next update reads the whole folder. */
  readAllAgain(): void {
    this.basis = undefined;
  }

  /** Catches up with these notes' files, and the first time with the whole folder's. */
  update(paths: readonly string[] = [], pause: Pause = () => Promise.resolve()): Promise<Learned> {
    this.updatesDue++;
    return this.inTurn(async () => {
      this.updatesDue--;
      await this.read(paths, pause);
      const { remembered, isFull } = latestOf(this.notes.values());
      [this.notes, this.isFull] = [new Map(remembered.map(([note]) => [note.path, note])), isFull];
      await this.learn(remembered, pause);
      return this.describe(remembered);
    });
  }

  /** Learns ahead what will be left once the oldest note drops out, so that no update waits for that. It gives way to one. */
  prepare(pause: Pause = () => Promise.resolve()): Promise<void> {
    return this.inTurn(async () => {
      if (!this.isFull) return;
      const [oldest = [], ...others] = [...this.studied.values()].map(({ examples }) => examples);
      const left = [...oldest.slice(BLOCK), ...others.flat()];
      await this.incremental.prepare(left, () => pause().then(() => this.updatesDue === 0));
    });
  }

  loadCache(): void {
    if (this.files)
      this.adaptation = readCache(this.files.cache, this.basisFrom(this.start()), this.model.model.config.labels);
  }

  saveCache(): void {
    const { files, adaptation, basis } = this;
    if (!files || basis === undefined) return;
    if (!adaptation) return files.removeCache();
    files.prepareCache();
    writeCache(files.cache, basis, adaptation);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => undefined);
    return done;
  }

  /** What a retrained model has learned from counts too, since it may not have learned all of it. */
  private start(): number {
    return this.files?.startedAfreshAt() ?? 0;
  }

  /** All that decides which reviews count, and what they teach. */
  private basisFrom(since: number): string {
    const { folder } = this.learner;
    return digest(JSON.stringify([version, this.model.model.config, since, folder && rulesStamp(folder)]));
  }

  private async read(paths: readonly string[], pause: Pause): Promise<void> {
    const since = this.start();
    const basis = this.basisFrom(since);
    const reader = new ReviewReader(this.learner, since, this.options.without);
    const follow = (path: string): void => {
      const note = reader.at(path);
      if (!note) this.notes.delete(path);
      else if (!teachTheSame(note, this.notes.get(path))) this.notes.set(path, note);
    };
    paths.forEach(follow);
    const hasRoomAgain = this.isFull && !latestOf(this.notes.values()).isFull;
    if (basis === this.basis && !hasRoomAgain) return;
    this.notes = new Map((await reader.latest(pause)).map((note) => [note.path, note]));
    // An open note may lie outside the folder.
    paths.forEach(follow);
    this.basis = basis;
  }

  private async learn(remembered: readonly Remembered[], pause: Pause): Promise<void> {
    const studied: typeof this.studied = new Map();
    for (const [note, wanted] of remembered) {
      const known = this.studied.get(note.path);
      const isKnown = known?.note === note && known.examples.length === wanted.length;
      const found = isKnown
        ? known.examples
        : await study(this.model, note.note, note.sentences, wanted, { dating: note.dating, beforeBatch: pause });
      // The fit goes on from the last sentence that is the very same.
      const examples = found.map((example, i) => {
        const before = known?.examples[known.wanted.indexOf(wanted[i])];
        return before && isDeepStrictEqual(example, before) ? before : example;
      });
      studied.set(note.path, { note, wanted, examples });
    }
    this.studied = studied;
    const examples = [...studied.values()].flatMap((each) => each.examples);
    if (this.examples && haveSameItems(examples, this.examples)) return;
    const adaptation = examples.length > 0 ? await this.incremental.fit(examples, pause) : undefined;
    if (adaptation ?? this.adaptation) this.revision = randomUUID();
    [this.examples, this.adaptation] = [examples, adaptation];
  }

  private describe(remembered: readonly Remembered[]): Learned {
    const reviews = remembered.slice(-RECENT_NOTES).flatMap(([{ reviews }]) => reviews);
    const total = (count: 'offered' | 'kept'): number => reviews.reduce((sum, review) => sum + (review[count] ?? 0), 0);
    return {
      revision: this.revision,
      sentences: this.examples?.length ?? 0,
      notes: remembered.length,
      isFull: this.isFull,
      offered: total('offered'),
      kept: total('kept'),
    };
  }
}
