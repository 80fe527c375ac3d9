// What the word pieces of an uncased encoder leave out: "AS" or "as", "3/10" or "3 / 10", a new line or a new paragraph.
import { LINE_END, type Word } from '../../core/text/words';

const FORMS = ['lower', 'capital', 'upper', 'mixed', 'number', 'sign', 'line', 'paragraph'] as const;

/** Each form has a shape for a word that stands apart, and one for a word that touches the one before. */
export const SHAPES: number = 2 * FORMS.length;

function formOf({ text, start, end }: Word, note: string): (typeof FORMS)[number] {
  if (text === LINE_END) return /\n\s*\n|\r\s*\r/.test(note.slice(start, end)) ? 'paragraph' : 'line';
  if (!/\p{L}/u.test(text)) return /\p{N}/u.test(text) ? 'number' : 'sign';
  if (!/\p{Lu}/u.test(text)) return 'lower';
  if (!/\p{Lu}/u.test(text.slice(1))) return 'capital';
  return /\p{Ll}/u.test(text) ? 'mixed' : 'upper';
}

export function shapeOf(word: Word, note: string): number {
  const touches = word.text !== LINE_END && /\S/.test(note.charAt(word.start - 1).replace(/\p{Cf}/u, ''));
  return 2 * FORMS.indexOf(formOf(word, note)) + Number(touches);
}
