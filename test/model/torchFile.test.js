import { expect, test } from 'vitest';
import { readTorchFile } from '../../server/model/checkpoints/torchFile';
import { saved } from '../support/checkpoints';

const { views } = JSON.parse(saved('expected.json'));
const plain = (tensors) =>
  Object.fromEntries(Object.entries(tensors).map(([name, { dims, data }]) => [name, { dims, data: [...data] }]));

test.each(['zip', 'legacy', 'protocol4'])(
  "views of storages have PyTorch's values, and share no memory (%s)",
  (layout) => {
    const tensors = readTorchFile(saved(`views.${layout}.bin`));
    expect(plain(tensors)).toEqual(views);
    expect(new Set(Object.values(tensors).map(({ data }) => data.buffer)).size).toBe(Object.keys(views).length);
  },
);

test.each([
  ['call.zip.bin', 'it holds more than tensors: it names "__builtin__.print", which was not run'],
  ['call.legacy.bin', 'it holds more than tensors: it names "__builtin__.print", which was not run'],
  ['module.bin', 'it names "torch.nn.modules.linear.Linear"'],
  ['trainer.bin', 'it holds more than tensors: "epoch" is not one'],
  ['list.bin', 'it is not a dictionary of named tensors'],
  ['expanded.bin', 'the weight "weight" has fewer values than its shape'],
  ['bert.safetensors', 'it is not a PyTorch checkpoint'],
])('%s is refused', (name, message) => {
  expect(() => readTorchFile(saved(name))).toThrow(message);
});

test.each(['zip', 'legacy'])('a file that is cut short anywhere is named so (%s)', (layout) => {
  const file = saved(`views.${layout}.bin`);
  // An archive ends twice, for ZIP and ZIP64, and is whole with either.
  const spare = layout === 'zip' ? 98 : 0;
  for (let length = file.length - spare - 1; length >= 2; length -= 29)
    expect(() => readTorchFile(file.subarray(0, length))).toThrow(/^it is cut short/);
});

test('a changed weight in an archive is noticed', () => {
  const file = saved('views.zip.bin');
  file[file.indexOf(Buffer.from(Float32Array.from(views.whole.data).buffer))] ^= 1;
  expect(() => readTorchFile(file)).toThrow(/damaged/);
});

test('no damaged byte ends in an error that is not worded for the user', () => {
  const messages = new Set();
  const file = saved('views.legacy.bin');
  for (let at = 0; at < file.length; at += 5) {
    try {
      readTorchFile(file.with(at, file[at] ^ 0x41));
    } catch (error) {
      messages.add(error.message);
    }
  }
  expect([...messages].filter((message) => !/^(it (is|holds)|the weight) /.test(message))).toEqual([]);
  expect([...messages]).toContainEqual(expect.stringMatching(/reaches past its data/));
});
