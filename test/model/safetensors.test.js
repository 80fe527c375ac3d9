import { f16round } from '@petamoriken/float16';
import { expect, test } from 'vitest';
import { readSafetensors, writeSafetensors } from '../../server/model/checkpoints/safetensors';

const tensors = {
  a: { dims: [7], data: Float32Array.of(0, 1, -0.1234567, 3e-6, -6.1e-5, 0.99999, 1234.56) },
  é: { dims: [1, 1], data: Float32Array.of(2) },
};
const file = (dtype) => Buffer.concat(writeSafetensors(tensors, dtype));

test('single precision is exact, and half precision rounds to the nearest', () => {
  expect(readSafetensors(file('F32'))).toEqual(tensors);
  expect([...readSafetensors(file('F16')).a.data]).toEqual([...tensors.a.data].map(f16round));
});

test('a file that is cut short, or is a Git LFS pointer, is refused', () => {
  expect(() => readSafetensors(file('F32').subarray(0, -1))).toThrow(/cut short/);
  expect(() => readSafetensors(Buffer.from('version https://git-lfs.github.com/spec/v1'))).toThrow(
    /not a safetensors file/,
  );
});
