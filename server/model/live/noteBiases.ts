// What is added to each of a head's answers throughout one note. A habit that holds for a whole note, such as calling
// every event OVERLAP, is attributed to that note, and reaches others only once most notes share it.

/** The median bias is taken as if this many further notes had a bias of zero. */
const PRIOR_NOTES = 2;

/** Of two middle values, the one nearer to zero. */
function median(values: readonly number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return Math.max(low, Math.min(high, 0));
}

export class NoteBiases {
  private fallback?: readonly number[];

  constructor(
    private readonly answers: number,
    readonly byNote: Map<number, readonly number[]> = new Map(),
  ) {}

  /** As if just enough notes had this bias to make it the median. No note's hash is negative. */
  static around(bias: readonly number[]): NoteBiases {
    return new NoteBiases(bias.length, new Map(Array.from({ length: PRIOR_NOTES + 1 }, (_, i) => [-1 - i, bias])));
  }

  /** The median, which a note gets that has not been trained on. */
  get usual(): readonly number[] {
    return (this.fallback ??= this.medians());
  }

  copy(): NoteBiases {
    return new NoteBiases(this.answers, new Map(this.byNote));
  }

  of(note: number): readonly number[] {
    return this.byNote.get(note) ?? this.usual;
  }

  /** From here on the note counts towards the median, even if nothing in it is corrected. */
  register(note: number): void {
    if (!this.byNote.has(note)) this.add(note, Array<number>(this.answers).fill(0));
  }

  add(note: number, amounts: readonly number[]): void {
    const moved = this.of(note).map((bias, answer) => bias + amounts[answer]);
    this.byNote.set(note, moved);
    this.fallback = undefined;
  }

  private medians(): number[] {
    const none = Array<number>(this.answers).fill(0);
    const all = [...this.byNote.values(), ...Array<number[]>(PRIOR_NOTES).fill(none)];
    return none.map((_, answer) => median(all.map((bias) => bias[answer])));
  }
}
