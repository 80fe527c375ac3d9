// The heads of Lin et al. 2020, "A BERT-based One-Pass Multi-Task Model for Clinical Temporal Relation Extraction",
// and those that raw notes need. Shapes: B windows, T tokens, E entities, P pairs.
import type { Value } from '../graph/graph';
import { add, elementwise, exp, gelu, matmul, mul, reshape, setCrossEntropy, sigmoid } from '../graph/ops';
import { ALL_PROPERTIES, allPropertiesShape, withAllProperties } from './allProperties';
import { hasChains, type LabelSets, type ModelConfig } from './config';
import { encode, encodeShared, unmarked } from './encoder';
import { plusPairFeatures } from './fused';
import { headWidth, pairCount, tagCount } from './labels';
import { PAIR_FEATURES } from './pairFeatures';
import { pairLayer, pooled, withContext, type Features } from './pooling';
import { dense, type Scope } from './scope';
import { publishedPairHead } from './variants';
import { MOST_TOKENS } from './windows';

/** A token starts as no break at all. One that is surely a break leaves e⁻⁴ of the way open. */
const BREAK = { offset: -6.5, strength: 4 };

/**
 * [B, P, size]: a term for each kind of break that does not lie between the pair. The model learns which tokens break.
 * In the mean of a long stretch, the one heading that ends an examination would be lost.
 */
function unbroken({ scope, tokens }: Features, name: string, kinds: number, size: number): Value {
  const { graph } = scope;
  const isBreak = sigmoid(add(dense(scope, `${name}.breaks`, tokens, kinds), graph.scalar(BREAK.offset)));
  const isBetween = elementwise('Min', mul(graph.input('poolBetween', ['B', 'P', 'T']), MOST_TOKENS), 1);
  const breaks = matmul(isBetween, reshape(isBreak, ['B', 'T', kinds]));
  return matmul(exp(mul(breaks, -BREAK.strength)), scope.weight(`${name}.unbroken`, [kinds, size]));
}

/**
 * Equation 1 is a term for ei plus a term for ej, so it cannot say "this date holds that event but not the next". This
 * head adds their product, the text between them, their distance and a hidden layer.
 */
function pairHeads(features: Features, { architecture, labels }: ModelConfig): Record<string, Value> {
  const hiddenSize = architecture.pairHidden;
  const { scope } = features;
  const name = 'head.pair_hidden';
  const product = mul(
    pooled(features, `${name}.first_factor`, 'poolFirst', 'P', hiddenSize),
    pooled(features, `${name}.second_factor`, 'poolSecond', 'P', hiddenSize),
  );
  const table = scope.weight(`${name}.features`, [PAIR_FEATURES, hiddenSize]);
  const distance = matmul(scope.graph.input('pairFeatures', ['B', 'P', PAIR_FEATURES]), table);
  const ends = pairLayer(features, name, hiddenSize);
  const between = pooled(features, `${name}.between`, 'poolBetween', 'P', hiddenSize);
  const open = architecture.breaks > 0 ? [unbroken(features, name, architecture.breaks, hiddenSize)] : [];
  const sum = [ends, product, between, ...open].reduce(add);
  const hidden =
    scope.fusedFor === 'gpu'
      ? gelu(plusPairFeatures(reshape(sum, ['BP', hiddenSize]), table))
      : reshape(gelu(add(sum, distance)), ['BP', hiddenSize]);
  const output = (head: string): [string, Value] => {
    const size = headWidth(labels, head);
    return [head, reshape(dense(scope, `head.${head}`, hidden, size), ['B', 'P', size])];
  };
  return Object.fromEntries((hasChains(architecture) ? ['pairs', 'siblings'] : ['pairs']).map(output));
}

/** Equation 2: P(dtr | x, Ei) = softmax(W [G : ei] + b), and the same for the other properties. */
function propertyHead(features: Features, property: string, size: number): Value {
  const name = `head.${property}`;
  return withContext(features, name, pooled(features, `${name}.entity`, 'poolEntity', 'E', size), size);
}

function propertyHeads(features: Features, labels: LabelSets): Record<string, Value> {
  const [heads, width] = allPropertiesShape(labels);
  if (!features.scope.fusedFor || heads === 0)
    return Object.fromEntries(
      Object.entries(labels.properties).map(([name, values]) => [name, propertyHead(features, name, values.length)]),
    );
  const scope = withAllProperties(features.scope, labels);
  const logits = propertyHead({ ...features, scope }, ALL_PROPERTIES, heads * width);
  return { [ALL_PROPERTIES]: reshape(logits, ['B', 'E', heads, width]) };
}

/** From the encoder's vectors [N, H], the logits of `tags` [B, T, ·]. */
export function taggingHeads(scope: Scope, { labels }: ModelConfig, tokens: Value): Record<string, Value> {
  return { tags: reshape(dense(scope, 'head.tags', tokens, tagCount(labels)), ['B', 'T', tagCount(labels)]) };
}

/** From the same vectors, the logits of `pairs` and `siblings` [B, P, ·], and [B, E, ·] for each property. */
export function relatingHeads(scope: Scope, config: ModelConfig, tokens: Value): Record<string, Value> {
  const { architecture, labels } = config;
  const features = { scope, tokens, hasContext: architecture.context !== 'none' };
  const properties = propertyHeads(features, labels);
  const pairs = publishedPairHead(features, architecture, pairCount(labels));
  return { ...(pairs ? { pairs } : pairHeads(features, config)), ...properties };
}

/** Every head. With shared layers, those above them run twice, so that one window teaches both tags and links. */
export function onePass(scope: Scope, config: ModelConfig): Record<string, Value> {
  const shared = config.architecture.sharedLayers > 0 ? encodeShared(scope, config) : undefined;
  const marked = scope.dropout(encode(scope, config, shared));
  const plain = shared ? scope.dropout(encode(scope, unmarked(config), shared)) : marked;
  return { ...taggingHeads(scope, config, plain), ...relatingHeads(scope, config, marked) };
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
