import { createHash } from 'node:crypto';
import type { Mention } from '../annotation/annotations';
import type { Relating, Tagging } from '../annotation/candidates';
import { docTimeOf } from '../annotation/sections';
import { groupByLength, lookUpRows, makeBatch } from '../model/batch';
import { decodeRelations, decodeTags, type WindowScores } from '../model/decode';
import { inferenceGraph, wordEmbeddings, type Model } from '../model/model';
import { Prediction, type GivenEntity } from '../model/prediction';
import {
  encodeSections,
  entityWindows,
  modelledMentions,
  placeEntities,
  taggingWindows,
  tokenCount,
  type Window,
} from '../model/windows';
import { download, openSession, type Device, type Session } from './session';

const BATCH_TOKENS: Record<Device, number> = { cpu: 768, gpu: 6144 };
const CACHED_WINDOWS = 2000;

function windowKey({ words, entities }: Window): string {
  const content = [
    words.map(({ pieces, end }, i) => [pieces, words[i + 1]?.start === end]),
    entities.map(({ type, first, last }) => [type, first, last]),
  ];
  return createHash('sha1').update(JSON.stringify(content)).digest('base64');
}

/** A model, ready to run. It remembers recent windows, so an entity edit reruns only those it touches. */
export class Predictor {
  private readonly cache = new Map<string, WindowScores>();

  private constructor(
    readonly model: Model,
    private readonly session: Session,
    private readonly device: Device,
  ) {}

  static async open(model: Model, device: Device): Promise<Predictor> {
    return new Predictor(model, await openSession(inferenceGraph(model), device), device);
  }

  close(): Promise<void> {
    return this.session.close();
  }

  /** Finds entities in raw text. */
  async tag(text: string): Promise<Tagging> {
    const { config, tokenizer } = this.model;
    const sections = encodeSections(text, tokenizer, config).filter(({ annotated }) => annotated);
    const windows = sections.map((section) => taggingWindows(section, config, config.architecture));
    const scores = await this.score(windows.flat());
    const taggings = sections.map((section, s) =>
      decodeTags(section, windows[s], scores.splice(0, windows[s].length), config.labels),
    );
    return {
      mentions: taggings.flatMap(({ mentions }) => mentions),
      nearMisses: taggings.flatMap(({ nearMisses }) => nearMisses),
    };
  }

  /** The one pass: properties of the entities, and links between them. */
  async relate(text: string, mentions: readonly Mention[]): Promise<Relating> {
    const { config, tokenizer } = this.model;
    const usable = modelledMentions(mentions, text);
    const windows = encodeSections(text, tokenizer, config).flatMap((section) =>
      entityWindows(section, placeEntities(section, usable), config, config.architecture),
    );
    return decodeRelations(windows, await this.score(windows), config.labels);
  }

  /** A whole pre-annotation. Without `given` entities it finds its own. */
  async annotate(task: string, text: string, given?: readonly GivenEntity[]): Promise<Prediction> {
    const docTime = docTimeOf(text);
    const entities = given ?? [...(docTime ? [docTime] : []), ...(await this.tag(text)).mentions];
    return new Prediction(task, entities, await this.relate(text, entities), this.model.config.thresholds);
  }

  private async score(windows: readonly Window[]): Promise<WindowScores[]> {
    const keys = windows.map(windowKey);
    const missing = new Map(
      windows.map((window, i) => [keys[i], window] as const).filter(([key]) => !this.cache.has(key)),
    );
    for (const group of groupByLength([...missing], ([, window]) => tokenCount(window), BATCH_TOKENS[this.device])) {
      const scores = await this.runBatch(group.map(([, window]) => window));
      group.forEach(([key], b) => this.cache.set(key, scores[b]));
    }
    const scores = keys.map((key) => {
      const found = this.cache.get(key) as WindowScores;
      this.cache.delete(key);
      this.cache.set(key, found);
      return found;
    });
    for (const key of this.cache.keys()) {
      if (this.cache.size <= CACHED_WINDOWS) break;
      this.cache.delete(key);
    }
    return scores;
  }

  private async runBatch(windows: readonly Window[]): Promise<WindowScores[]> {
    const { ids, inputs, sizes } = makeBatch(windows, this.model.tokenizer, this.model.config);
    const outputs = await this.session.run({
      ...inputs,
      words: lookUpRows(wordEmbeddings(this.model), ids, [sizes.B, sizes.T]),
    });
    const scores = windows.map((): Record<string, Float32Array> => ({}));
    for (const [head, output] of Object.entries(outputs)) {
      const { data } = await download(output);
      const size = data.length / sizes.B;
      windows.forEach(({ entities }, b) => {
        if ((head === 'tags') === (entities.length === 0)) scores[b][head] = data.slice(b * size, (b + 1) * size);
      });
    }
    return scores;
  }
}
