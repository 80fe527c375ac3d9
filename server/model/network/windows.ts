// The sliding token and entity windows of Lin et al. 2020, section 2.2.
import { entityKey, type EntityKey, type Mention } from '../../core/annotation/annotations';
import { sectionsOf } from '../../core/text/sections';
import { compareSpans, extent, firstEndingAfter, fitsText, type Range } from '../../core/text/span';
import { LINE_END, wordsOf, type Word } from '../../core/text/words';
import { unwrap } from '../../core/text/wrapping';
import { withSides } from '../../core/time/dateSides';
import type { Sign } from '../../core/time/meaning';
import type { Dating } from '../../core/time/reader';
import type { ModelConfig } from './config';
import { isModelled } from './labels';
import type { GivenEntity } from './prediction';
import { shapeOf, spaced } from './shapes';
import type { Tokenizer } from './tokenizer';

export interface EncodedWord extends Word {
  readonly pieces: readonly number[];
  readonly shape: number;
}

export interface EncodedSection {
  readonly words: readonly EncodedWord[];
  readonly annotated: boolean;
}

/** An entity over words `first` to `last`, inclusive. */
export interface PlacedEntity {
  readonly key: EntityKey;
  readonly type: string;
  readonly first: number;
  readonly last: number;
  /** A time's Class, where it is known. */
  readonly timeClass?: string;
  /** Where a date lies beside the note's own, if that is known. */
  readonly side?: Sign;
}

type Sided = Pick<PlacedEntity, 'side'>;

export interface Window {
  readonly words: readonly EncodedWord[];
  /** In text order, placed on the window's own words. Empty when tagging. */
  readonly entities: readonly PlacedEntity[];
  /** Index of the first word in its section. */
  readonly offset: number;
}

/** One window's probabilities by head, row after row. */
export type WindowScores = Readonly<Record<string, Float32Array>>;

/** `shift`, from 0 to 1, moves the cuts, so that each training epoch sees other windows. */
export interface Sliding {
  readonly overlap: number;
  readonly shift?: number;
}

const LINE_END_TOKEN = '¶';
const PIECES_OF_WORD = { least: 5, most: 8 };

/** More than the longest window of the longest words has, with the tags around a pair. */
export const MOST_TOKENS = 2048;

/** With a word for each tab or run of spaces. Two spaces after a sentence are only a typist's habit. */
function withGaps(words: readonly Word[], note: string): Word[] {
  return words.flatMap((word, i) => {
    const previous = words[i - 1];
    if (i === 0 || word.text === LINE_END || previous.text === LINE_END) return [word];
    const between = note.slice(previous.end, word.start);
    if (between === ' ' || between === '') return [word];
    const spaces = between.replace(/\t/g, '    ').replace(/\S/g, '').length;
    const isGap = spaces > (/[.!?:]/.test(previous.text) ? 2 : 1) && !/[\r\n]/.test(between);
    return isGap ? [{ start: previous.end, end: word.start, text: LINE_END }, word] : [word];
  });
}

export function encodeSections(
  note: string,
  tokenizer: Tokenizer,
  { encoder, architecture }: ModelConfig,
): EncodedSection[] {
  const text = unwrap(note);
  const share = Math.floor((encoder.max_position_embeddings - 2) / architecture.windowWords);
  const limit = Math.min(PIECES_OF_WORD.most, Math.max(PIECES_OF_WORD.least, share));
  const spelling = (word: Word, previous: Word | undefined): string => {
    if (encoder.model_type === 'modernbert') return spaced(word, previous, text);
    return word.text === LINE_END ? LINE_END_TOKEN : word.text;
  };
  return sectionsOf(text)
    .map((section) => {
      const words = architecture.gaps ? withGaps(wordsOf(text, section), note) : wordsOf(text, section);
      const encoded = words.map((word, i) => ({
        start: word.start,
        end: word.end,
        text: word.text,
        pieces: tokenizer.encodeWord(spelling(word, words[i - 1])).slice(0, limit),
        shape: shapeOf(word, text),
      }));
      return { annotated: section.annotated, words: encoded };
    })
    .filter(({ words }) => words.length > 0);
}

/** A window's words, of which the longest lose pieces until the encoder has a position for each. */
function fitted(words: readonly EncodedWord[], { encoder }: ModelConfig): readonly EncodedWord[] {
  let fitting = words;
  for (
    let limit = PIECES_OF_WORD.most;
    limit > 0 && tokenCount({ words: fitting }) > encoder.max_position_embeddings;
    limit--
  )
    fitting = words.map((word) => ({ ...word, pieces: word.pieces.slice(0, limit) }));
  return fitting;
}

/** The distinct entities that the model can look at, in text order. */
export function modelledMentions<M extends Mention>(
  mentions: readonly M[],
  text: string,
  dating?: Dating,
): (M & Sided)[] {
  const fitting = mentions.filter(({ span }) => fitsText(span, text));
  const usable = withSides(text, fitting, dating).filter(({ type }) => isModelled(type));
  return [...new Map(usable.map((mention) => [entityKey(mention), mention])).values()].sort((a, b) =>
    compareSpans(a.span, b.span),
  );
}

/** For each section, the mentions that touch it, in their given order. */
export function bySection<M extends Mention>(sections: readonly EncodedSection[], mentions: readonly M[]): M[][] {
  const ranges = sections.map(rangeOf);
  const groups = sections.map((): M[] => []);
  for (const mention of mentions) {
    const { start, end } = extent(mention.span);
    for (let i = firstEndingAfter(ranges, start); i < ranges.length && ranges[i].start < end; i++)
      groups[i].push(mention);
  }
  return groups;
}

export function placeEntities(
  { words }: Pick<EncodedSection, 'words'>,
  mentions: readonly (GivenEntity & Sided)[],
): PlacedEntity[] {
  return mentions.flatMap((mention) => {
    const { start, end } = extent(mention.span);
    const first = firstEndingAfter(words, start);
    if (first === words.length || words[first].start >= end) return [];
    let last = first;
    while (last + 1 < words.length && words[last + 1].start < end) last++;
    const { type, properties, side } = mention;
    return [{ key: entityKey(mention), type, first, last, timeClass: properties?.Class, side }];
  });
}

/** Half-open ranges of at most `size` items that cover all `count` of them. */
function slide(count: number, size: number, { overlap, shift = 0 }: Sliding): [number, number][] {
  if (count <= size) return [[0, count]];
  const stride = Math.max(1, Math.round(size * (1 - overlap)));
  const ranges: [number, number][] = [];
  for (let start = -Math.floor(shift * stride); ; start += stride) {
    // The first and last windows reach inwards, so that no word is left with little context.
    const from = Math.max(0, Math.min(start, count - size / 2)) | 0;
    ranges.push([from, Math.min(count, Math.max(start + size, size >> 1))]);
    if (start + size >= count) return ranges;
  }
}

export function taggingWindows({ words }: EncodedSection, config: ModelConfig, sliding: Sliding): Window[] {
  return slide(words.length, config.architecture.windowWords, sliding).map(([from, to]) => ({
    words: fitted(words.slice(from, to), config),
    entities: [],
    offset: from,
  }));
}

/**
 * Windows lie on a fixed grid of words, and one with too many entities is slid through again by entities. An edit
 * therefore changes only the windows that hold it.
 */
export function entityWindows(
  { words }: EncodedSection,
  entities: readonly PlacedEntity[],
  config: ModelConfig,
  sliding: Sliding,
): Window[] {
  const { architecture } = config;
  const firstWords = entities.map(({ first }) => ({ start: first, end: first + 1 }));
  return slide(words.length, architecture.windowWords, sliding).flatMap(([gridFrom, gridTo]) => {
    const inside = entities.slice(firstEndingAfter(firstWords, gridFrom), firstEndingAfter(firstWords, gridTo));
    if (inside.length === 0) return [];
    return slide(inside.length, architecture.windowEntities, { overlap: sliding.overlap }).map(([a, b]) => {
      const from = a === 0 ? gridFrom : Math.min(inside[a - 1].last + 1, inside[a].first);
      const to = b === inside.length ? gridTo : Math.max(inside[b].first, inside[b - 1].first + 1);
      const placed = inside
        .slice(a, b)
        .map((entity) => ({ ...entity, first: entity.first - from, last: Math.min(entity.last, to - 1) - from }));
      return { words: fitted(words.slice(from, to), config), entities: placed, offset: from };
    });
  });
}

export function rangeOf({ words }: Pick<Window, 'words'>): Range {
  return { start: words[0].start, end: words[words.length - 1].end };
}

export function tokenCount({ words }: Pick<Window, 'words'>): number {
  return words.reduce((count, { pieces }) => count + pieces.length, 2);
}

/** A window counts for more where it has context on both sides. */
export function centrality({ words }: Window, first: number, last: number): number {
  return 1 + Math.min(first, words.length - 1 - last);
}

/** Every pair of entities, by index and in text order. */
export function pairsOf({ entities }: Window): [number, number][] {
  const pairs: [number, number][] = [];
  for (let i = 0; i < entities.length; i++) for (let j = i + 1; j < entities.length; j++) pairs.push([i, j]);
  return pairs;
}

/** The token at which each word starts, followed by the position of [SEP]. */
export function wordStarts({ words }: Window): number[] {
  const starts = [1];
  for (const { pieces } of words) starts.push(starts[starts.length - 1] + pieces.length);
  return starts;
}

/** 0 inside the entity, 1 to k on its left, k+1 to 2k on its right. */
export function distanceBucket(word: number, { first, last }: PlacedEntity, k: number): number {
  if (word < first) return Math.min(first - word, k);
  return word > last ? k + Math.min(word - last, k) : 0;
}

/** [CLS] is word −1, and [SEP] counts as the word after the last. */
export function wordOfTokens({ words }: Window): number[] {
  const wordOf = [-1];
  words.forEach(({ pieces }, word) => pieces.forEach(() => wordOf.push(word)));
  wordOf.push(words.length);
  return wordOf;
}

/** For each token, the first entity that holds it, or −1. */
export function entityOfTokens(window: Window): number[] {
  const starts = wordStarts(window);
  const entityOf = Array<number>(tokenCount(window)).fill(-1);
  for (const [e, { first, last }] of [...window.entities.entries()].reverse())
    entityOf.fill(e, starts[first], starts[last + 1]);
  return entityOf;
}
