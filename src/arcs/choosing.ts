// A question that is open in the page, and what each key does to it.
import { NUMBERED_CHOICES, type Answer, type Choice, type Question } from '../../server/protocol';
import { overlaps, type Range } from '../../server/core/text/span';
import type { Key } from './keys';

const SINGLE_LETTERS = [...'asdfghjklwertyuiopcvbn'];
const PAIRS = [...'zxqm'].flatMap((first) => SINGLE_LETTERS.map((second) => first + second));
const DIGITS = Array.from({ length: NUMBERED_CHOICES }, (_, i) => String(i + 1));

export interface Choosing {
  readonly title: string;
  /** Undefined for a question that is answered by typing. */
  readonly choices?: readonly Choice[];
  /** While the choices are labelled on the note's words, the label of each by its index. */
  readonly labels?: ReadonlyMap<number, string>;
  readonly typed: string;
  /** Among the rows. */
  readonly lit: number;
}

/** The likeliest take the digits, wherever they are. The others on screen take letters. */
function labelsOf(choices: readonly Choice[], visible: Range): Map<number, string> {
  const labels = new Map<number, string>();
  const letters = [...SINGLE_LETTERS, ...PAIRS];
  for (const [index, { range }] of choices.entries()) {
    const label = DIGITS[index] ?? (range && overlaps(range, visible) ? letters.shift() : undefined);
    if (label) labels.set(index, label);
  }
  return labels;
}

export function startChoosing(question: Question, visible: Range): Choosing {
  const { title } = question;
  if ('value' in question) return { title, typed: question.value, lit: 0 };
  const { choices } = question;
  const areWords = choices.some(({ range }) => range);
  return { title, choices, labels: areWords ? labelsOf(choices, visible) : undefined, typed: '', lit: 0 };
}

/** The order counts, since "scan before polyps" is not "polyps before scan". `atStarts` asks that each begins a word. */
function hasInOrder(text: string, words: readonly string[], atStarts: boolean): boolean {
  let from = 0;
  return words.every((word) => {
    let at = text.indexOf(word, from);
    while (atStarts && at > 0 && /[\p{L}\p{N}]/u.test(text[at - 1])) at = text.indexOf(word, at + 1);
    from = at + word.length;
    return at >= 0;
  });
}

/** The indexes of the choices that are left by what was typed. They keep their order, so the likeliest stays first. */
export function rowsOf({ choices = [], labels, typed }: Choosing): number[] {
  const indexes = [...choices.keys()];
  if (labels) return indexes.filter((index) => typed === '' || labels.get(index)?.startsWith(typed));
  const words = typed.toLowerCase().split(' ').filter(Boolean);
  const matching = (textOf: (choice: Choice) => string, atStarts: boolean): number[] =>
    indexes.filter((index) => hasInOrder(textOf(choices[index]).toLowerCase(), words, atStarts));
  const ways = [
    matching(({ label }) => label, true),
    matching(({ label }) => label, false),
    matching(({ label, description = '' }) => `${label} ${description}`, false),
  ];
  return ways.find((rows) => rows.length > 0) ?? [];
}

function typeLabel(
  choosing: Choosing,
  labels: ReadonlyMap<number, string>,
  { key }: Key,
): Choosing | { answer: Answer } {
  if (key === 'space') return { ...choosing, labels: undefined, typed: ' ', lit: 0 };
  const typed = choosing.typed + key;
  const begun = [...labels].filter(([, label]) => label.startsWith(typed));
  if (key === '' || begun.length === 0) return choosing;
  return begun[0][1] === typed ? { answer: begun[0][0] } : { ...choosing, typed, lit: 0 };
}

export function pressInChoosing(choosing: Choosing, press: Key): Choosing | { answer: Answer } {
  const { choices, labels, typed, lit } = choosing;
  const { key, character = '' } = press;
  const rows = rowsOf(choosing);
  if (key === 'escape') return { answer: null };
  if (key === 'enter' && !choices) return { answer: typed };
  if (key === 'enter') return rows.length > 0 ? { answer: rows[lit] } : choosing;
  if (key === 'backspace') return { ...choosing, typed: typed.slice(0, -1), lit: 0 };
  if (key === 'down' || key === 'right') return { ...choosing, lit: Math.max(0, Math.min(rows.length - 1, lit + 1)) };
  if (key === 'up' || key === 'left') return { ...choosing, lit: Math.max(0, lit - 1) };
  if (labels) return typeLabel(choosing, labels, press);
  if (typed === '' && DIGITS.includes(key) && Number(key) <= rows.length) return { answer: Number(key) - 1 };
  const narrowed = (letter: string): Choosing => ({ ...choosing, typed: typed + letter, lit: 0 });
  // The names of values and link types are in Latin letters, which other layouts type by position.
  const isByPosition = /^[a-z]$/.test(key) && rowsOf(narrowed(character)).length === 0;
  return narrowed(choices && isByPosition ? key : character);
}
