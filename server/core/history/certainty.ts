// How far the model's own scores bear out what an event's suggested values say of it.
import { EXPERIENCER } from '../annotation/experiencer';
import type { ShownEntity } from '../editing/view';

/** Below this, a suggested tense bounds no course. Chosen on models/patients/tuning. */
const SURE = 0.9;

const STANDING = ['Polarity', 'ContextualModality', EXPERIENCER];

/** That a property has one of these values, or else its likeliest. It is 1 unless the value is the model's. */
function chance(
  { values, scores, suggestedBy = 'model' }: ShownEntity,
  name: string,
  wanted?: readonly string[],
): number {
  const isDecided = values.some((value) => value.name === name && value.confirmed);
  if (isDecided || suggestedBy !== 'model' || !Object.hasOwn(scores, name)) return 1;
  return (
    wanted?.reduce((sum, value) => sum + (scores[name][value] ?? 0), 0) ?? Math.max(...Object.values(scores[name]))
  );
}

/** Whether its standing is sure, with one of these tenses, which the first speaker has. Of words that the model did not mark, nothing is. */
export function isSurely(speakers: readonly ShownEntity[], tenses: readonly string[]): boolean {
  if (speakers.some(({ suggestedBy }) => suggestedBy === 'terms')) return false;
  const standings = speakers.map((each) => STANDING.reduce((all, name) => all * chance(each, name), 1));
  return Math.min(...standings) * chance(speakers[0], 'DocTimeRel', tenses) >= SURE;
}
