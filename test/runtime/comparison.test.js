import { expect, test, vi } from 'vitest';
import { onePass } from '../../server/model/network/heads';
import { initialWeights } from '../../server/model/network/model';
import { Random } from '../../server/model/network/random';
import { compareWithCpu } from '../../server/model/runtime/comparison';
import { Scorer } from '../../server/model/runtime/scorer';
import { tinyModel, toyNotes } from '../support/tinyBert';

const base = await tinyModel(toyNotes(2));
const model = { ...base, weights: initialWeights((scope) => onePass(scope, base.config), base.weights, new Random(1)) };
const cpu = await Scorer.open(model, 'cpu', { precision: 'fp32' });

const off = (head, by) => (scores) => scores[head] && (scores[head][1] += by);
const fails = () => {
  throw new Error('Device lost\nat length');
};

test.each([
  ['none', {}, { usable: true, precision: 'fp16' }],
  [
    'wrong links in fp16',
    { fp16: off('pairs', 0.1) },
    { usable: true, precision: 'fp32', reason: "the GPU's fp16 scores differ from the CPU's by up to 0.100" },
  ],
  [
    'overflow in fp16',
    { fp16: off('tags', NaN) },
    { usable: true, precision: 'fp32', reason: "the GPU's fp16 scores are not numbers" },
  ],
  ['no fp16', { fp16: fails }, { usable: true, precision: 'fp32', reason: 'the GPU cannot run fp16' }],
  [
    'wrong scores in both',
    { fp16: off('tags', 0.1), fp32: off('DocTimeRel', -0.01) },
    { usable: false, reason: "the GPU's fp32 scores differ from the CPU's by up to 0.010" },
  ],
  ['failure in both', { fp16: fails, fp32: fails }, { usable: false, reason: 'the GPU failed in fp32: Device lost' }],
])('the result on a GPU whose fault is %s', async (_, faults, result) => {
  // The CPU stands in for the GPU.
  vi.spyOn(Scorer, 'open').mockImplementation(async (_model, device, { precision }) => ({
    async score(windows) {
      const scores = await cpu.score(windows);
      if (device === 'gpu') faults[precision]?.(scores.at(-1));
      return scores;
    },
    close: async () => undefined,
  }));
  expect(await compareWithCpu(model, ['fp16', 'fp32'])).toEqual(result);
});
