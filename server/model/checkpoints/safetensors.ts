// The safetensors format: the length of a JSON header, the header, then raw little-endian tensors.
import * as z from 'zod';
import { sizeOf, type Tensors } from '../graph/graph';
import { fromHalves, toHalves } from '../graph/halves';

const entry = z.object({
  dtype: z.string(),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

/** Undefined if the type is not one of floats. */
export function toFloats(dtype: string, bytes: Uint8Array): Float32Array | undefined {
  // The copy aligns the data and lets go of the file.
  const aligned = (): ArrayBuffer => new Uint8Array(bytes).buffer;
  if (dtype === 'F32') return new Float32Array(aligned());
  if (dtype === 'F64') return new Float32Array(new Float64Array(aligned()));
  if (dtype === 'BF16')
    return new Float32Array(new Uint32Array(new Uint16Array(aligned())).map((bits) => bits << 16).buffer);
  return dtype === 'F16' ? fromHalves(new Uint16Array(aligned())) : undefined;
}

/** Tensors that are not floats, such as `position_ids`, are left out. */
export function readSafetensors(file: Uint8Array): Tensors {
  const headerEnd =
    file.length < 8 ? Infinity : 8 + Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
  if (headerEnd > file.length) throw new Error('it is not a safetensors file, or it is cut short');
  const header = JSON.parse(new TextDecoder().decode(file.subarray(8, headerEnd))) as Record<string, unknown>;
  const tensors: Tensors = {};
  for (const [name, description] of Object.entries(header)) {
    if (name === '__metadata__') continue;
    const {
      dtype,
      shape,
      data_offsets: [from, to],
    } = entry.parse(description);
    if (headerEnd + to > file.length) throw new Error(`it is cut short, in the weight ${name}`);
    const data = toFloats(dtype, file.subarray(headerEnd + from, headerEnd + to));
    if (data && data.length !== sizeOf(shape))
      throw new Error(`the weight ${name} does not have the size of its shape`);
    if (data) tensors[name] = { dims: shape, data };
  }
  return tensors;
}

/** The file, in pieces: a large model would not fit the single allocation that Electron allows. */
export function writeSafetensors(tensors: Tensors, dtype: 'F16' | 'F32'): Uint8Array[] {
  const header: Record<string, z.infer<typeof entry>> = {};
  let offset = 0;
  const pieces = Object.entries(tensors).map(([name, { dims, data }]) => {
    const { buffer, byteOffset, byteLength } = dtype === 'F16' ? toHalves(data) : data;
    header[name] = { dtype, shape: [...dims], data_offsets: [offset, (offset += byteLength)] };
    return new Uint8Array(buffer, byteOffset, byteLength);
  });
  const json = JSON.stringify(header);
  const encoded = new TextEncoder().encode(json + ' '.repeat(-new TextEncoder().encode(json).length & 7));
  return [new Uint8Array(BigUint64Array.of(BigInt(encoded.length)).buffer), encoded, ...pieces];
}
