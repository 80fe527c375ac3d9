// A text's dense form has one space for each run of white space. It stays the same when line ends are converted or lines rewrapped.
import { firstEndingAfter, type Range } from './span';

export function denseText(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

/** Converts between offsets in a text and in its dense form. It does not need the text. */
export class Spacing {
  private readonly dense: Range[];

  /** `blocks` are the stretches in which white space comes one character at a time. */
  constructor(readonly blocks: readonly Range[]) {
    let next = 0;
    this.dense = blocks.map(({ start, end }) => {
      const block = { start: next, end: next + end - start };
      next = block.end + 1;
      return block;
    });
  }

  static of(text: string): Spacing {
    const limit = text.trimEnd().length;
    const blocks: Range[] = [];
    let start = text.length - text.trimStart().length;
    for (const { 0: gap, index } of text.slice(0, limit).matchAll(/(?<=\S)\s{2,}/g)) {
      blocks.push({ start, end: index });
      start = index + gap.length;
    }
    return new Spacing(start < limit ? [...blocks, { start, end: limit }] : []);
  }

  get denseLength(): number {
    return this.dense.at(-1)?.end ?? 0;
  }

  /** An offset beyond the text becomes NaN. */
  toDense(range: Range): Range {
    return convert(range, this.blocks, this.dense);
  }

  fromDense(range: Range): Range {
    return convert(range, this.dense, this.blocks);
  }
}

function convert({ start, end }: Range, from: readonly Range[], to: readonly Range[]): Range {
  const place = (offset: number): number => {
    const i = firstEndingAfter(from, offset - 1);
    return i < from.length ? to[i].start + Math.max(0, offset - from[i].start) : NaN;
  };
  return { start: place(start), end: place(end) };
}
