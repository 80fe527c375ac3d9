// Finds the sentences of one text in another, by their digests alone. All offsets are those of the dense form (spacing.ts).
import { addTo } from '../base/collections';
import { sentencesOf } from './sentences';
import { denseText, Spacing } from './spacing';
import type { Range } from './span';
import { countWords } from './words';

/** One or more whole sentences. */
export interface Passage extends Range {
  readonly digest: string;
}

/** Where both texts are at hand, the words themselves can serve. */
export type Digester = (words: string) => string;

function denseSentences(text: string): Range[] {
  const spacing = Spacing.of(text);
  return sentencesOf(text).map((sentence) => spacing.toDense(sentence));
}

/** Sentences are joined until they have `fewestWords`. THYME's markers do not count, since they are the same in every note. */
export function passagesOf(text: string, digest: Digester, fewestWords: number = 0): Passage[] {
  const dense = denseText(text);
  const groups: { start: number; end: number; words: number }[] = [];
  for (const { start, end } of denseSentences(text)) {
    const words = dense[start] === '[' ? 0 : countWords(dense.slice(start, end));
    const last = groups.at(-1);
    if (last && last.words < fewestWords) Object.assign(last, { end, words: last.words + words });
    else groups.push({ start, end, words });
  }
  const rest = groups.length > 1 && groups[groups.length - 1].words < fewestWords && groups.pop();
  if (rest) groups[groups.length - 1].end = rest.end;
  return groups.map(({ start, end }) => ({ start, end, digest: digest(dense.slice(start, end)) }));
}

/** By digest, the start of each run of whole sentences that has it. */
export function occurrencesOf(passages: readonly Passage[], text: string, digest: Digester): Map<string, Set<number>> {
  const [dense, sentences] = [denseText(text), denseSentences(text)];
  const lengths = new Set(passages.map(({ start, end }) => end - start));
  const longest = Math.max(...lengths);
  const found = new Map(passages.map((passage) => [passage.digest, new Set<number>()]));
  for (const [first, { start }] of sentences.entries()) {
    for (let last = first; last < sentences.length && sentences[last].end - start <= longest; last++) {
      const { end } = sentences[last];
      if (lengths.has(end - start)) found.get(digest(dense.slice(start, end)))?.add(start);
    }
  }
  return found;
}

/**
 * Where each passage starts in this text, if it stands there. No two share a place. Like passages are told apart by their
 * neighbours, as in Heckel 1978, "A technique for isolating differences between files", and left out where that fails.
 */
export function placePassages(passages: readonly Passage[], text: string, digest: Digester): (number | undefined)[] {
  const dense = denseText(text);
  const growth = dense.length - (passages.at(-1)?.end ?? 0);
  // Rewrapping can change where sentences are cut.
  if (growth === 0 && passages.every((passage) => digest(dense.slice(passage.start, passage.end)) === passage.digest))
    return passages.map(({ start }) => start);

  const found = occurrencesOf(passages, text, digest);
  const shifts = passages.map((): number | undefined => undefined);
  const taken = new Uint8Array(dense.length);
  const isFree = (i: number, at: number): boolean =>
    !taken.subarray(at, at + passages[i].end - passages[i].start).includes(1);
  const place = (i: number, shift: number | undefined): void => {
    const { start, end, digest: own } = passages[i];
    if (shifts[i] !== undefined || shift === undefined) return;
    if (!found.get(own)?.has(start + shift) || !isFree(i, start + shift)) return;
    shifts[i] = shift;
    taken.fill(1, start + shift, end + shift);
  };
  const placeThoseOfEqualNumber = (): void => {
    const waiting = new Map<string, number[]>();
    for (const [i, passage] of passages.entries()) if (shifts[i] === undefined) addTo(waiting, passage.digest, i);
    for (const [own, like] of waiting) {
      const free = [...(found.get(own) ?? [])].filter((at) => isFree(like[0], at));
      if (free.length === like.length) like.forEach((i, nth) => place(i, free[nth] - passages[i].start));
    }
  };

  placeThoseOfEqualNumber();
  for (let i = 0; i < passages.length; i++) place(i, i === 0 ? 0 : shifts[i - 1]);
  for (let i = passages.length - 1; i >= 0; i--) place(i, i === passages.length - 1 ? growth : shifts[i + 1]);
  placeThoseOfEqualNumber();
  return shifts.map((shift, i) => (shift === undefined ? undefined : passages[i].start + shift));
}
