// Maps between offsets in a note's file and positions on screen. The note and its review view differ only in this.
import type { Position, TextRange } from '../../protocol';
import { startsParagraph, type Sentence } from '../../core/text/sentences';
import { firstEndingAfter, type Range, type Span } from '../../core/text/span';

export class Layout {
  /** Each line shows this stretch of the file. A line's end is stored one further, so that a caret there is on it. */
  private readonly lines: Range[];

  private constructor(
    private readonly source: string,
    lines: readonly Range[],
    readonly isReview: boolean,
  ) {
    this.lines = lines.map(({ start, end }) => ({ start, end: end + 1 }));
  }

  /** The note as an editor shows it, which is usually without its byte order mark. */
  static ofNote(text: string, showsByteOrderMark: boolean = false): Layout {
    const lines: Range[] = [];
    let start = text.startsWith('\uFEFF') && !showsByteOrderMark ? 1 : 0;
    for (const { 0: lineEnd, index } of text.matchAll(/\r\n|\r|\n/g)) {
      lines.push({ start, end: index });
      start = index + lineEnd.length;
    }
    return new Layout(text, [...lines, { start, end: text.length }], false);
  }

  /** One sentence per line, with a blank line where the note has one. */
  static ofReview(text: string, sentences: readonly Sentence[]): Layout {
    const lines = sentences.flatMap((sentence, i) => {
      const blank = startsParagraph(text, sentences, i);
      return blank ? [{ start: sentence.start - 1, end: sentence.start - 1 }, sentence] : [sentence];
    });
    return new Layout(text, lines.length > 0 ? lines : [{ start: 0, end: 0 }], true);
  }

  /** Line ends within a sentence become as many spaces, so that columns stay offsets. */
  text(): string {
    return this.lines
      .map(({ start, end }) => this.source.slice(start, end - 1).replace(/[\r\n\u2028\u2029]/g, ' '))
      .join('\n');
  }

  /** Whether marks would fall in the right places in this buffer. */
  fits(buffer: string): boolean {
    const lines = buffer.split(/\r\n|\r|\n/);
    return (
      lines.length === this.lines.length &&
      lines.every(({ length }, i) => length === this.lines[i].end - 1 - this.lines[i].start)
    );
  }

  position(offset: number): Position {
    const line = Math.min(firstEndingAfter(this.lines, offset), this.lines.length - 1);
    const { start, end } = this.lines[line];
    return { line, character: Math.max(0, Math.min(offset, end - 1) - start) };
  }

  offset({ line, character }: Position): number {
    const found = this.lines.at(Math.max(0, line));
    return found ? Math.min(found.start + character, found.end - 1) : this.source.length;
  }

  range({ start, end }: Range): TextRange {
    return { start: this.position(start), end: this.position(end) };
  }

  ranges(span: Span): TextRange[] {
    return span.map((range) => this.range(range));
  }
}
