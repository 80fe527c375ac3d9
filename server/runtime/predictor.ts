import { createHash } from 'node:crypto';
import type { Mention } from '../annotation/annotations';
import type { Relating, Tagging } from '../annotation/candidates';
import { Recent } from '../base/recent';
import { withDocTime } from '../time/header';
import type { Dating } from '../time/reader';
import { decodeRelations, decodeTags, type WindowScores } from '../model/decode';
import type { Model } from '../model/model';
import { relationWindows } from '../model/multiPass';
import { Prediction, type GivenEntity } from '../model/prediction';
import {
  bySection,
  encodeSections,
  modelledMentions,
  placeEntities,
  rangeOf,
  taggingWindows,
  type EncodedSection,
  type Window,
} from '../model/windows';
import { extent, holds, overlaps, type Range } from '../text/span';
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
  /** How many recent windows to remember, so that an entity edit reruns only those it touches. */
  readonly cachedWindows?: number;
}

/** Those of about 7,000 words, which take 40 MB. */
const SHARED_WINDOWS = 200;

function windowKey({ words, entities }: Window): string {
  const content = [
    words.map(({ pieces, shape, end }, i) => [pieces, shape, words[i + 1]?.start === end]),
    entities.map(({ type, first, last, side }) => [type, first, last, side]),
  ];
  return createHash('sha1').update(JSON.stringify(content)).digest('base64');
}

/** A model, ready to run on notes. */
export class Predictor {
  private encoded?: { text: string; sections: EncodedSection[] };

  private constructor(
    readonly model: Model,
    readonly scorer: Scorer,
    private readonly cache: Recent<WindowScores>,
  ) {}

  static async open(model: Model, device: Device, options: PredictorOptions = {}): Promise<Predictor> {
    return new Predictor(
      model,
      await Scorer.open(model, device, { sharedWindows: SHARED_WINDOWS, ...options }),
      new Recent(options.cachedWindows ?? 0),
    );
  }

  close(): Promise<void> {
    return this.scorer.close();
  }

  /** Finds entities in raw text. */
  async tag(text: string, job: Job = {}, threshold: number = this.model.config.entityThreshold): Promise<Tagging> {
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
    const taggings = windows.map((run) => decodeTags(run, scores.splice(0, run.length), config.labels, threshold));
    const isWanted = ({ span }: Mention): boolean => holds(within, extent(span).start);
    return {
      mentions: taggings.flatMap(({ mentions }) => mentions).filter(isWanted),
      nearMisses: taggings.flatMap(({ nearMisses }) => nearMisses).filter(isWanted),
    };
  }

  /** The one pass: properties of the entities, and links between them. */
  async relate(text: string, mentions: readonly GivenEntity[], job: Job = {}): Promise<Relating> {
    const { within = { start: 0, end: text.length } } = job;
    const sections = this.sectionsOf(text);
    const usable = bySection(sections, modelledMentions(mentions, text, job.dating));
    const windows = sections
      .flatMap((section, i) =>
        relationWindows(section, placeEntities(section, usable[i]), this.model, this.model.config.architecture),
      )
      .filter((window) => overlaps(rangeOf(window), within));
    return decodeRelations(windows, await this.score(windows, job), this.model.config.labels);
  }

  /** A whole pre-annotation. Without `given` entities it finds its own. */
  async annotate(task: string, text: string, given?: readonly GivenEntity[], dating?: Dating): Promise<Prediction> {
    const entities = given ?? withDocTime(text, (await this.tag(text)).mentions);
    return new Prediction(task, entities, await this.relate(text, entities, { dating }), this.model.config.thresholds);
  }

  private sectionsOf(text: string): EncodedSection[] {
    if (this.encoded?.text !== text)
      this.encoded = { text, sections: encodeSections(text, this.model.tokenizer, this.model.config) };
    return this.encoded.sections;
  }

  private async score(windows: readonly Window[], { beforeBatch }: Job): Promise<WindowScores[]> {
    const keys = new Map(windows.map((window) => [window, this.cache.size > 0 ? windowKey(window) : '']));
    const scores = new Map<Window, WindowScores>();
    const keep = (window: Window, found: WindowScores | undefined): void => {
      if (!found) return;
      scores.set(window, found);
      this.cache.set(keys.get(window) as string, found);
    };
    for (const [window, key] of keys) keep(window, this.cache.get(key));
    for (const batch of this.scorer.batches(windows.filter((window) => !scores.has(window)))) {
      await beforeBatch?.();
      (await this.scorer.score(batch)).forEach((found, b) => keep(batch[b], found));
    }
    return windows.map((window) => scores.get(window) as WindowScores);
  }
}
