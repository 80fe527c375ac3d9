// What became of a sentence's suggestions.
import { laterStart, type LinkRef, type Mention } from '../annotation/annotations';
import { extent, holds, type Range } from '../text/span';
import { worthSuggesting, type Proposal } from './view';

export interface ReviewResult {
  has(item: Mention | LinkRef): boolean;
  hasRejected(link: LinkRef): boolean;
}

/** A link that is neither there nor rejected was never shown, or went with a rejected entity, which counts once. */
export function countKeptSuggestions(
  proposal: Proposal,
  range: Range,
  result: ReviewResult,
): { offered: number; kept: number } {
  const entities = proposal.entities.filter(
    ({ source, span }) => source === 'model' && holds(range, extent(span).start),
  );
  const links = worthSuggesting(proposal).filter(
    (link) => holds(range, laterStart(link)) && (result.has(link) || result.hasRejected(link)),
  );
  const offered = [...entities, ...links];
  return { offered: offered.length, kept: offered.filter((item) => result.has(item)).length };
}
