// The pair heads of the papers, which are kept for comparison with the shipped one.
import type { Value } from '../graph/graph';
import { add } from '../graph/ops';
import type { Architecture } from './config';
import { bias, pairLayer, pooled, type Features } from './pooling';

/** Undefined unless the architecture asks for one of them. */
export function publishedPairHead(
  features: Features,
  { pairTags, pairHidden }: Architecture,
  size: number,
): Value | undefined {
  // Lin et al. 2019 read the pair from its tags, and classify the window as a whole.
  if (pairTags !== 'none')
    return add(pooled(features, 'head.pairs.context', 'poolWindow', 1, size), bias(features, 'head.pairs', size));
  return pairHidden === 0 ? pairLayer(features, 'head.pairs', size) : undefined;
}
