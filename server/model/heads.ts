// The heads of Lin et al. 2020, "A BERT-based One-Pass Multi-Task Model for Clinical Temporal Relation Extraction",
// and those that raw notes need. Shapes: B windows, T tokens, E entities, P pairs.
import type { Dim, Value } from '../graph/graph';
import { add, gelu, linear, matmul, mul, reshape, setCrossEntropy } from '../graph/ops';
import type { ModelConfig } from './config';
import { dense, encode, type Scope } from './encoder';
import { pairCount, tagCount } from './labels';
import { PAIR_FEATURES } from './pairFeatures';

/** Logits by head: `tags` [B, T, ·], `pairs` [B, P, ·], and [B, E, ·] for each property. */
export function onePass(scope: Scope, config: ModelConfig): Record<string, Value> {
  const { graph } = scope;
  const { architecture, labels } = config;
  const tokens = scope.dropout(encode(scope, config));
  const bias = (name: string, size: number): Value => scope.weight(`${name}.bias`, [size], 'zeros');

  // W [G : ei : ej] is the sum of a product for each part, and each part is a mean of tokens. Projecting the
  // tokens first and pooling after gives the same result, at a cost that hardly grows with the number of pairs.
  const pooled = (name: string, pool: string, rows: Dim, size: number): Value => {
    const projected = linear(tokens, scope.weight(`${name}.weight`, [size, config.encoder.hidden_size]));
    return matmul(graph.input(pool, ['B', rows, 'T']), reshape(projected, ['B', 'T', size]));
  };
  const withContext = (name: string, x: Value, size: number): Value =>
    add(
      architecture.context === 'none' ? x : add(x, pooled(`${name}.context`, 'poolWindow', 1, size)),
      bias(name, size),
    );

  // Equation 1: P(r | x, Ei, Ej) = softmax(W [G : ei : ej] + b)
  const pairLayer = (name: string, size: number): Value =>
    withContext(
      name,
      add(pooled(`${name}.first`, 'poolFirst', 'P', size), pooled(`${name}.second`, 'poolSecond', 'P', size)),
      size,
    );

  // Equation 1 is a term for ei plus a term for ej, so it cannot say "this date holds that event but not the next".
  // The deeper head adds their product, the text between them, their distance and a hidden layer.
  const deepPairs = (size: number): Value => {
    const name = 'head.pair_hidden';
    const product = mul(
      pooled(`${name}.first_factor`, 'poolFirst', 'P', size),
      pooled(`${name}.second_factor`, 'poolSecond', 'P', size),
    );
    const distance = matmul(
      graph.input('pairFeatures', ['B', 'P', PAIR_FEATURES]),
      scope.weight(`${name}.features`, [PAIR_FEATURES, size]),
    );
    const hidden = gelu(
      [pairLayer(name, size), product, pooled(`${name}.between`, 'poolBetween', 'P', size), distance].reduce(add),
    );
    return reshape(dense(scope, 'head.pairs', reshape(hidden, ['BP', size]), pairCount(labels)), [
      'B',
      'P',
      pairCount(labels),
    ]);
  };

  // The multi-pass model reads the pair from its tags, and classifies the window as a whole.
  const wholeWindow = (size: number): Value =>
    add(pooled('head.pairs.context', 'poolWindow', 1, size), bias('head.pairs', size));

  // Equation 2: P(dtr | x, Ei) = softmax(W [G : ei] + b), and the same for the other properties.
  const properties = Object.entries(labels.properties).map(([property, { length }]): [string, Value] => {
    const name = `head.${property}`;
    return [property, withContext(name, pooled(`${name}.entity`, 'poolEntity', 'E', length), length)];
  });

  return {
    tags: reshape(dense(scope, 'head.tags', tokens, tagCount(labels)), ['B', 'T', tagCount(labels)]),
    pairs:
      architecture.pairTags !== 'none'
        ? wholeWindow(pairCount(labels))
        : architecture.pairHidden > 0
          ? deepPairs(architecture.pairHidden)
          : pairLayer('head.pairs', pairCount(labels)),
    ...Object.fromEntries(properties),
  };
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
