// Many tensors laid end to end in one, so that the GPU updates them all with one dispatch for each operator.
import { sizeOf, zeros, type Graph, type Tensor, type Tensors, type Value } from './graph';
import { reshape } from './ops';

/** A pack has rows, since a GPU sums those side by side. */
const WIDTH = 1024;
/** In floats. It keeps a buffer well below the 128 MiB that every adapter allows. */
const FULL = 1 << 22;

export interface Member {
  readonly name: string;
  readonly dims: readonly number[];
}

export interface Pack {
  readonly name: string;
  readonly members: (Member & { readonly start: number })[];
  size: number;
}

/** Members of a pack are of one kind. */
export function packsOf(members: readonly Member[], kindOf: (member: Member) => string): Pack[] {
  const [packs, open] = [[] as Pack[], new Map<string, Pack>()];
  for (const member of members) {
    let pack = open.get(kindOf(member));
    if (!pack || pack.size >= FULL) {
      pack = { name: `pack ${packs.length}`, members: [], size: 0 };
      packs.push(pack);
      open.set(kindOf(member), pack);
    }
    pack.members.push({ ...member, start: pack.size });
    pack.size += sizeOf(member.dims);
  }
  return packs;
}

export function dimsOf({ size }: Pack): number[] {
  return [Math.ceil(size / WIDTH), WIDTH];
}

export function packed(pack: Pack, tensorOf: (name: string) => Tensor): Tensor {
  const whole = zeros(...dimsOf(pack));
  for (const { name, start } of pack.members) whole.data.set(tensorOf(name).data, start);
  return whole;
}

export function unpacked({ members }: Pack, { data }: Tensor): Tensors {
  return Object.fromEntries(
    members.map(({ name, dims, start }) => [name, { dims, data: data.slice(start, start + sizeOf(dims)) }]),
  );
}

/** Has the graph cut each member, which would be an input of its own, from the pack. */
export function readFrom(graph: Graph, pack: Pack): void {
  for (const { name, dims, start } of pack.members) {
    graph.builders.set(name, () => {
      const flat = reshape(graph.input(pack.name, dimsOf(pack)), [sizeOf(dimsOf(pack))]);
      const bounds = [start, start + sizeOf(dims)].map((bound) => graph.integers([bound]));
      return reshape(graph.op('Slice', [flat, ...bounds], [sizeOf(dims)]), dims);
    });
  }
}

/** `packed`, within a graph. */
export function joined(pack: Pack, valueOf: (name: string) => Value): Value {
  const parts = pack.members.map(({ name, dims }) => reshape(valueOf(name), [sizeOf(dims)]));
  const [{ graph }, size] = [parts[0], sizeOf(dimsOf(pack))];
  if (size > pack.size) parts.push(graph.constant(`end of ${pack.name}`, zeros(size - pack.size)));
  return reshape(graph.op('Concat', parts, [size], { axis: 0 }), dimsOf(pack));
}
