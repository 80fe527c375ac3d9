import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseMarkup } from '../../server/core/annotation/markup';
import { sizeOf } from '../../server/model/graph/graph';
import { extendLabels } from '../../server/model/network/labels';
import { Random } from '../../server/model/network/random';
import { writeSafetensors } from '../../server/model/checkpoints/safetensors';
import { fullyLabelled } from '../../server/model/network/targets';
import { loadBase } from '../../server/model/runtime/modelFolder';
import { put, scratch } from './files';

const WORDS =
  'on in she he had a no the will have and showed scan biopsy surgery fever pain mass may june july . , ¶'.split(' ');

/** A checkpoint laid out as older ones are: a `bert.` prefix, `gamma` and `beta`, and only vocab.txt. */
export function writeTinyBert(folder = scratch(), H = 16) {
  const vocabulary = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]', ...WORDS];
  const random = new Random(7);
  const weights = {};
  const add = (name, dims, mean = 0) =>
    (weights[`bert.${name}`] = {
      dims,
      data: Float32Array.from({ length: sizeOf(dims) }, () => mean + 0.2 * random.normal()),
    });
  const norm = (name) => [add(`${name}.LayerNorm.gamma`, [H], 1), add(`${name}.LayerNorm.beta`, [H])];
  const dense = (name, rows, columns) => [add(`${name}.weight`, [rows, columns]), add(`${name}.bias`, [rows])];
  add('embeddings.word_embeddings.weight', [vocabulary.length, H]);
  add('embeddings.position_embeddings.weight', [128, H]);
  add('embeddings.token_type_embeddings.weight', [2, H]);
  norm('embeddings');
  for (const layer of ['encoder.layer.0', 'encoder.layer.1']) {
    for (const part of ['self.query', 'self.key', 'self.value', 'output.dense'])
      dense(`${layer}.attention.${part}`, H, H);
    dense(`${layer}.intermediate.dense`, 2 * H, H);
    dense(`${layer}.output.dense`, H, 2 * H);
    [`${layer}.attention.output`, `${layer}.output`].forEach(norm);
  }
  const config = {
    model_type: 'bert',
    vocab_size: vocabulary.length,
    hidden_size: H,
    num_hidden_layers: 2,
    num_attention_heads: 2,
    intermediate_size: 2 * H,
    max_position_embeddings: 128,
  };
  put(join(folder, 'config.json'), JSON.stringify(config));
  put(join(folder, 'vocab.txt'), vocabulary.join('\n'));
  writeFileSync(join(folder, 'model.safetensors'), Buffer.concat(writeSafetensors(weights, 'F32')));
  return folder;
}

/** Hugging Face saved it, with random weights. */
export const TINY_MODERN_BERT = fileURLToPath(new URL('../model/modernbert', import.meta.url));

/** Notes in the tiny vocabulary, whose labels follow from their words. */
export function toyMarkup(count, seed = 0) {
  const random = new Random(seed);
  const pick = (words) => words.split(' ')[random.below(words.split(' ').length)];
  return Array.from({ length: count }, () =>
    random
      .shuffled([
        `On {${pick('May June July')}|DATE #a} she had a {${pick('scan biopsy surgery')}|B in:a}.`,
        `He had no {${pick('fever pain mass')}|O neg}.`,
        `She will have a {${pick('scan biopsy')}|A in:b} in {${pick('May June July')}|DATE #b}.`,
      ])
      .join(' '),
  );
}

export function labelled(markup, name = 'note') {
  const { text, annotations } = parseMarkup(markup, name);
  return fullyLabelled(name, text, annotations);
}

export const toyNotes = (count, seed) => toyMarkup(count, seed).map((markup, i) => labelled(markup, `toy${i}`));

export const TOY_SETTINGS = {
  epochs: 25,
  patience: 25,
  averaging: 0.3,
  batchTokens: 128,
  learningRate: 0.003,
  headLearningRate: 0.01,
  dropout: 0.02,
  wordDropout: 0,
  architecture: { pairHidden: 16 },
};

/** A tiny encoder with the label sets of these notes, and no heads yet. */
export async function tinyModel(notes, architecture = {}, folder = writeTinyBert()) {
  const base = await loadBase(folder);
  const labels = extendLabels(
    base.config.labels,
    notes.map(({ annotations }) => annotations),
  );
  return {
    ...base,
    config: { ...base.config, labels, architecture: { ...base.config.architecture, pairHidden: 8, ...architecture } },
  };
}
