// Until the model has scored a resized entity, it keeps the values and links that were suggested before.
import type { EntityKey, LinkRef } from '../annotation/annotations';
import type { Proposal } from './view';

export interface Move {
  readonly from: EntityKey;
  readonly to: EntityKey;
}

export function followMove(proposal: Proposal, { from, to }: Move): Proposal {
  if (to in proposal.properties || !(from in proposal.properties)) return proposal;
  const end = (key: EntityKey): EntityKey => (key === from ? to : key);
  const withMoved = <L extends LinkRef>(links: readonly L[]): L[] => [
    ...links,
    ...links
      .filter(({ source, target }) => source === from || target === from)
      .map((link) => ({ ...link, source: end(link.source), target: end(link.target) })),
  ];
  return {
    ...proposal,
    properties: { ...proposal.properties, [to]: proposal.properties[from] },
    links: withMoved(proposal.links),
    givenLinks: withMoved(proposal.givenLinks),
  };
}
