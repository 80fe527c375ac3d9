// What live learning sees of a word, an entity or a pair: the model's probabilities, its vectors, and the words around.
import type { EntityKey } from '../../core/annotation/annotations';
import type { End } from '../../core/annotation/coverage';
import { sentenceAt } from '../../core/text/sentences';
import type { Range } from '../../core/text/span';
import type { LabelSets } from '../network/config';
import { MIN_SCORE, type ScoredEntities, type ScoredWords } from '../network/decode';
import { pairCount, pairRow } from '../network/labels';
import { pairFeatures } from '../network/pairFeatures';
import type { EncodedWord } from '../network/windows';
import { traitsOf, type Traits } from './traits';

export interface Row {
  /** The model's probability of each answer. */
  readonly prior: readonly number[];
  /** A hash of the note's words. It is 0 in the rows of words. */
  readonly note: number;
  /** Hashed features: `general` ones are shared by many rows, and `lexical` ones come from this row's words. */
  readonly general: readonly number[];
  readonly lexical: readonly number[];
  /** Features of what the model says here, which let a guideline be learned as a rule: "what is denied is BEFORE". */
  readonly rules: readonly number[];
  readonly sketches: readonly Float32Array[];
}

export interface PairRow extends Row {
  readonly first: End;
  readonly second: End;
}

/** No answer counts as less likely than this, so that any can be learned. */
export const PRIOR_FLOOR = 1e-4;

const LEVELS = [0.001, 0.01, 0.1, 0.5, 0.9];
const NEAR = { entities: 12, sentences: 2 };
const MOST_WORDS_BETWEEN = 8;

function mix(a: number, b: number): number {
  const product = Math.imul(a ^ Math.imul(b + 1, 0x9e3779b1), 0x85ebca6b);
  return (product ^ (product >>> 15)) & 0x3fffffff;
}

export function hash(text: string = ''): number {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = mix(sum, text.charCodeAt(i));
  return sum;
}

function noteOf({ sections }: ScoredEntities): number {
  return sections.flatMap(({ words }) => words).reduce((sum, { text }) => mix(sum, hash(text)), 0);
}

/** Makes each value a feature of its own kind, which is its position. */
function kinds(salt: number, values: readonly number[]): number[] {
  return values.map((value, kind) => mix(mix(salt + 1, kind), value));
}

/** `kinds`, for values of any type. */
export function features(salt: number, values: readonly unknown[]): number[] {
  return kinds(
    salt,
    values.map((value) => hash(String(value))),
  );
}

function topOf(prior: readonly number[]): number {
  return prior.indexOf(Math.max(...prior));
}

/** One feature for each level that an answer reaches, so that the model's confidence can be trusted more or less. */
function levelsOf(prior: readonly number[]): number[] {
  const features: number[] = [];
  for (let answer = 1; answer < prior.length; answer++) {
    for (let i = 0; prior[answer] >= LEVELS[i]; i++) features.push(mix(mix(99, answer), i));
  }
  return features;
}

/** The last word, its ending, and the words on either side. */
function wordsAt(words: readonly EncodedWord[], first: number, last: number): number[] {
  const [before, own, after] = [first - 1, last, last + 1].map((i) => words[i]?.text.toLowerCase());
  return [own, own.slice(-3), before, after].map(hash);
}

export function wordRows({ words, probabilities, sketches }: ScoredWords): Row[] {
  return words.map(({ shape }, i) => {
    const around = wordsAt(words, i, i);
    return {
      prior: probabilities[i],
      note: 0,
      general: levelsOf(probabilities[i]),
      lexical: kinds(0, [...around, around[0], mix(around[0], shape)]),
      rules: [],
      sketches: [sketches[i]],
    };
  });
}

/** For each entity that has this property. */
export function valueRows(scored: ScoredEntities, labels: LabelSets, name: string): (Row & End)[] {
  const [note, traits] = [noteOf(scored), traitsOf(scored)];
  return scored.sections.flatMap(({ words, entities }) =>
    entities.flatMap(({ key, first, last }) => {
      const scores = scored.properties[key]?.[name];
      if (!scores) return [];
      const prior = labels.properties[name].map((value) => scores[value] ?? 0);
      const general = [hash(), ...levelsOf(prior)];
      const rules = features(50 + topOf(prior), ['', ...Object.values(traits.get(key) as Traits)]);
      const [own, ending, before, after] = wordsAt(words, first, last);
      const phrase = mix(hash(words[first - 2]?.text.toLowerCase()), before);
      const lexical = kinds(0, [own, ending, before, after, phrase, mix(phrase, after), mix(before, own), own]);
      const sketches = [scored.sketches.get(key) as Float32Array];
      return [{ key, start: words[first].start, prior, note, general, lexical, rules, sketches }];
    }),
  );
}

/** By a pair's two keys, in either order, the scores of the links from the one to the other, by type. */
function scoresByPair({ links }: ScoredEntities, labels: LabelSets): Map<EntityKey, Map<EntityKey, number[]>> {
  const bySource = new Map<EntityKey, Map<EntityKey, number[]>>();
  for (const { source, type, target, score } of links) {
    const byTarget = bySource.get(source) ?? new Map<EntityKey, number[]>();
    const scores = byTarget.get(target) ?? [];
    scores[labels.linkTypes.indexOf(type)] = score;
    bySource.set(source, byTarget.set(target, scores));
  }
  return bySource;
}

/** A role is an entity's type, with the Type that the model gives it. Links often turn on one such as "showed". */
function rolesAround(roles: readonly number[], i: number, j: number): number[] {
  const both = mix(roles[i], roles[j]);
  const hasEvidence = roles.slice(i + 1, j).includes(mix(hash('EVENT'), hash('EVIDENTIAL')));
  const near = [both, roles[i], roles[j], roles[i + 1], roles[i - 1] ?? 0];
  return [...near.map((role) => mix(role, Math.min(j - i, 3))), mix(both, Number(hasEvidence))];
}

/** For the pairs that stand near each other, and the others that the model gives a chance. */
export function pairRows(scored: ScoredEntities, labels: LabelSets, sentences: readonly Range[]): PairRow[] {
  const note = noteOf(scored);
  const [scores, traits] = [scoresByPair(scored, labels), traitsOf(scored)];
  const priorOf = (a: EntityKey, b: EntityKey): number[] => {
    const prior = Array<number>(pairCount(labels)).fill(0);
    scores
      .get(a)
      ?.get(b)
      ?.forEach((score, t) => (prior[pairRow(t, true)] = score));
    scores
      .get(b)
      ?.get(a)
      ?.forEach((score, t) => (prior[pairRow(t, false)] = score));
    prior[0] = Math.max(0, 1 - prior.reduce((sum, p) => sum + p));
    return prior;
  };

  return scored.sections.flatMap((section) => {
    const { words, entities } = section;
    const hashes = words.map(({ text }) => hash(text.toLowerCase()));
    const ends = entities.map(({ key, first }): End => ({ key, start: words[first].start }));
    const sentenceOf = ends.map(({ start }) => sentenceAt(sentences, start));
    const around = entities.map(({ first, last }) => wordsAt(words, first, last));
    const places = entities.map(({ type }, i) => mix(hash(type), Number(sentenceOf[i - 1] === sentenceOf[i])));

    const own = entities.map(({ key }) => traits.get(key) as Traits);
    const roles = entities.map(({ type }, i) => mix(hash(type), hash(own[i].Type)));
    const [containers, classes, polarities] = (['container', 'Class', 'Polarity'] as const).map((trait) =>
      own.map((each) => hash(each[trait])),
    );

    const rulesOf = (i: number, j: number, top: number, gap: number): number[] => {
      const both = (values: readonly number[]): number => mix(values[i], values[j]);
      const types = mix(hash(entities[i].type), hash(entities[j].type));
      if (top > 0)
        return kinds(60 + top, [0, types, gap, mix(types, gap), both(roles), both(classes), both(polarities)]);
      return gap > 0
        ? []
        : kinds(59, [both(roles), roles[i], roles[j], mix(roles[i], containers[j]), mix(roles[j], containers[i])]);
    };
    const rowOf = (i: number, j: number): PairRow => {
      const [a, b] = [entities[i], entities[j]];
      const gap = Math.min(sentenceOf[j] - sentenceOf[i], 2);
      const prior = priorOf(a.key, b.key);
      const counts = pairFeatures(section, i, j);
      const between = gap === 0 ? hashes.slice(a.last + 1, b.first) : [];
      const ownWords = [mix(around[i][0], around[j][0]), ...[i, j].map((end) => mix(around[end][0], counts[1]))];
      return {
        first: ends[i],
        second: ends[j],
        prior,
        note,
        general: [
          ...kinds(gap, [0, places[i], places[j], mix(places[i], places[j]), ...counts, ...rolesAround(roles, i, j)]),
          ...levelsOf(prior),
        ],
        lexical: [
          ...kinds(3 + gap, [...around[i], ...around[j], ...ownWords]),
          ...new Set(between.slice(-MOST_WORDS_BETWEEN).map((word) => mix(7, word))),
        ],
        rules: rulesOf(i, j, topOf(prior), gap),
        sketches: gap === 0 ? [a, b].map(({ key }) => scored.sketches.get(key) as Float32Array) : [],
      };
    };

    const positions = new Map(entities.map(({ key }, i) => [key, i]));
    const earlier = entities.map((_, j) => {
      const near = new Set<number>();
      for (let i = j - 1; i >= 0 && j - i <= NEAR.entities && sentenceOf[j] - sentenceOf[i] <= NEAR.sentences; i--)
        near.add(i);
      return near;
    });
    for (const { source, target, score } of scored.links) {
      const [i, j] = [positions.get(source), positions.get(target)];
      if (i !== undefined && j !== undefined && score >= MIN_SCORE) earlier[Math.max(i, j)].add(Math.min(i, j));
    }
    return earlier.flatMap((firsts, j) => [...firsts].map((i) => rowOf(i, j)));
  });
}
