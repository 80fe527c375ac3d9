// The terms that a retrained model keeps. A dozen corrections teach a term what they do not teach the network, so a
// retraining ends by fitting terms to what the network still gets wrong. Live learning goes on from those.
import { requireWeight, type Model } from '../network/model';
import { Adaptation, shapesOf } from './adaptation';
import { Fit, type FitState } from './fit';
import { Linear, weightCount } from './linear';
import { NoteBiases } from './noteBiases';

const weightOf = (head: string): string => `term.${head}`;

/** `fits` are by head. One that was fitted before its head got further answers is left out. */
export function withTerms(model: Model, fits: Readonly<Record<string, FitState>>): Model {
  const shapes = shapesOf(model.config.labels);
  const kept = Object.entries(fits).filter(([head, { linear }]) => linear.shape.answers === shapes[head]?.answers);
  if (kept.length === 0) return model;
  const terms = kept.map(([head, { losses, linear }]) => [head, { losses, bias: linear.noteBiases.usual }] as const);
  const weights = kept.map(
    ([head, { linear }]) => [weightOf(head), { dims: [linear.weights.length], data: linear.weights }] as const,
  );
  return {
    ...model,
    config: { ...model.config, terms: Object.fromEntries(terms) },
    weights: { ...model.weights, ...Object.fromEntries(weights) },
  };
}

/** By head, the fits that live learning starts from. */
export function firstFits({
  config: { labels, terms = {} },
  weights,
}: Pick<Model, 'config' | 'weights'>): Record<string, Fit[]> {
  const fits = Object.entries(shapesOf(labels)).map(([head, shape]) => {
    if (!Object.hasOwn(terms, head)) return [head, Fit.allFor(head, shape)] as const;
    const { losses, bias } = terms[head];
    const { data } = requireWeight(weights, weightOf(head), [weightCount(shape)]);
    return [
      head,
      Fit.allFor(head, shape, { linear: new Linear(shape, data, NoteBiases.around(bias)), losses }),
    ] as const;
  });
  return Object.fromEntries(fits);
}

export function inheritedAdaptation(model: Model): Adaptation | undefined {
  const { terms, labels, thresholds, rejected = [] } = model.config;
  if (!terms) return undefined;
  const best = Object.entries(firstFits(model)).map(([head, [fit]]) => [head, fit.bestTerm()] as const);
  return new Adaptation(labels, Object.fromEntries(best), { forEffort: thresholds, forScore: thresholds }, rejected);
}
