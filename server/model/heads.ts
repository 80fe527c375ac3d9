// The heads of Lin et al. 2020, "A BERT-based One-Pass Multi-Task Model for Clinical Temporal Relation Extraction",
// and those that raw notes need. Shapes: B windows, T tokens, E entities, P pairs.
import type { Value } from '../graph/graph';
import { add, gelu, matmul, mul, reshape, setCrossEntropy } from '../graph/ops';
import type { ModelConfig } from './config';
import { dense, encode, type Scope } from './encoder';
import { pairCount, tagCount } from './labels';
import { PAIR_FEATURES } from './pairFeatures';
import { pairLayer, pooled, withContext, type Features } from './pooling';
import { publishedPairHead } from './variants';

/**
 * Equation 1 is a term for ei plus a term for ej, so it cannot say "this date holds that event but not the next". This
 * head adds their product, the text between them, their distance and a hidden layer.
 */
function pairHead(features: Features, hiddenSize: number, size: number): Value {
  const { scope } = features;
  const name = 'head.pair_hidden';
  const product = mul(
    pooled(features, `${name}.first_factor`, 'poolFirst', 'P', hiddenSize),
    pooled(features, `${name}.second_factor`, 'poolSecond', 'P', hiddenSize),
  );
  const distance = matmul(
    scope.graph.input('pairFeatures', ['B', 'P', PAIR_FEATURES]),
    scope.weight(`${name}.features`, [PAIR_FEATURES, hiddenSize]),
  );
  const ends = pairLayer(features, name, hiddenSize);
  const between = pooled(features, `${name}.between`, 'poolBetween', 'P', hiddenSize);
  const hidden = gelu([ends, product, between, distance].reduce(add));
  return reshape(dense(scope, 'head.pairs', reshape(hidden, ['BP', hiddenSize]), size), ['B', 'P', size]);
}

/** Equation 2: P(dtr | x, Ei) = softmax(W [G : ei] + b), and the same for the other properties. */
function propertyHead(features: Features, property: string, size: number): Value {
  const name = `head.${property}`;
  return withContext(features, name, pooled(features, `${name}.entity`, 'poolEntity', 'E', size), size);
}

/** From the encoder's vectors [N, H], logits by head: `tags` [B, T, ·], `pairs` [B, P, ·], and [B, E, ·] for each property. */
export function heads(scope: Scope, { architecture, labels }: ModelConfig, tokens: Value): Record<string, Value> {
  const features = { scope, tokens, hasContext: architecture.context !== 'none' };
  const properties = Object.entries(labels.properties).map(
    ([name, values]) => [name, propertyHead(features, name, values.length)] as const,
  );
  const tags = reshape(dense(scope, 'head.tags', tokens, tagCount(labels)), ['B', 'T', tagCount(labels)]);
  const pairs =
    publishedPairHead(features, architecture, pairCount(labels)) ??
    pairHead(features, architecture.pairHidden, pairCount(labels));
  return { tags, pairs, ...Object.fromEntries(properties) };
}

export function onePass(scope: Scope, config: ModelConfig): Record<string, Value> {
  return heads(scope, config, scope.dropout(encode(scope, config)));
}

/** Equation 3, summed over the heads. α and the masks of partial labels arrive in each head's weights. */
export function jointLoss(logits: Record<string, Value>): Value {
  return Object.entries(logits)
    .map(([head, x]) =>
      setCrossEntropy(
        x,
        x.graph.input(`${head}.allowed`, x.shape),
        x.graph.input(`${head}.weights`, [...x.shape.slice(0, -1), 1]),
      ),
    )
    .reduce(add);
}
