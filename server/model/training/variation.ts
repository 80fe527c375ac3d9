// The same note as another writer or system would have saved it. No character moves, so the labels still fit.
import type { Random } from '../network/random';

const blank = (found: string): string => ' '.repeat(found.length);

function wrapped(text: string, random: Random): string {
  const line = new RegExp(`(.{1,${50 + random.below(40)}})(?: |$)`, 'gm');
  return text.replace(line, (whole, words: string) => (whole === words ? whole : `${words}\n`));
}

type Change = (text: string, random: Random) => string;

const CASES: readonly Change[] = [
  (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
  (text) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
  // Headings.
  (text) => text.replace(/^[A-Za-z][A-Za-z /]{2,30}(?=:)/gm, (heading) => heading.toUpperCase()),
  (text) => text.replace(/(?<=\b[A-Z])[A-Z]{3,}/g, (letters) => letters.toLowerCase()),
];

const LAYOUTS: readonly Change[] = [
  wrapped,
  // All on one line, as from a table's cell.
  (text) => text.replace(/\s+/g, blank),
  (text) => text.replace(/[\r\n]+/g, (ends) => `,${blank(ends.slice(1))}`),
  // A line for each sentence, with its full stop or without.
  (text) => text.replace(/(?<=[a-z]{3}\.) (?= *[A-Z])/g, '\n'),
  (text) => text.replace(/(?<=[a-z]{3})\. (?= *[A-Z])/g, ' \n').replace(/\.$/gm, ' '),
  // No blank lines, or no bullets.
  (text) => text.replace(/[\r\n]{2,}/g, (ends) => `${blank(ends.slice(1))}\n`),
  (text) => text.replace(/^[•*-](?= )/gm, ' '),
];

export function varied(text: string, random: Random): string {
  const changes = [CASES, LAYOUTS].filter(() => random.next() < 0.7).map((kinds) => kinds[random.below(kinds.length)]);
  return changes.reduce((changed, change) => change(changed, random), text);
}
