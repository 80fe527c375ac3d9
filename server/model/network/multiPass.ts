// The instances of Lin et al. 2019, "A BERT-based Universal Model for Both Within- and Cross-sentence Clinical Temporal
// Relation Extraction": one encoder run for each pair, with tags around its two entities.
import type { Architecture } from './config';
import type { Model } from './model';
import type { Tokenizer } from './tokenizer';
import {
  entityWindows,
  pairsOf,
  type EncodedSection,
  type EncodedWord,
  type PlacedEntity,
  type Sliding,
  type Window,
} from './windows';

/** Words kept before the first entity and after the second, as in the paper's figure 1. */
const MARGIN = 2;

/** `. a es surgery ee was scheduled on ts date te .`, or `. a <e> surgery </e> was scheduled on <t> date </t> .` */
function pairWindow(
  { words }: EncodedSection,
  pair: readonly [PlacedEntity, PlacedEntity],
  tags: Architecture['pairTags'],
  tokenizer: Tokenizer,
): Window {
  const [a, b] = pair;
  const twoEvents = pair.every(({ type }) => type === 'EVENT');
  const from = Math.max(0, a.first - MARGIN);
  const [tagged, entities] = [words.slice(from, a.first), [] as PlacedEntity[]];
  pair.forEach((entity, i) => {
    const word = (text: string): EncodedWord => ({ ...words[entity.first], text, pieces: tokenizer.encodeWord(text) });
    const name = entity.type !== 'EVENT' ? 't' : twoEvents ? `e${'ab'[i]}` : 'e';
    const [open, close] = tags === 'xml' ? [`<${name}>`, `</${name}>`] : [`${name}s`, `${name}e`];
    const body =
      entity.type === 'EVENT'
        ? words.slice(entity.first, entity.last + 1)
        : [word(entity.timeClass?.toLowerCase() ?? 'date')];
    entities.push({ ...entity, first: tagged.length + 1, last: tagged.length + body.length });
    tagged.push(word(open), ...body, word(close));
    tagged.push(...words.slice(entity.last + 1, i === 0 ? b.first : b.last + 1 + MARGIN));
  });
  return { words: tagged, entities, offset: from };
}

/** The one-pass windows, or for a multi-pass model one window for each of their pairs, so both judge the same pairs. */
export function relationWindows(
  section: EncodedSection,
  entities: readonly PlacedEntity[],
  { config, tokenizer }: Pick<Model, 'config' | 'tokenizer'>,
  sliding: Sliding,
): Window[] {
  const [windows, tags] = [entityWindows(section, entities, config, sliding), config.architecture.pairTags];
  if (tags === 'none') return windows;
  const placed = new Map(entities.map((entity) => [entity.key, entity]));
  const pairs = new Map<string, [PlacedEntity, PlacedEntity]>();
  for (const window of windows) {
    for (const pair of pairsOf(window)) {
      const [a, b] = pair.map((i) => placed.get(window.entities[i].key) as PlacedEntity);
      pairs.set(`${a.key}|${b.key}`, [a, b]);
    }
  }
  return [...pairs.values()].map((pair) => pairWindow(section, pair, tags, tokenizer));
}
