// Links that are longer than a window. An examination holds its findings however many lines down they stand, but no
// window holds both. So the sibling head says of each pair whether the first one's container holds the second too, and
// the container is handed on from finding to finding.
import { startOf, type EntityKey, type LinkRef } from '../../core/annotation/annotations';
import type { ScoredLink } from '../../core/annotation/candidates';
import type { End } from '../../core/annotation/coverage';
import { addTo } from '../../core/base/collections';

export interface Siblings {
  readonly first: EntityKey;
  readonly second: EntityKey;
  readonly score: number;
}

/** A less likely container is not handed on. */
const LIKELY = 0.3;

/** For each entity, the last of its containers that comes before it in the text. */
export function nearestContainers(links: readonly LinkRef[]): Map<EntityKey, End> {
  const nearest = new Map<EntityKey, End>();
  for (const { source, target } of links) {
    const start = startOf(source);
    if (start < startOf(target) && start > (nearest.get(target)?.start ?? -1))
      nearest.set(target, { key: source, start });
  }
  return nearest;
}

function mean(values: readonly number[]): number {
  return values.reduce((a, b) => a + b) / values.length;
}

/**
 * Each earlier neighbour of an entity votes for its own container. A vote is the score of being siblings times the root of
 * that link's score: the steps of a run fail together, so their plain product would fade too fast. Where a window holds
 * both ends, its score counts as much as the votes.
 */
export function withChains(links: readonly ScoredLink[], siblings: readonly Siblings[]): ScoredLink[] {
  const inward = new Map<EntityKey, ScoredLink[]>();
  for (const link of links) if (link.type === 'CONTAINS') addTo(inward, link.target, link);
  const neighbours = new Map<EntityKey, Siblings[]>();
  for (const pair of siblings) addTo(neighbours, pair.second, pair);

  const containers = new Map<EntityKey, ScoredLink | undefined>();
  for (const [target, pairs] of [...neighbours].sort(([a], [b]) => startOf(a) - startOf(b))) {
    const votes = new Map<EntityKey, number[]>();
    for (const { first, score } of pairs) {
      const link = containers.get(first);
      if (link) addTo(votes, link.source, Math.sqrt(link.score) * score);
    }
    const bySource = new Map(inward.get(target)?.map((link) => [link.source, link]));
    for (const [source, cast] of votes) {
      const isInWindow = pairs.some(({ first }) => first === source);
      const score = isInWindow ? mean([mean(cast), bySource.get(source)?.score ?? 0]) : mean(cast);
      bySource.set(source, { kind: 'TLINK', source, type: 'CONTAINS', target, score });
    }
    inward.set(target, [...bySource.values()]);
    const nearest = nearestContainers([...bySource.values()].filter(({ score }) => score >= LIKELY)).get(target);
    containers.set(target, nearest && bySource.get(nearest.key));
  }
  return [...links.filter(({ type }) => type !== 'CONTAINS'), ...[...inward.values()].flat()];
}
