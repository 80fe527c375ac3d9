import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { LinkRef, Mention } from '../../core/annotation/annotations';
import type { Relating, Tagging, Thresholds } from '../../core/annotation/candidates';
import { extent, holds, overlaps, type Range } from '../../core/text/span';
import { withDocTime } from '../../core/time/header';
import type { Dating } from '../../core/time/reader';
import type { Adaptation } from '../live/adaptation';
import { inheritedAdaptation } from '../live/inherited';
import { wordsOf } from '../live/rejections';
import { PRIOR_FLOOR } from '../live/rows';
import {
  decodeRelations,
  decodeAllTags,
  decodeWords,
  MIN_SCORE,
  type ScoredEntities,
  type ScoredWords,
} from '../network/decode';
import type { Model } from '../network/model';
import { relationWindows } from '../network/multiPass';
import { Prediction, type GivenEntity } from '../network/prediction';
import {
  bySection,
  encodeSections,
  modelledMentions,
  placeEntities,
  rangeOf,
  taggingWindows,
  type EncodedSection,
  type Window,
  type WindowScores,
} from '../network/windows';
import { Scorer, type ScorerOptions } from './scorer';
import type { Device } from './session';

export interface Job {
  /** Asks for the results in this part of the text alone. */
  readonly within?: Range;
  /** What the project says of the note's dates. */
  readonly dating?: Dating;
  /** Awaited before each batch. It may hold the job back, or end it by throwing. */
  readonly beforeBatch?: () => Promise<void>;
}

export interface PredictorOptions extends ScorerOptions {
  /** The words of the recent windows to remember, so that an entity edit reruns only those it touches. It may be Infinity. */
  readonly cachedWords?: number;
}

/** Their shared vectors take 40 MB in the starter. */
const SHARED_WORDS = 20_000;

function windowKey({ words, entities }: Window): string {
  const content = [
    words.map(({ pieces, shape, end }, i) => [pieces, shape, words[i + 1]?.start === end]),
    entities.map(({ type, first, last, side }) => [type, first, last, side]),
  ];
  return createHash('sha1').update(JSON.stringify(content)).digest('base64');
}

/** A model, ready to run on notes. */
export class Predictor {
  private constructor(
    readonly model: Model,
    readonly scorer: Scorer,
    private readonly cache: Map<string, WindowScores> | LRUCache<string, WindowScores> | undefined,
    private readonly encoded: { text: string; sections: EncodedSection[] },
    private readonly inherited: Adaptation | undefined,
    private readonly adaptation: Adaptation | undefined = inherited,
  ) {}

  static async open(model: Model, device: Device, options: PredictorOptions = {}): Promise<Predictor> {
    const windowsOf = (words: number = 0): number => Math.ceil(words / model.config.architecture.windowWords);
    const max = windowsOf(options.cachedWords);
    const scorer = await Scorer.open(model, device, { sharedWindows: windowsOf(SHARED_WORDS), ...options });
    // LRUCache takes neither 0 nor Infinity as its size.
    const cache =
      max === 0
        ? undefined
        : max === Infinity
          ? new Map<string, WindowScores>()
          : new LRUCache<string, WindowScores>({ max });
    return new Predictor(model, scorer, cache, { text: '', sections: [] }, inheritedAdaptation(model));
  }

  close(): Promise<void> {
    return this.scorer.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** The thresholds with the best F1. */
  get thresholds(): Thresholds {
    return this.adaptation?.thresholds.forScore ?? this.model.config.thresholds;
  }

  /** The same running model, with its suggestions changed by what was learned live. */
  adapted(adaptation: Adaptation | undefined): Predictor {
    return new Predictor(this.model, this.scorer, this.cache, this.encoded, this.inherited, adaptation);
  }

  /** Finds entities in raw text. */
  async tag(text: string, job: Job = {}, threshold: number = this.model.config.entityThreshold): Promise<Tagging> {
    const { within = { start: 0, end: text.length } } = job;
    const runs = await this.scoreWords(text, job);
    const own = decodeAllTags(runs, this.model.config.labels, threshold);
    const relate = (): Promise<ScoredEntities> => this.scoreEntities(text, own.mentions, job);
    const { mentions, nearMisses } = (await this.adaptation?.entities(runs, own, threshold, relate)) ?? own;
    const isWanted = (mention: Mention): boolean =>
      holds(within, extent(mention.span).start) && !this.isRejected(mention, text);
    return { mentions: mentions.filter(isWanted), nearMisses: nearMisses.filter(isWanted) };
  }

  /** The one pass: properties of the entities, and links between them. */
  async relate(text: string, mentions: readonly GivenEntity[], job: Job = {}): Promise<Relating> {
    const scored = await this.scoreEntities(text, mentions, job);
    const { properties, links } = this.adaptation?.relations(text, scored) ?? scored;
    return { properties, links: links.filter((link) => link.score >= MIN_SCORE && !this.isRejected(link, text)) };
  }

  /** A whole pre-annotation. Without `given` entities it finds its own. */
  async annotate(task: string, text: string, given?: readonly GivenEntity[], dating?: Dating): Promise<Prediction> {
    const entities = given ?? withDocTime(text, (await this.tag(text)).mentions, dating);
    return new Prediction(task, entities, await this.relate(text, entities, { dating }), this.thresholds);
  }

  /** The model's own scores, for each section. */
  async scoreWords(text: string, job: Job = {}): Promise<ScoredWords[]> {
    const { config } = this.model;
    const { within = { start: 0, end: text.length } } = job;
    const windows = this.sectionsOf(text)
      .filter(({ annotated }) => annotated)
      .map((section) =>
        taggingWindows(section, config, { overlap: config.architecture.taggingOverlap }).filter((window) =>
          overlaps(rangeOf(window), within),
        ),
      )
      .filter(({ length }) => length > 0);
    const scores = await this.score(windows.flat(), job);
    return windows.map((run) => decodeWords(run, scores.splice(0, run.length), config.labels));
  }

  /** The model's own scores for properties and links, including links too unlikely to be offered. */
  async scoreEntities(text: string, mentions: readonly GivenEntity[], job: Job = {}): Promise<ScoredEntities> {
    const { within = { start: 0, end: text.length } } = job;
    const { architecture, labels } = this.model.config;
    const encoded = this.sectionsOf(text);
    const usable = bySection(encoded, modelledMentions(mentions, text, job.dating));
    const placed = encoded.map((section, i) => placeEntities(section, usable[i]));
    const windows = encoded
      .flatMap((section, i) => relationWindows(section, placed[i], this.model, architecture))
      .filter((window) => overlaps(rangeOf(window), within));
    const scored = decodeRelations(windows, await this.score(windows, job), labels, PRIOR_FLOOR);
    const sections = encoded.map(({ words }, i) => ({
      words,
      entities: placed[i].filter(({ key }) => scored.sketches.has(key)),
    }));
    return { ...scored, sections };
  }

  private isRejected(item: Mention | LinkRef, text: string): boolean {
    const { rejected = [] } = this.adaptation ?? this.model.config;
    return rejected.length > 0 && rejected.includes(wordsOf(item, text));
  }

  private sectionsOf(text: string): EncodedSection[] {
    if (this.encoded.text !== text)
      Object.assign(this.encoded, { text, sections: encodeSections(text, this.model.tokenizer, this.model.config) });
    return this.encoded.sections;
  }

  private async score(windows: readonly Window[], { beforeBatch }: Job): Promise<WindowScores[]> {
    const keys = new Map(windows.map((window) => [window, this.cache ? windowKey(window) : '']));
    const scores = new Map<Window, WindowScores>();
    const keep = (window: Window, found: WindowScores | undefined): void => {
      if (!found) return;
      scores.set(window, found);
      this.cache?.set(keys.get(window) as string, found);
    };
    for (const [window, key] of keys) keep(window, this.cache?.get(key));
    for (const batch of this.scorer.batches(windows.filter((window) => !scores.has(window)))) {
      await beforeBatch?.();
      (await this.scorer.score(batch)).forEach((found, b) => keep(batch[b], found));
    }
    return windows.map((window) => scores.get(window) as WindowScores);
  }
}
