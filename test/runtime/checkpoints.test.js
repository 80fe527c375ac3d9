import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Refusal } from '../../server/core/base/refusal';
import { createTokenizer } from '../../server/model/network/tokenizer';
import { locateBase } from '../../server/model/runtime/hub';
import { loadBase, loadModel } from '../../server/model/runtime/modelFolder';
import { likeBioBert, saved, SIGN_IN_PAGE } from '../support/checkpoints';
import { cli, GOLD, makeTask, put, scratch } from '../support/files';
import { toyMarkup } from '../support/tinyBert';

const { text, tokenized } = JSON.parse(saved('expected.json'));
const [cased, uncased] = tokenized;
const vocabulary = saved('vocab.txt').toString();
const idsOf = ({ tokenizer }) => text.split(' ').flatMap((word) => tokenizer.encodeWord(word));

function folderWith(changes, layout) {
  const folder = scratch();
  for (const [name, content] of Object.entries({ ...likeBioBert(layout), ...changes }))
    if (content !== undefined) put(join(folder, name), content);
  return folder;
}

test.each(['zip', 'legacy'])('pytorch_model.bin gives the weights of its safetensors (%s)', async (layout) => {
  const twin = await loadBase(
    folderWith({ 'model.safetensors': saved('bert.safetensors'), 'pytorch_model.bin': 'unread' }),
  );
  expect(Object.keys(twin.weights)).toHaveLength(21);
  expect((await loadBase(folderWith({}, layout))).weights).toEqual(twin.weights);
});

test.each(tokenized)("vocab.txt gives Hugging Face's word pieces with $settings", async ({ settings, ids }) => {
  expect(idsOf(await loadBase(folderWith({ 'tokenizer_config.json': JSON.stringify(settings) })))).toEqual(ids);
});

test.each(tokenized)(
  'so does a tokenizer.json that names no type of model, with $settings',
  async ({ settings, ids }) => {
    const { tokenizer } = (await loadBase(folderWith({}))).tokenizerFiles;
    const older = { ...tokenizer, model: { ...tokenizer.model, type: undefined } };
    const files = {
      'vocab.txt': undefined,
      'tokenizer.json': JSON.stringify(older),
      'tokenizer_config.json': JSON.stringify(settings),
    };
    const base = await loadBase(folderWith(files));
    expect(idsOf(base)).toEqual(ids);
    expect(idsOf({ tokenizer: createTokenizer(base.tokenizerFiles) })).toEqual(ids);
  },
);

test.each([
  ['a cased one', {}, cased],
  ['a cased one with other settings', { 'tokenizer_config.json': '{ "model_max_length": 128 }' }, cased],
  ['a cased one saved on Windows', { 'vocab.txt': `\ufeff${vocabulary.replaceAll('\n', '\r\n')}` }, cased],
  ['a cased one with trailing spaces', { 'vocab.txt': vocabulary.replaceAll('\n', ' \n') }, cased],
  ['an uncased one', { 'vocab.txt': vocabulary.replace(/^#*[A-Z].*/gm, (_, at) => `[unused${at}]`) }, uncased],
])('where nothing says whether to lower-case, the vocabulary does: %s', async (_, changes, { ids }) => {
  expect(idsOf(await loadBase(folderWith(changes)))).toEqual(ids);
});

const config = (changes) => ({ 'config.json': JSON.stringify({ ...JSON.parse(saved('config.json')), ...changes }) });

test.each([
  [{ 'pytorch_model.bin': undefined }, 'model.safetensors is missing, and so is pytorch_model.bin'],
  [{ 'vocab.txt': undefined }, 'tokenizer.json is missing, and so is vocab.txt'],
  [{ 'pytorch_model.bin': saved('call.zip.bin') }, 'pytorch_model.bin: it holds more than tensors'],
  [{ 'pytorch_model.bin': SIGN_IN_PAGE }, 'pytorch_model.bin: it is a web page'],
  [{ 'pytorch_model.bin': 'version https://git-lfs.github.com/spec/v1\n' }, 'it is a Git LFS pointer'],
  [{ 'pytorch_model.bin': '' }, 'pytorch_model.bin: it is not a PyTorch checkpoint'],
  [{ 'vocab.txt': vocabulary.replace('[CLS]', '<s>') }, 'vocab.txt: it is not a BERT vocabulary, since it lacks [CLS]'],
  [{ 'vocab.txt': `${vocabulary}more` }, 'vocab.txt: it has 17 entries, but the config has room for 16'],
  [
    config({ num_hidden_layers: 2 }),
    'pytorch_model.bin: the weight encoder.layer.1.attention.self.query.weight is missing',
  ],
  [config({ model_type: 'roberta' }), 'only BERT and ModernBERT can be trained'],
])('a checkpoint that cannot be used is refused with the cause (%#)', async (changes, message) => {
  const error = await loadBase(folderWith(changes)).catch((error) => error);
  expect(error).toBeInstanceOf(Refusal);
  expect(error.message).toContain(message);
});

test('naming the weights in place of their folder is refused', async () => {
  await expect(locateBase(join(folderWith({}), 'pytorch_model.bin'))).rejects.toThrow(/Name the folder that holds it/);
});

test('train --from such a checkpoint gives a model that is still cased', async () => {
  const [notes, out] = [scratch(), scratch()];
  toyMarkup(3).forEach((markup, i) => makeTask(notes, `toy${i}`, markup, { [GOLD]: markup }));
  const settings = put(join(scratch(), 'settings.json'), '{ "epochs": 1 }');
  const result = cli(
    'train',
    notes,
    '--from',
    folderWith({}, 'zip'),
    '--out',
    out,
    '--config',
    settings,
    '--device',
    'cpu',
  );
  expect(result.status, result.stderr).toBe(0);
  expect(idsOf(await loadModel(out))).toEqual(cased.ids);
});
