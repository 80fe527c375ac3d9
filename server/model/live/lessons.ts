// What each reviewed sentence teaches live learning. The targets are those of a retraining.
import type { LabelSets } from '../network/config';
import type { ScoredEntities, ScoredWords } from '../network/decode';
import { relationTargets, wordTags, type Allowed, type LabelledNote } from '../network/targets';
import { sentenceAt } from '../../core/text/sentences';
import type { Range } from '../../core/text/span';
import type { TaughtRow } from './linear';
import { pairRows, valueRows, wordRows, type Row } from './rows';

/** One sentence's rows, by head. A pair belongs to the sentence of its later end. */
export type Lesson = Readonly<Record<string, readonly TaughtRow[]>>;

export interface ScoredNote {
  readonly note: LabelledNote;
  readonly sentences: readonly Range[];
  readonly words: readonly ScoredWords[];
  readonly entities: ScoredEntities;
}

/** A lesson for each of the `wanted` sentences, which are given by their indices. */
export function lessonsOf(scored: ScoredNote, wanted: readonly number[], labels: LabelSets): Lesson[] {
  const { note, sentences, words, entities } = scored;
  const lessons = new Map(wanted.map((sentence): [number, Record<string, TaughtRow[]>] => [sentence, {}]));
  // A sketch is a view of a whole window's, which a lesson must not keep alive.
  const copies = new Map<Float32Array, Float32Array>();
  const copy = (sketch: Float32Array): Float32Array =>
    copies.get(sketch) ?? (copies.set(sketch, sketch.slice()).get(sketch) as Float32Array);
  const teach = (head: string, offset: number, row: Row, allowed: Allowed): void => {
    const { prior, general, lexical, sketches } = row;
    const lesson = lessons.get(sentenceAt(sentences, offset));
    if (lesson && allowed)
      (lesson[head] ??= []).push({ prior, note: row.note, general, lexical, sketches: sketches.map(copy), allowed });
  };

  for (const run of words) {
    const tags = wordTags(note, run, labels);
    wordRows(run).forEach((row, i) => teach('tags', run.words[i].start, row, tags[i]));
  }
  const { pairTarget, propertyTarget } = relationTargets(note, labels);
  for (const [name, values] of Object.entries(labels.properties)) {
    for (const row of valueRows(entities, labels, name))
      teach(name, row.start, row, propertyTarget(row.key, name, values));
  }
  for (const row of note.coverage.speaksOfLinks ? pairRows(entities, labels, sentences) : [])
    teach('pairs', row.second.start, row, pairTarget(row.first, row.second));
  return [...lessons.values()];
}
