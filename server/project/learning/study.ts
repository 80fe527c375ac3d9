// Runs the model over a note's reviewed sentences, to find what they teach.
import type { Range } from '../../core/text/span';
import { labelSentences, type LabelledSentence } from '../../model/live/labelledSentences';
import { decodeAllTags } from '../../model/network/decode';
import type { LabelledNote } from '../../model/network/targets';
import type { Job, Predictor } from '../../model/runtime/predictor';
import { withContext } from '../../model/training/context';

/** A window reaches at most about this many characters past a sentence. */
const MARGIN = 1000;

/** `wanted` are indices of `sentences`. */
export async function study(
  predictor: Predictor,
  note: LabelledNote,
  sentences: readonly Range[],
  wanted: readonly number[],
  job: Job = {},
): Promise<LabelledSentence[]> {
  if (wanted.length === 0) return [];
  const within = { start: sentences[Math.min(...wanted)].start, end: sentences[Math.max(...wanted)].end };
  const around = { start: within.start - MARGIN, end: within.end + MARGIN };
  const { context = [] } = await withContext(note, predictor, { ...job, within: around });
  const mentions = [...note.annotations.entities, ...context].map(({ type, span }) => ({ type, span }));
  const words = await predictor.scoreWords(note.text, { ...job, within });
  const entities = await predictor.scoreEntities(note.text, mentions, { ...job, within });
  const { labels, entityThreshold } = predictor.model.config;
  const found = decodeAllTags(words, labels, entityThreshold).mentions;
  const related = await predictor.scoreEntities(note.text, found, { ...job, within });
  return labelSentences({ note, sentences, words, found, related, entities }, wanted, predictor.model.config);
}
