// What the word pieces of an uncased encoder leave out: "AS" or "as", "3/10" or "3 / 10", a new line or a new paragraph.
import { LINE_END, type Word } from '../../core/text/words';

const FORMS = ['lower', 'capital', 'upper', 'mixed', 'number', 'sign', 'line', 'paragraph'] as const;

/**
 * Each form has a shape for a word that stands apart, and one for a word that touches the one before. A line end touches
 * nothing, so its second shapes are those of a narrow and a wide gap.
 */
export const SHAPES: number = 2 * FORMS.length;

const WIDE = /\n\s*\n|\r\s*\r|^[^\r\n]{4,}$/;

function formOf({ text, start, end }: Word, note: string): (typeof FORMS)[number] {
  if (text === LINE_END) return WIDE.test(note.slice(start, end)) ? 'paragraph' : 'line';
  if (!/\p{L}/u.test(text)) return /\p{N}/u.test(text) ? 'number' : 'sign';
  if (!/\p{Lu}/u.test(text)) return 'lower';
  if (!/\p{Lu}/u.test(text.slice(1))) return 'capital';
  return /\p{Ll}/u.test(text) ? 'mixed' : 'upper';
}

function isGap({ start }: Word, note: string): boolean {
  return !/[\r\n]/.test(note[start]);
}

function touches({ start }: Word, note: string): boolean {
  return /\S/.test(note.charAt(start - 1).replace(/\p{Cf}/u, ''));
}

export function shapeOf(word: Word, note: string): number {
  return 2 * FORMS.indexOf(formOf(word, note)) + Number((word.text === LINE_END ? isGap : touches)(word, note));
}

/** The word with its spacing, for a vocabulary that keeps that. */
export function spaced(word: Word, previous: Word | undefined, note: string): string {
  if (word.text !== LINE_END)
    return previous && previous.text !== LINE_END && !touches(word, note) ? ` ${word.text}` : word.text;
  return (isGap(word, note) ? '  ' : '\n').repeat(formOf(word, note) === 'paragraph' ? 2 : 1);
}
