// Merges the outputs of overlapping windows into one result for the note.
import type { EntityKey } from '../../core/annotation/annotations';
import type { PropertyScores, Relating, ScoredMention, Tagging } from '../../core/annotation/candidates';
import { LINE_END } from '../../core/text/words';
import type { LabelSets } from './config';
import { decodeLinks } from './decodeLinks';
import { tagCount, tagRow, TIMEX } from './labels';
import { SKETCH, sketchAt } from './sketch';
import { centrality, wordStarts, type EncodedWord, type PlacedEntity, type Window, type WindowScores } from './windows';

/** Consecutive words of one section, each with the probabilities of its tags and the sketch of its vector. */
export interface ScoredWords {
  readonly words: readonly EncodedWord[];
  readonly probabilities: readonly (readonly number[])[];
  readonly sketches: readonly Float32Array[];
}

/** A note's property and link scores, with their input: the entities that were scored, placed on their sections' words. */
export interface ScoredEntities extends Relating {
  readonly sections: readonly { readonly words: readonly EncodedWord[]; readonly entities: readonly PlacedEntity[] }[];
  readonly sketches: ReadonlyMap<EntityKey, Float32Array>;
}

/** Less likely links and entities are dropped. */
export const MIN_SCORE = 0.003;

class Average {
  private readonly sums: number[];
  private total = 0;

  constructor(private readonly width: number) {
    this.sums = Array<number>(width).fill(0);
  }

  add(scores: Float32Array, row: number, weight: number): void {
    for (let i = 0; i < this.width; i++) this.sums[i] += weight * scores[row * this.width + i];
    this.total += weight;
  }

  values(): number[] {
    return this.sums.map((sum) => sum / this.total);
  }
}

/** Keeps, for a word or entity, the sketch from the window in which it is most central. */
class MostCentral<K> {
  readonly best = new Map<K, Float32Array>();
  private readonly weights = new Map<K, number>();

  offer(key: K, sketch: Float32Array, weight: number): void {
    if (weight <= (this.weights.get(key) ?? 0)) return;
    this.weights.set(key, weight);
    this.best.set(key, sketch);
  }
}

/** The likeliest tags in which every "rest of an entity" follows that entity (Viterbi). */
function bestTags(probabilities: readonly (readonly number[])[], outsideOdds: number): number[] {
  const count = probabilities[0].length;
  const cameFrom = new Uint16Array(probabilities.length * count);
  let scores = probabilities[0].map((_, tag): number => (tag === 0 ? 0 : -Infinity));
  const best = (): number => scores.indexOf(Math.max(...scores));
  probabilities.forEach((row, i) => {
    const [before, bestBefore] = [scores, best()];
    scores = row.map((p, tag) => {
      const from = tag === 0 || tag % 2 === 1 ? bestBefore : before[tag] > before[tag - 1] ? tag : tag - 1;
      cameFrom[i * count + tag] = from;
      return before[from] + Math.log((tag === 0 ? p * outsideOdds : p) + 1e-12);
    });
  });
  const tags = Array<number>(probabilities.length);
  for (let i = tags.length - 1, tag = best(); i >= 0; tag = cameFrom[i-- * count + tag]) tags[i] = tag;
  return tags;
}

/** For consecutive windows of one section. */
export function decodeWords(
  windows: readonly Window[],
  scores: readonly WindowScores[],
  labels: LabelSets,
): ScoredWords {
  const words = windows.flatMap((window, w) =>
    window.words.slice(0, w + 1 < windows.length ? windows[w + 1].offset - window.offset : undefined),
  );
  const averages = words.map(() => new Average(tagCount(labels)));
  const sketches = new MostCentral<number>();
  windows.forEach((window, w) => {
    const starts = wordStarts(window);
    window.words.forEach((_, i) => {
      const [word, weight] = [window.offset - windows[0].offset + i, centrality(window, i, i)];
      averages[word].add(scores[w].tags, starts[i], weight);
      sketches.offer(word, sketchAt(scores[w][SKETCH], starts[i]), weight);
    });
  });
  return { words, probabilities: averages.map((average) => average.values()), sketches: [...sketches.best.values()] };
}

function decodeTags({ words, probabilities }: ScoredWords, labels: LabelSets, threshold: number): Tagging {
  const tags = bestTags(probabilities, threshold / (1 - threshold));

  const mentions: ScoredMention[] = [];
  const nearMisses: ScoredMention[] = [];
  tags.forEach((tag, first) => {
    const word = words[first];
    if (word.text === LINE_END) return;
    if (tag === 0 && /^[\p{L}\p{N}]/u.test(word.text)) {
      labels.entityTypes.forEach((type, t) => {
        const score = probabilities[first][tagRow(t, true)] + probabilities[first][tagRow(t, false)];
        if (score >= MIN_SCORE) nearMisses.push({ type, span: [{ start: word.start, end: word.end }], score });
      });
    }
    if (tag % 2 === 0) return;
    let last = first;
    let score = probabilities[first][tag];
    while (tags[last + 1] === tag + 1) score = Math.min(score, probabilities[++last][tag + 1]);
    if (words[last].text === LINE_END) last--;
    mentions.push({
      type: labels.entityTypes[(tag - 1) / 2],
      span: [{ start: word.start, end: words[last].end }],
      score,
    });
  });
  return { mentions, nearMisses };
}

export function decodeAllTags(runs: readonly ScoredWords[], labels: LabelSets, threshold: number): Tagging {
  const taggings = runs.map((run) => decodeTags(run, labels, threshold));
  return {
    mentions: taggings.flatMap(({ mentions }) => mentions),
    nearMisses: taggings.flatMap(({ nearMisses }) => nearMisses),
  };
}

function decodeProperties(
  windows: readonly Window[],
  scores: readonly WindowScores[],
  labels: LabelSets,
): Record<string, PropertyScores> {
  const properties: Record<string, Record<string, Record<string, number>>> = {};
  for (const [name, values] of Object.entries(labels.properties)) {
    const averages = new Map<string, Average>();
    windows.forEach((window, w) =>
      window.entities.forEach(({ key, type, first, last }, e) => {
        if (type !== labels.owners[name]) return;
        const average = averages.get(key) ?? new Average(values.length);
        averages.set(key, average);
        average.add(scores[w][name], e, centrality(window, first, last));
      }),
    );
    for (const [key, average] of averages) {
      const entries = average
        .values()
        .map((p, i): [string, number] => [values[i], p + 1e-12])
        .filter(([value]) => value !== TIMEX);
      const total = entries.reduce((sum, [, p]) => sum + p, 0);
      (properties[key] ??= {})[name] = Object.fromEntries(entries.map(([value, p]) => [value, p / total]));
    }
  }
  return properties;
}

export function decodeRelations(
  windows: readonly Window[],
  scores: readonly WindowScores[],
  labels: LabelSets,
  minScore: number = MIN_SCORE,
): Omit<ScoredEntities, 'sections'> {
  const sketches = new MostCentral<EntityKey>();
  windows.forEach((window, w) =>
    window.entities.forEach(({ key, first, last }, e) =>
      sketches.offer(key, sketchAt(scores[w][SKETCH], e), centrality(window, first, last)),
    ),
  );
  return {
    properties: decodeProperties(windows, scores, labels),
    links: decodeLinks(windows, scores, labels, minScore),
    sketches: sketches.best,
  };
}
