// Merges the pair scores of overlapping windows into a note's links.
import type { EntityKey } from '../../core/annotation/annotations';
import type { ScoredLink } from '../../core/annotation/candidates';
import { withChains, type Siblings } from './chains';
import type { LabelSets } from './config';
import { kindOf, pairCount, pairRow, SIBLING_ROWS } from './labels';
import { centrality, type Window, type WindowScores } from './windows';

/** A pair, with the window and the row of each of its scores. Nearly all have just one. */
interface Pair {
  readonly first: EntityKey;
  readonly second: EntityKey;
  readonly places: (readonly [window: number, row: number, weight: number])[];
}

function pairsIn(windows: readonly Window[]): Pair[] {
  const pairs: Pair[] = [];
  const byFirst = new Map<EntityKey, Map<EntityKey, Pair>>();
  windows.forEach((window, w) => {
    let row = 0;
    window.entities.forEach((a, i) => {
      const bySecond = byFirst.get(a.key) ?? new Map<EntityKey, Pair>();
      byFirst.set(a.key, bySecond);
      for (const b of window.entities.slice(i + 1)) {
        const place = [w, row++, centrality(window, a.first, b.last)] as const;
        const known = bySecond.get(b.key);
        if (known) known.places.push(place);
        else bySecond.set(b.key, pairs[pairs.push({ first: a.key, second: b.key, places: [place] }) - 1]);
      }
    });
  });
  return pairs;
}

function meanScore({ places }: Pair, scores: readonly Float32Array[], width: number, column: number): number {
  let sum = 0;
  let total = 0;
  for (const place of places) {
    sum += place[2] * scores[place[0]][place[1] * width + column];
    total += place[2];
  }
  return sum / total;
}

export function decodeLinks(
  windows: readonly Window[],
  scores: readonly WindowScores[],
  labels: LabelSets,
  minScore: number,
): ScoredLink[] {
  const [pairs, width] = [pairsIn(windows), pairCount(labels)];
  const [ofPairs, ofSiblings] = ['pairs', 'siblings'].map((head) => scores.map((each) => each[head]));
  const near: ScoredLink[] = [];
  for (const pair of pairs) {
    // The other rows share what is left by row 0, which is NONE.
    if (meanScore(pair, ofPairs, width, 0) > 1 - minScore / 2) continue;
    const { first, second } = pair;
    labels.linkTypes.forEach((type, t) => {
      const forwards = meanScore(pair, ofPairs, width, pairRow(t, true));
      const backwards = meanScore(pair, ofPairs, width, pairRow(t, false));
      if (forwards >= minScore)
        near.push({ kind: kindOf(labels, type), source: first, type, target: second, score: forwards });
      if (backwards >= minScore)
        near.push({ kind: kindOf(labels, type), source: second, type, target: first, score: backwards });
    });
  }
  if (!scores.at(0)?.siblings) return near;
  const siblings = pairs.map((pair): Siblings => ({
    first: pair.first,
    second: pair.second,
    score: meanScore(pair, ofSiblings, SIBLING_ROWS.count, SIBLING_ROWS.together),
  }));
  return withChains(near, siblings).filter(({ score }) => score >= minScore);
}
