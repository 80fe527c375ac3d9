// Where the ranges of an earlier text lie in a later one.
import { passagesOf, placePassages, type Digester, type Passage } from './passages';
import { Spacing } from './spacing';
import { firstEndingAfter, type Range } from './span';

/** What is kept of a text, to find its sentences again without it. */
export interface Fingerprint {
  /** See `Spacing`. */
  readonly blocks: readonly Range[];
  readonly passages: readonly Passage[];
}

export function fingerprintOf(text: string, digest: Digester, fewestWords?: number): Fingerprint {
  return { blocks: Spacing.of(text).blocks, passages: passagesOf(text, digest, fewestWords) };
}

/** A stretch of the earlier text that stands whole in the later, `shift` further on. It is in dense offsets. */
interface Run extends Range {
  readonly shift: number;
}

const shifted = ({ start, end }: Range, shift: number): Range => ({ start: start + shift, end: end + shift });

export class TextMap {
  /** The runs as they lie in the later text, in its order and its own offsets. */
  private readonly standing: Range[];

  private constructor(
    private readonly earlier: Spacing,
    private readonly later: Spacing,
    private readonly runs: readonly Run[],
  ) {
    this.standing = runs.map((run) => later.fromDense(shifted(run, run.shift))).sort((a, b) => a.start - b.start);
  }

  static between({ blocks, passages }: Fingerprint, text: string, digest: Digester): TextMap {
    const runs: Run[] = [];
    const places = placePassages(passages, text, digest);
    for (const [i, { start, end }] of passages.entries()) {
      const place = places[i];
      if (place === undefined) continue;
      const last = runs.at(-1);
      const goesOn = last && places[i - 1] !== undefined && last.shift === place - start;
      if (goesOn) runs[runs.length - 1] = { ...last, end };
      else runs.push({ start, end, shift: place - start });
    }
    return new TextMap(new Spacing(blocks), Spacing.of(text), runs);
  }

  /** For two texts that differ only in white space. Of the earlier, only what ends by `limit` counts as standing. */
  static ofRespaced(earlier: string, text: string, limit: number = Infinity): TextMap {
    const spacing = Spacing.of(earlier);
    const run = spacing.toDense({ start: 0, end: earlier.slice(0, limit).trimEnd().length });
    return new TextMap(spacing, Spacing.of(text), run.end > 0 ? [{ ...run, shift: 0 }] : []);
  }

  /** Nothing differs but white space. */
  get isWhole(): boolean {
    const [{ start, end } = { start: 0, end: 0 }] = this.runs;
    return start === 0 && end === this.earlier.denseLength && end === this.later.denseLength;
  }

  /** Undefined unless all of the range stands, in one piece. */
  move(range: Range): Range | undefined {
    const dense = this.earlier.toDense(range);
    const run = this.runs.at(firstEndingAfter(this.runs, dense.start));
    const stands = run && run.start <= dense.start && dense.start < dense.end && dense.end <= run.end;
    return stands ? this.later.fromDense(shifted(dense, run.shift)) : undefined;
  }

  /** Whether this range of the later text was in the earlier. */
  stood({ start, end }: Range): boolean {
    const run = this.standing.at(firstEndingAfter(this.standing, start));
    return run !== undefined && run.start <= start && end <= run.end;
  }

  /**
   * For a range in a stretch that changed: its place if the change came after it, and if before it. `stretch` is the same for
   * all ranges of one stretch. Either place may be wrong, or NaN.
   */
  guesses(range: Range): { stretch: number; places: [Range, Range] } {
    const dense = this.earlier.toDense(range);
    const next = firstEndingAfter(this.runs, dense.start);
    const before = next > 0 ? this.runs[next - 1].shift : 0;
    const after = this.runs.at(next)?.shift ?? this.later.denseLength - this.earlier.denseLength;
    const place = (shift: number): Range => this.later.fromDense(shifted(dense, shift));
    return { stretch: next, places: [place(before), place(after)] };
  }

  /** The offset in the later text of the change that took this range's place. */
  changeAt(range: Range): number {
    const next = firstEndingAfter(this.runs, this.earlier.toDense(range).start);
    return this.offsetAfter(next > 0 ? this.runs[next - 1] : undefined);
  }

  /** The offsets in the later text at which something of the earlier is missing. */
  get gaps(): number[] {
    return [undefined, ...this.runs].flatMap((run, i) => {
      const next = this.runs.at(i)?.start ?? this.earlier.denseLength + 1;
      return next - (run?.end ?? -1) > 1 ? [this.offsetAfter(run)] : [];
    });
  }

  private offsetAfter(run: Run | undefined): number {
    const at = Math.min(run ? run.end + run.shift + 1 : 0, this.later.denseLength);
    return this.later.fromDense({ start: at, end: at }).start || 0;
  }
}
