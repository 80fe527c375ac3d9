// BERT's masked-language-model objective, for continued pre-training (the BERT-MIMIC step of Lin et al. 2019).
import type { Value } from '../graph/graph';
import { gelu, linear, matmul } from '../graph/ops';
import type { ModelConfig } from './config';
import { encode } from './encoder';
import { dense, normalise, type Scope } from './scope';

/**
 * Logits [M, C] for M masked tokens over C candidate word pieces, whose embeddings are the output layer. The full
 * vocabulary would cost as much as the encoder. The head is new each time, since many checkpoints ship none.
 */
export function maskedWords(scope: Scope, config: ModelConfig): Record<string, Value> {
  const H = config.encoder.hidden_size;
  const tokens = encode(scope, config);
  const masked = matmul(scope.graph.input('poolMasked', ['M', 'N']), tokens);
  const hidden = normalise(scope, 'masked.LayerNorm', gelu(dense(scope, 'masked.dense', masked, H)), 1e-12);
  return { masked: linear(hidden, scope.graph.input('candidates', ['C', H])) };
}
