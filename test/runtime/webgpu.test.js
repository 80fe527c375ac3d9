// Needs a GPU, or the software driver that CI points VK_ICD_FILENAMES to.
import { describe, expect, test, vi } from 'vitest';
import { chooseDevice } from '../../server/model/runtime/device';
import { loadBase } from '../../server/model/runtime/modelFolder';
import { Predictor } from '../../server/model/runtime/predictor';
import { trainingSettings } from '../../server/model/training/settings';
import { train } from '../../server/model/training/train';
import { scratch } from '../support/files';
import { TINY_MODERN_BERT, TOY_SETTINGS, toyNotes, writeTinyBert } from '../support/tinyBert';

describe.skipIf(!process.env.CHRONOLENS_TEST_GPU)('WebGPU', () => {
  test.each([
    ['BERT', writeTinyBert(), {}],
    ['ModernBERT', TINY_MODERN_BERT, { rank: 2, architecture: { pairHidden: 16, sharedLayers: 3, breaks: 3 } }],
  ])(
    'trains and predicts with %s as the CPU does',
    async (_, folder, settings) => {
      const notes = toyNotes(2);
      const run = {
        name: 'tiny',
        base: await loadBase(folder),
        notes,
        dev: [],
        seed: 1,
        settings: trainingSettings.parse({ ...TOY_SETTINGS, epochs: 3, ...settings }),
      };
      const [cpu, gpu] = [await train({ ...run, device: 'cpu' }), await train({ ...run, device: 'gpu' })];
      expect(cpu.history[2].loss).toBeLessThan(0.95 * cpu.history[0].loss);
      cpu.history.forEach(({ loss }, i) => expect(gpu.history[i].loss).toBeCloseTo(loss, 3));

      const scores = async (device, precision) => {
        const predictor = await Predictor.open(cpu.model, device, { precision });
        const { links, properties } = await predictor.relate(notes[0].text, notes[0].annotations.entities);
        const { mentions, nearMisses } = await predictor.tag(notes[0].text);
        await predictor.close();
        return [
          ...[...links, ...mentions, ...nearMisses].map(({ score }) => score),
          ...Object.values(properties).flatMap(Object.values).flatMap(Object.values),
        ];
      };
      const expected = await scores('cpu', 'fp32');
      expect(expected.length).toBeGreaterThan(30);
      expect(await scores('gpu', 'fp32')).toEqual(expected.map((score) => expect.closeTo(score, 4)));
      // This is fp16 on an adapter that has it, and else fp32 again.
      expect((await scores('gpu')).slice(0, 10)).toEqual(
        expected.slice(0, 10).map((score) => expect.closeTo(score, 2)),
      );
    },
    300_000,
  );

  test.skipIf(!/swiftshader/.test(process.env.VK_ICD_FILENAMES ?? ''))(
    'auto does not settle on a software adapter',
    async () => {
      vi.stubEnv('XDG_CACHE_HOME', scratch());
      expect(await chooseDevice('auto')).toEqual({ device: 'cpu', reason: 'the GPU is slower than the CPU here' });
      expect(await chooseDevice('gpu')).toEqual({ device: 'gpu' });
    },
  );
});
