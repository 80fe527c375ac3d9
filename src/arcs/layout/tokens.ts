// Cuts the text into the pieces that are placed one by one, and finds each entity's among them.
import type { Drawing, DrawnEntity } from '../../../server/protocol';
import { firstEndingAfter, type Range } from '../../../server/core/text/span';
import { LINE_END, wordsOf } from '../../../server/core/text/words';
import type { Token } from './geometry';

/** A longer word may be broken over two rows. */
const LONGEST_TOKEN = /.{1,24}/gsu;
const DEEPEST = 2;

/** One range of an entity's span, as positions among the tokens. */
export interface Run {
  readonly entity: DrawnEntity;
  readonly range: number;
  readonly first: number;
  readonly last: number;
  /** How many shorter entities lie under it. */
  readonly depth: number;
}

function cut(text: string, word: Range, edges: ReadonlySet<number>): Range[] {
  const ends = new Set([word.end]);
  for (let offset = word.start + 1; offset < word.end; offset++) if (edges.has(offset)) ends.add(offset);
  if (word.end - word.start > 24)
    for (const part of text.slice(word.start, word.end).matchAll(LONGEST_TOKEN))
      ends.add(word.start + part.index + part[0].length);
  const sorted = [...ends].sort((a, b) => a - b);
  return sorted.map((end, i) => ({ start: sorted[i - 1] ?? word.start, end }));
}

export function tokensOf({ text, sentences }: Drawing, entities: readonly DrawnEntity[]): Token[] {
  const edges = new Set(entities.flatMap(({ span }) => span.flatMap(({ start, end }) => [start, end])));
  const tokens: Token[] = [];
  sentences.forEach((range, sentence) => {
    for (const word of wordsOf(text, range)) {
      if (word.text === LINE_END) continue;
      for (const { start, end } of cut(text, word, edges)) {
        const followsSpace = /\s/.test(text.charAt(start - 1));
        tokens.push({ start, end, text: text.slice(start, end), sentence, followsSpace, font: 'word', x: 0, width: 0 });
      }
    }
  });
  return tokens;
}

/** An entity that covers only white space takes the next token. */
export function runsOf(tokens: readonly Token[], entities: readonly DrawnEntity[]): Run[] {
  if (tokens.length === 0) return [];
  const runs = entities.flatMap((entity) =>
    entity.span.map(({ start, end }, range) => {
      const first = Math.min(firstEndingAfter(tokens, start), tokens.length - 1);
      return { entity, range, first, last: Math.max(first, firstEndingAfter(tokens, end) - 1) };
    }),
  );
  const depths = new Uint8Array(tokens.length);
  return runs
    .sort((a, b) => a.last - a.first - (b.last - b.first))
    .map((run) => {
      const depth = depths.subarray(run.first, run.last + 1).reduce((a, b) => Math.max(a, b));
      depths.fill(Math.min(DEEPEST, depth + 1), run.first, run.last + 1);
      return { ...run, depth };
    });
}
