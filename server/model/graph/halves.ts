import { Float16Array } from '@petamoriken/float16';

/** Rounds to the nearest half-precision value. Several times faster than going through Float16Array. */
export function toHalves(floats: Float32Array): Uint16Array {
  const bits = new Uint32Array(floats.buffer, floats.byteOffset, floats.length);
  const result = new Uint16Array(floats.length);
  for (let i = 0; i < floats.length; i++) {
    const size = Math.abs(floats[i]);
    const magnitude =
      size < 2 ** -14
        ? Math.round(size * 2 ** 24)
        : Math.min(((bits[i] & 0x7fffffff) - 0x38000000 + 0x1000) >>> 13, 0x7bff);
    result[i] = ((bits[i] >>> 16) & 0x8000) | magnitude;
  }
  return result;
}

let floatOfHalf: Float32Array | undefined;

export function fromHalves(halves: Uint16Array): Float32Array {
  const table = (floatOfHalf ??= Float32Array.from(
    new Float16Array(Uint16Array.from({ length: 1 << 16 }, (_, bits) => bits).buffer),
  ));
  const floats = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) floats[i] = table[halves[i]];
  return floats;
}
