// Live learning's two heads on the entities that the model found: whether to keep each, and whether to move an edge. As
// one choice for an entity, that is learned from far fewer examples than through its words' tags, and can turn on its values.
import { entityKey, type Mention } from '../../core/annotation/annotations';
import type { ScoredMention } from '../../core/annotation/candidates';
import { extent, overlaps, type Range } from '../../core/text/span';
import { LINE_END } from '../../core/text/words';
import type { ScoredEntities, ScoredWords } from '../network/decode';
import type { Allowed, LabelledNote } from '../network/targets';
import { SKETCH_SIZE } from '../network/sketch';
import { features, hash, type Row } from './rows';
import { traitsOf, type Traits } from './traits';

/** The heads' names, which no property can have. */
export const [KEEP, EDGES] = ['keep entity', 'move edges'];
export const [DROPPED, KEPT] = [0, 1];
/** The answers of the edges' head: how many words an entity's start and its end move to the right. */
export const MOVES = [
  [0, 0],
  [-1, 0],
  [-2, 0],
  [0, 1],
  [1, 0],
  [0, -1],
];
/** The model has no opinion on moves, and is surer of its entities than another guideline bears out. */
const [MOVE_PRIOR, LEAST_DROP] = [0.002, 0.01];
const NO_SKETCH = new Float32Array(SKETCH_SIZE);

export interface FoundEntity {
  readonly mention: ScoredMention;
  readonly keep: Row;
  readonly edges: Row;
  /** What each move makes of it. None crosses a line end, or reaches another entity, unless it takes in a whole one of its type. */
  readonly moved: readonly (Mention | undefined)[];
}

/** `related` has the scores of the `found` entities. */
export function foundRows(
  runs: readonly ScoredWords[],
  found: readonly ScoredMention[],
  related: ScoredEntities,
): FoundEntity[] {
  const wordSketches = new Map(
    runs.flatMap(({ words, sketches }) => words.map(({ start }, i) => [start, sketches[i]])),
  );
  const mentions = new Map(found.map((mention) => [entityKey(mention), mention]));
  const traits = traitsOf(related);
  return related.sections.flatMap(({ words, entities }) =>
    entities.map(({ key, type, first, last }, e): FoundEntity => {
      const mention = mentions.get(key) as ScoredMention;
      const near = entities.slice(Math.max(0, e - 2), e + 3).filter((other) => other.key !== key);
      const moved = MOVES.map(([left, right]) => {
        const [from, to] = [first + left, last + right];
        const reached = near.filter((other) => other.last >= from && other.first <= to);
        const isBlocked = reached.some((other) => other.type !== type || other.first < from || other.last > to);
        if (isBlocked || from < 0 || to >= words.length || from > to) return undefined;
        const added = [...words.slice(from, first), ...words.slice(last + 1, to + 1)];
        return added.some(({ text }) => text === LINE_END)
          ? undefined
          : { type, span: [{ start: words[from].start, end: words[to].end }] };
      });
      const wordAt = (i: number): string => words[i]?.text.toLowerCase() ?? '';
      const [own, before, after] = [wordAt(last), wordAt(first - 1), wordAt(last + 1)];
      const salt = hash(type);
      const drop = Math.max(LEAST_DROP, 1 - mention.score);
      const keep = {
        prior: [drop, 1 - drop],
        note: 0,
        general: features(salt, ['', before, after]),
        lexical: features(salt + 1, [own, own.slice(-3), own.slice(-2)]),
        rules: features(salt + 2, Object.values(traits.get(key) as Traits)),
        sketches: [related.sketches.get(key) as Float32Array],
      };
      const edges = {
        prior: moved.map((result, move) => (move === 0 ? 1 : result ? MOVE_PRIOR : 0)),
        note: 0,
        general: features(salt, ['', own, after, before.slice(-2), words[first - 1]?.shape, Math.min(last - first, 2)]),
        lexical: features(salt + 1, [before, ...(last > first ? [wordAt(first), own] : [])]),
        rules: features(salt + 2, [
          ...[before, after].map((word) => /^\p{L}/u.test(word)),
          ...(near.some((other) => other.last === first - 1) ? ['follows an entity'] : []),
        ]),
        sketches: [first - 1, last + 1].map((i) => wordSketches.get(words[i]?.start) ?? NO_SKETCH),
      };
      return { mention, keep, edges, moved };
    }),
  );
}

export function foundTargets(note: LabelledNote, { mention, moved }: FoundEntity): Record<'keep' | 'edges', Allowed> {
  const range = extent(mention.span);
  if (!note.coverage.hasEntitiesAt(range.start)) return { keep: undefined, edges: undefined };
  const marked = note.annotations.entities.filter(
    ({ type, span }) => type === mention.type && overlaps(extent(span), range),
  );
  const move = moved.findIndex((result) => result && marked.some((entity) => entityKey(entity) === entityKey(result)));
  return { keep: [marked.length > 0 ? KEPT : DROPPED], edges: move < 0 ? undefined : [move] };
}

/** Whether a word lies in one of these entities. */
export function coveredBy(mentions: readonly Mention[]): (word: Range) => boolean {
  const ranges = mentions.map(({ span }) => extent(span));
  const covered = new Uint8Array(ranges.reduce((last, { end }) => Math.max(last, end || 0), 0));
  for (const { start, end } of ranges) covered.fill(1, start, end);
  return ({ start, end }) => covered.subarray(start, end).includes(1);
}

/** Of entities that overlap, the first in the list stays. */
export function withoutOverlaps<M extends Mention>(mentions: readonly M[]): M[] {
  const taken = new Uint8Array(mentions.reduce((last, { span }) => Math.max(last, extent(span).end), 0));
  return mentions.filter(({ span }) => {
    const { start, end } = extent(span);
    if (taken.subarray(start, end).includes(1)) return false;
    taken.fill(1, start, end);
    return true;
  });
}
