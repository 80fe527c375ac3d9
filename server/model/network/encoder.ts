// The encoder, BERT or ModernBERT, whose upper layers are told where the entities are.
// Shapes: B windows, T tokens, N = B·T, H hidden, A heads, D = H/A.
import type { Value } from '../graph/graph';
import { distancesOf, type Distances } from './attention';
import { bert } from './bert';
import type { ModelConfig } from './config';
import { markTerms } from './fused';
import { SIDES } from './indices';
import { modernBert } from './modernBert';
import { lookUp, type Scope, type Table } from './scope';
import { SHAPES } from './shapes';

/** What layers are told of the entities. */
export interface Marks {
  /** What is added to the tokens of entities, each [B, T, H]. */
  readonly terms: readonly Value[];
  readonly distances?: Distances;
}

/** The embeddings of words and their shapes, each [B, T, H], or the vectors [N, H] of the layer below. */
type Input = { readonly embeddings: readonly Value[] } | { readonly vectors: Value };

/** Runs a half-open range of layers. Returns [N, H]. */
export type Encoder = (input: Input, layers: readonly [number, number], marks: Marks) => Value;

function encoderOf(scope: Scope, { encoder }: ModelConfig): Encoder {
  return encoder.model_type === 'modernbert' ? modernBert(scope, encoder) : bert(scope, encoder);
}

function entityTerms(scope: Scope, { encoder: { hidden_size: H }, architecture, labels }: ModelConfig): Value[] {
  const types = architecture.typeEmbeddings ? labels.entityTypes.length : 0;
  const ofTypes: Table | undefined = types > 0 ? ['entity.types', [types, H]] : undefined;
  const ofSides: Table | undefined = architecture.dateSides ? ['entity.sides', [SIDES, H]] : undefined;
  if (scope.fusedFor && (ofTypes || ofSides))
    return [
      markTerms(
        scope.graph,
        labels.entityTypes.length,
        H,
        ...[ofSides, ofTypes].map((table) => table && scope.weight(...table)),
      ),
    ];
  return [
    ...(ofTypes ? [lookUp(scope, 'entityTypes', ['B', 'T'], ...ofTypes)] : []),
    ...(ofSides ? [lookUp(scope, 'dateSides', ['B', 'T'], ...ofSides)] : []),
  ];
}

/** Word embeddings are not a weight of the graph, since a batch needs few of their rows. */
function embeddingsOf(scope: Scope, { encoder: { hidden_size: H }, architecture }: ModelConfig): Input {
  const words = scope.graph.input('words', ['B', 'T', H]);
  const shapes = architecture.wordShapes ? [lookUp(scope, 'shapes', ['B', 'T'], 'word.shapes', [SHAPES, H])] : [];
  return { embeddings: [words, ...shapes] };
}

/** The vectors [N, H] of the shared layers, which know nothing of entities. */
export function encodeShared(scope: Scope, config: ModelConfig): Value {
  return encoderOf(scope, config)(embeddingsOf(scope, config), [0, config.architecture.sharedLayers], { terms: [] });
}

/** Returns [N, H]. `shared` stands for the run of the shared layers. */
export function encode(scope: Scope, config: ModelConfig, shared?: Value): Value {
  const { sharedLayers } = config.architecture;
  const terms = entityTerms(scope, config);
  const input = sharedLayers === 0 ? embeddingsOf(scope, config) : { vectors: shared ?? encodeShared(scope, config) };
  const marks = { terms, distances: distancesOf(scope, config) };
  return encoderOf(scope, config)(input, [sharedLayers, config.encoder.num_hidden_layers], marks);
}

/** With no entity marked, every entity term is zero, so finding entities leaves them out. */
export function unmarked(config: ModelConfig): ModelConfig {
  return {
    ...config,
    architecture: { ...config.architecture, maxDistance: 0, typeEmbeddings: false, dateSides: false },
  };
}
