// What `torch.save` writes, read as data; see torch/serialization.py. A tensor is a view of a storage that others may share.
import AdmZip from 'adm-zip';
import * as z from 'zod';
import { addTo } from '../../core/base/collections';
import { sizeOf, type Tensor, type Tensors } from '../graph/graph';
import { Cursor, damaged, quoted, unpickle, type Meaning } from './pickle';
import { toFloats } from './safetensors';

/** Each kind of storage with its type, as safetensors names it, and the bytes of one value. */
const KINDS = {
  DoubleStorage: ['F64', 8],
  FloatStorage: ['F32', 4],
  HalfStorage: ['F16', 2],
  BFloat16Storage: ['BF16', 2],
  LongStorage: ['I64', 8],
  IntStorage: ['I32', 4],
  ShortStorage: ['I16', 2],
  CharStorage: ['I8', 1],
  ByteStorage: ['U8', 1],
  BoolStorage: ['BOOL', 1],
} as const;

const LEGACY_MAGIC = Number(0x1950a86a20f9469cfc6cn);

const count = z.int().nonnegative();
const kind = z.enum(Object.keys(KINDS) as (keyof typeof KINDS)[]);
/** The last three are the key, the device and the length. The legacy layout adds an empty field. */
const storageId = z
  .tuple([z.literal('storage'), kind, z.string(), z.string(), count], z.null())
  .transform(([, name, key]) => ({ key, dtype: KINDS[name][0], width: KINDS[name][1] }));
type Storage = z.infer<typeof storageId>;

/** Storage, offset, shape and strides. What follows them concerns gradients. */
const tensorCall = z.tuple([storageId, count, z.array(count), z.array(count)], z.unknown());

class View {
  constructor(
    readonly storage: Storage,
    readonly offset: number,
    readonly dims: readonly number[],
    readonly strides: readonly number[],
  ) {}
}

function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  return schema.safeParse(value).data ?? damaged();
}

function rebuildTensor(values: readonly unknown[]): View {
  const [storage, offset, dims, strides] = parse(tensorCall, values);
  return dims.length === strides.length ? new View(storage, offset, dims, strides) : damaged();
}

/** Python 2 passes the items as an argument. */
function orderedDict([items = []]: readonly unknown[]): Map<unknown, unknown> {
  return new Map(parse(z.array(z.tuple([z.unknown(), z.unknown()])), items));
}

/** All that a checkpoint may name. */
const MEANINGS = new Map<string, Meaning>([
  ['collections.OrderedDict', orderedDict],
  ['torch._utils._rebuild_tensor_v2', rebuildTensor],
  ['torch._utils._rebuild_parameter', ([tensor]) => tensor],
  ...kind.options.map((name) => [`torch.${name}`, name] as const),
]);

/** The tensors of a state dictionary, with their names, by the key of their storage. */
type Views = Map<string, [string, View][]>;

function readViews(input: Cursor): Views {
  const state = unpickle(input, MEANINGS);
  if (!(state instanceof Map)) throw new Error('it is not a dictionary of named tensors');
  const views: Views = new Map();
  for (const [name, view] of state as Map<unknown, unknown>) {
    if (typeof name !== 'string') throw new Error('it is not a dictionary of named tensors');
    if (!(view instanceof View)) throw new Error(`it holds more than tensors: ${quoted(name)} is not one`);
    addTo(views, view.storage.key, [name, view]);
  }
  return views;
}

/** A copy in row-major order, since training changes weights in place. Undefined if the values are not floats. */
function copyOf(name: string, { storage, offset, dims, strides }: View, bytes: Uint8Array): Tensor | undefined {
  const size = sizeOf(dims);
  const reach = size === 0 ? 0 : dims.reduce((sum, dim, axis) => sum + (dim - 1) * strides[axis], 1);
  const [from, to] = [offset * storage.width, (offset + reach) * storage.width];
  if (size > 0 && to > bytes.length) throw new Error(`the weight ${quoted(name)} reaches past its data`);
  const values = toFloats(storage.dtype, bytes.subarray(from, to));
  if (!values) return undefined;
  // With strides of zero, a few bytes could ask for any amount of memory.
  if (size > reach) throw new Error(`the weight ${quoted(name)} has fewer values than its shape`);
  if (dims.every((dim, axis) => dim === 1 || strides[axis] === sizeOf(dims.slice(axis + 1))))
    return { dims: [...dims], data: values };

  const data = new Float32Array(size);
  for (let i = 0; i < size; i++) {
    let [rest, at] = [i, 0];
    for (let axis = dims.length - 1; axis >= 0; axis--) {
      at += (rest % dims[axis]) * strides[axis];
      rest = Math.floor(rest / dims[axis]);
    }
    data[i] = values[at];
  }
  return { dims: [...dims], data };
}

interface Contents {
  readonly views: Views;
  readonly storage: (key: string) => Uint8Array | undefined;
}

/** Since PyTorch 1.6: one folder with data.pkl, and a file for each storage. */
function openZip(file: Uint8Array): Contents {
  const unzipping = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw new Error('it is cut short or damaged', { cause: error });
    }
  };
  const entries = unzipping(() => new AdmZip(Buffer.from(file.buffer, file.byteOffset, file.length)).getEntries());
  const byName = new Map(entries.map((entry) => [entry.entryName.replace(/^[^/]*\//, ''), entry]));
  const read = (name: string): Buffer | undefined => unzipping(() => byName.get(name)?.getData());
  const pickle = read('data.pkl');
  if (!pickle) throw new Error('it is a zip archive, but not one that PyTorch saved');
  if (read('byteorder')?.toString() === 'big') throw new Error('it was saved on a big-endian machine');
  return { views: readViews(new Cursor(pickle)), storage: (key) => read(`data/${key}`) };
}

/** Five pickles (a magic number, a version, the machine, the tensors, the storages' keys), then the storages. */
function openLegacy(file: Uint8Array): Contents {
  const input = new Cursor(file);
  if (file[0] !== 0x80 || unpickle(input, MEANINGS) !== LEGACY_MAGIC) throw new Error('it is not a PyTorch checkpoint');
  unpickle(input, MEANINGS);
  unpickle(input, MEANINGS);
  const views = readViews(input);
  const storages = new Map<string, Uint8Array>();
  for (const key of parse(z.array(z.string()), unpickle(input, MEANINGS))) {
    const [[, { storage }]] = views.get(key) ?? damaged();
    storages.set(key, input.bytes(input.unsigned(8) * storage.width));
  }
  return { views, storage: (key) => storages.get(key) };
}

/** Tensors that are not floats, such as `position_ids`, are left out. */
export function readTorchFile(file: Uint8Array): Tensors {
  const { views, storage } = new TextDecoder().decode(file.subarray(0, 2)) === 'PK' ? openZip(file) : openLegacy(file);
  const tensors: [string, Tensor][] = [];
  for (const [key, sharers] of views) {
    const bytes = storage(key) ?? damaged();
    for (const [name, view] of sharers) {
      const tensor = copyOf(name, view, bytes);
      if (tensor) tensors.push([name, tensor]);
    }
  }
  return Object.fromEntries(tensors);
}
