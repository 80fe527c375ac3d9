// Live learning's training data, by reviewed sentence. The targets are the same as in a retraining.
import { sentenceAt } from '../../core/text/sentences';
import type { Range } from '../../core/text/span';
import type { LabelSets } from '../network/config';
import type { ScoredEntities, ScoredWords } from '../network/decode';
import { relationTargets, wordTags, type Allowed, type LabelledNote } from '../network/targets';
import { withImpliedPatients } from './impliedPatients';
import type { LabelledRow } from './linear';
import { pairRows, valueRows, wordRows, type Row } from './rows';

/** One sentence's rows, by head. A pair belongs to the sentence of its later end. */
export type LabelledSentence = Readonly<Record<string, readonly LabelledRow[]>>;

export interface ScoredNote {
  readonly note: LabelledNote;
  readonly sentences: readonly Range[];
  readonly words: readonly ScoredWords[];
  readonly entities: ScoredEntities;
}

/** One for each of the `wanted` sentences, which are given by their indices. */
export function labelSentences(scored: ScoredNote, wanted: readonly number[], labels: LabelSets): LabelledSentence[] {
  const { note, sentences, words, entities } = scored;
  const byIndex = new Map(wanted.map((sentence): [number, Record<string, LabelledRow[]>] => [sentence, {}]));
  // A sketch is a view into its window's whole array, so it is copied to let that array be freed.
  const copies = new Map<Float32Array, Float32Array>();
  const copy = (sketch: Float32Array): Float32Array =>
    copies.get(sketch) ?? (copies.set(sketch, sketch.slice()).get(sketch) as Float32Array);
  const addRow = (head: string, offset: number, row: Row, allowed: Allowed): void => {
    const { prior, general, lexical, sketches } = row;
    const byHead = byIndex.get(sentenceAt(sentences, offset));
    if (byHead && allowed)
      (byHead[head] ??= []).push({ prior, note: row.note, general, lexical, sketches: sketches.map(copy), allowed });
  };

  for (const run of words) {
    const tags = wordTags(note, run, labels);
    wordRows(run).forEach((row, i) => addRow('tags', run.words[i].start, row, tags[i]));
  }
  const { pairTarget, propertyTarget } = relationTargets(withImpliedPatients(note, entities.properties), labels);
  for (const [name, values] of Object.entries(labels.properties)) {
    for (const row of valueRows(entities, labels, name))
      addRow(name, row.start, row, propertyTarget(row.key, name, values));
  }
  for (const row of note.coverage.coversLinks ? pairRows(entities, labels, sentences) : [])
    addRow('pairs', row.second.start, row, pairTarget(row.first, row.second));
  return [...byIndex.values()];
}
