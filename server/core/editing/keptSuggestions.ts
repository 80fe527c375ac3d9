// What became of a sentence's suggestions.
import { laterStart, type LinkRef, type Mention } from '../annotation/annotations';
import { extent, holds, type Range } from '../text/span';
import { worthSuggesting, type Proposal } from './view';

export interface Outcome {
  has(item: Mention | LinkRef): boolean;
  hasRejected(link: LinkRef): boolean;
}

/** A link that is neither there nor rejected was never shown, or went with a rejected entity, which counts once. */
export function fateOfSuggestions(
  proposal: Proposal,
  range: Range,
  outcome: Outcome,
): { offered: number; kept: number } {
  const entities = proposal.entities.filter(
    ({ source, span }) => source === 'model' && holds(range, extent(span).start),
  );
  const links = worthSuggesting(proposal).filter(
    (link) => holds(range, laterStart(link)) && (outcome.has(link) || outcome.hasRejected(link)),
  );
  const offered = [...entities, ...links];
  return { offered: offered.length, kept: offered.filter((item) => outcome.has(item)).length };
}
