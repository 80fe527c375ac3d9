// Live learning's training data, by reviewed sentence. The targets are the same as in a retraining.
import { canonicalKey, entityKey, laterStart, type LinkRef, type Mention } from '../../core/annotation/annotations';
import { aboveThreshold, type ScoredMention } from '../../core/annotation/candidates';
import { uniqueBy } from '../../core/base/collections';
import { sentenceAt } from '../../core/text/sentences';
import { extent, type Range } from '../../core/text/span';
import type { ModelConfig } from '../network/config';
import type { ScoredEntities, ScoredWords } from '../network/decode';
import { relationTargets, wordTags, type Allowed, type LabelledNote } from '../network/targets';
import { withImpliedPatients } from './impliedPatients';
import type { LabelledRow } from './linear';
import { keptLinks, unwantedEntities, unwantedLinks } from './mistakes';
import { wordsOf, type Verdict } from './rejections';
import { coveredBy, EDGES, foundRows, foundTargets, KEEP } from './spans';
import { pairRows, valueRows, wordRows, type Row } from './rows';

/** What one sentence teaches. A pair or a link belongs to the sentence of its later end. */
export interface LabelledSentence {
  /** By head. */
  readonly rows: Readonly<Record<string, readonly LabelledRow[]>>;
  readonly verdicts: readonly Verdict[];
}

export interface ScoredNote {
  readonly note: LabelledNote;
  readonly sentences: readonly Range[];
  readonly words: readonly ScoredWords[];
  /** The entities that the model finds by itself, and their scores. */
  readonly found: readonly ScoredMention[];
  readonly related: ScoredEntities;
  /** The scores of the note's own entities. */
  readonly entities: ScoredEntities;
}

/** What the model suggests here and the labels lack counts as rejected, even if live learning had already hidden it. */
function rejectedItems({ note, found, entities }: ScoredNote, config: ModelConfig): (Mention | LinkRef)[] {
  const { rejectedEntities = [], rejectedLinks = [] } = note;
  const links = aboveThreshold(entities.links, config.thresholds);
  return [
    ...unwantedEntities(note, uniqueBy([...found, ...rejectedEntities], entityKey)),
    ...unwantedLinks(note, uniqueBy([...links, ...rejectedLinks], canonicalKey), config.labels),
  ];
}

/** One for each of the `wanted` sentences, which are given by their indices. */
export function labelSentences(scored: ScoredNote, wanted: readonly number[], config: ModelConfig): LabelledSentence[] {
  const { labels } = config;
  const { note, sentences, words, found, related, entities } = scored;
  const byIndex = new Map<number, { rows: Record<string, LabelledRow[]>; verdicts: Verdict[] }>(
    wanted.map((sentence) => [sentence, { rows: {}, verdicts: [] }]),
  );
  // A sketch is a view into its window's whole array, so it is copied to let that array be freed.
  const copies = new Map<Float32Array, Float32Array>();
  const copy = (sketch: Float32Array): Float32Array =>
    copies.get(sketch) ?? (copies.set(sketch, sketch.slice()).get(sketch) as Float32Array);
  const addRow = (head: string, offset: number, row: Row, allowed: Allowed): void => {
    const { prior, general, lexical, rules, sketches } = row;
    const byHead = byIndex.get(sentenceAt(sentences, offset))?.rows;
    if (byHead && allowed)
      (byHead[head] ??= []).push({
        prior,
        note: row.note,
        general,
        lexical,
        rules,
        sketches: sketches.map(copy),
        allowed,
      });
  };

  for (const entity of foundRows(words, found, related)) {
    const [{ keep, edges }, { start }] = [foundTargets(note, entity), extent(entity.mention.span)];
    addRow(KEEP, start, entity.keep, keep);
    addRow(EDGES, start, entity.edges, edges);
  }
  // The tags are left to find what the model missed.
  const isFound = coveredBy(found);
  const isTaken = coveredBy([...found, ...note.annotations.entities.filter(({ span }) => isFound(extent(span)))]);
  for (const run of words) {
    const tags = wordTags(note, run, labels);
    wordRows(run).forEach((row, i) =>
      addRow('tags', run.words[i].start, row, isTaken(run.words[i]) ? undefined : tags[i]),
    );
  }
  const { pairTarget, propertyTarget } = relationTargets(withImpliedPatients(note, entities.properties), labels);
  for (const [name, values] of Object.entries(labels.properties)) {
    for (const row of valueRows(entities, labels, name))
      addRow(name, row.start, row, propertyTarget(row.key, name, values));
  }
  for (const row of note.coverage.coversLinks ? pairRows(entities, labels, sentences) : [])
    addRow('pairs', row.second.start, row, pairTarget(row.first, row.second));

  const addVerdict = (item: Mention | LinkRef, isKept: boolean): void => {
    const start = 'span' in item ? extent(item.span).start : laterStart(item);
    byIndex.get(sentenceAt(sentences, start))?.verdicts.push({ words: wordsOf(item, note.text), isKept });
  };
  for (const item of rejectedItems(scored, config)) addVerdict(item, false);
  for (const item of [...note.annotations.entities, ...keptLinks(note)]) addVerdict(item, true);
  return [...byIndex.values()];
}
