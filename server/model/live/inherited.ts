// The term that moves entities' edges, which a retrained model keeps from live learning. A dozen corrected spans teach it
// what they do not teach the network, and a span that the network has moved is not moved again. The other terms would add
// to what the network has learned from the same corrections.
import { requireWeight, type Model } from '../network/model';
import { Adaptation, shapesOf } from './adaptation';
import { Fit, type FitState } from './fit';
import { Linear, weightCount } from './linear';
import { EDGES } from './spans';

const WEIGHTS = 'term.edges';

export function withEdgeTerm(model: Model, { linear: { weights }, losses }: FitState): Model {
  return {
    ...model,
    config: { ...model.config, edgeLosses: losses },
    weights: { ...model.weights, [WEIGHTS]: { dims: [weights.length], data: weights } },
  };
}

/** By head, the fits that live learning starts from. */
export function firstFits({
  config: { labels, edgeLosses },
  weights,
}: Pick<Model, 'config' | 'weights'>): Record<string, Fit[]> {
  const fits = Object.entries(shapesOf(labels)).map(([head, shape]) => {
    if (head !== EDGES || !edgeLosses) return [head, Fit.allFor(head, shape)] as const;
    const linear = new Linear(shape, requireWeight(weights, WEIGHTS, [weightCount(shape)]).data);
    return [head, Fit.allFor(head, shape, { linear, losses: edgeLosses })] as const;
  });
  return Object.fromEntries(fits);
}

export function inheritedAdaptation(model: Model): Adaptation | undefined {
  const { edgeLosses, labels, thresholds, rejected = [] } = model.config;
  if (!edgeLosses) return undefined;
  const terms = Object.entries(firstFits(model)).map(([head, [fit]]) => [head, fit.bestTerm()] as const);
  return new Adaptation(labels, Object.fromEntries(terms), { forEffort: thresholds, forScore: thresholds }, rejected);
}
