// Python's pickle format, as far as a dictionary of tensors needs it; `pickletools` documents the opcodes.
// A pickle is a program that may name any function. Here a name is only ever a key of the caller's table.

/** What each allowed `module.name` stands for. A function takes the arguments of a call. */
export type Meaning = string | ((values: readonly unknown[]) => unknown);

const decoder = new TextDecoder();

export class Cursor {
  private at = 0;

  constructor(private readonly file: Uint8Array) {}

  bytes(count: number): Uint8Array {
    if (this.at + count > this.file.length) throw new Error('it is cut short');
    return this.file.subarray(this.at, (this.at += count));
  }

  /** Little-endian. */
  unsigned(size: number): number {
    return this.bytes(size).reduceRight((sum, byte) => sum * 256 + byte, 0);
  }

  signed(size: number): number {
    return Number(
      BigInt.asIntN(
        8 * size,
        this.bytes(size).reduceRight((sum, byte) => sum * 256n + BigInt(byte), 0n),
      ),
    );
  }

  /** Text that follows its length, which takes `size` bytes. */
  text(size: number): string {
    return decoder.decode(this.bytes(this.unsigned(size)));
  }

  line(): string {
    const end = this.file.indexOf(10, this.at);
    return decoder.decode(this.bytes(end < 0 ? Infinity : end + 1 - this.at)).slice(0, -1);
  }
}

/** A name from the file, made fit for a message. */
export function quoted(name: string): string {
  return `"${name.slice(0, 100).replace(/\p{C}/gu, '?')}"`;
}

export function damaged(): never {
  throw new Error('it is damaged');
}

/** Reads one pickle and leaves the cursor after it. Tuples and lists become arrays, and dictionaries maps. */
export function unpickle(input: Cursor, names: ReadonlyMap<string, Meaning>): unknown {
  const stack: unknown[] = [];
  const marks: number[] = [];
  const memo = new Map<number, unknown>();

  const take = (count: number): unknown[] =>
    count >= 0 && count <= stack.length ? stack.splice(stack.length - count) : damaged();
  const takeMarked = (): unknown[] => take(stack.length - (marks.pop() ?? damaged()));
  const recall = (key: number): unknown => (memo.has(key) ? memo.get(key) : damaged());
  const append = (items: unknown[]): void => {
    const list = stack.at(-1);
    if (!Array.isArray(list)) damaged();
    for (const item of items) list.push(item);
  };
  const setItems = (items: unknown[]): void => {
    const dictionary = stack.at(-1);
    if (!(dictionary instanceof Map)) damaged();
    for (let i = 0; i < items.length; i += 2) dictionary.set(items[i], items[i + 1]);
  };
  const lookUp = (parts: unknown[]): unknown => {
    const name = parts.every((part) => typeof part === 'string') ? parts.join('.') : damaged();
    if (!names.has(name)) throw new Error(`it holds more than tensors: it names ${quoted(name)}, which was not run`);
    return names.get(name);
  };
  const call = ([callee, values]: unknown[]): unknown =>
    typeof callee === 'function' && Array.isArray(values)
      ? (callee as (values: unknown[]) => unknown)(values)
      : damaged();
  const float = (): number => new DataView(new Uint8Array(input.bytes(8)).buffer).getFloat64(0);

  const steps: Partial<Record<number, () => unknown>> = {
    0x80: () => input.bytes(1), // PROTO
    0x95: () => input.bytes(8), // FRAME
    0x28: () => marks.push(stack.length), // MARK
    0x4e: () => stack.push(null), // NONE
    0x88: () => stack.push(true), // NEWTRUE
    0x89: () => stack.push(false), // NEWFALSE
    0x4b: () => stack.push(input.unsigned(1)), // BININT1
    0x4d: () => stack.push(input.unsigned(2)), // BININT2
    0x4a: () => stack.push(input.signed(4)), // BININT
    0x8a: () => stack.push(input.signed(input.unsigned(1))), // LONG1
    0x47: () => stack.push(float()), // BINFLOAT
    0x58: () => stack.push(input.text(4)), // BINUNICODE
    0x8c: () => stack.push(input.text(1)), // SHORT_BINUNICODE
    0x54: () => stack.push(input.text(4)), // BINSTRING, from Python 2
    0x55: () => stack.push(input.text(1)), // SHORT_BINSTRING, from Python 2
    0x29: () => stack.push([]), // EMPTY_TUPLE
    0x85: () => stack.push(take(1)), // TUPLE1
    0x86: () => stack.push(take(2)), // TUPLE2
    0x87: () => stack.push(take(3)), // TUPLE3
    0x74: () => stack.push(takeMarked()), // TUPLE
    0x5d: () => stack.push([]), // EMPTY_LIST
    0x61: () => append(take(1)), // APPEND
    0x65: () => append(takeMarked()), // APPENDS
    0x7d: () => stack.push(new Map()), // EMPTY_DICT
    0x73: () => setItems(take(2)), // SETITEM
    0x75: () => setItems(takeMarked()), // SETITEMS
    0x71: () => memo.set(input.unsigned(1), stack.at(-1)), // BINPUT
    0x72: () => memo.set(input.unsigned(4), stack.at(-1)), // LONG_BINPUT
    0x94: () => memo.set(memo.size, stack.at(-1)), // MEMOIZE
    0x68: () => stack.push(recall(input.unsigned(1))), // BINGET
    0x6a: () => stack.push(recall(input.unsigned(4))), // LONG_BINGET
    0x63: () => stack.push(lookUp([input.line(), input.line()])), // GLOBAL
    0x93: () => stack.push(lookUp(take(2))), // STACK_GLOBAL
    0x52: () => stack.push(call(take(2))), // REDUCE
    0x51: () => undefined, // BINPERSID, whose id stands for the object that is kept outside the pickle
    0x62: () => take(1), // BUILD, whose attributes are dropped: a state dictionary's `_metadata` holds no weights
  };
  const STOP = 0x2e;
  for (let opcode = input.unsigned(1); opcode !== STOP; opcode = input.unsigned(1)) {
    const step = steps[opcode];
    if (!step)
      throw new Error(`it is damaged, or holds more than tensors: it has the pickle opcode 0x${opcode.toString(16)}`);
    step();
  }
  return take(1)[0];
}
