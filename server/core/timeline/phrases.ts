// The words by which an event is known again in another note.
import type { EntityKey } from '../annotation/annotations';
import type { NoteView, ShownEntity } from '../editing/view';
import { extent, spanText } from '../text/span';

/** The words at which a phrase ends. */
const STOP_WORDS = new Set(
  `a an the this that these those his her their my our its he she they we i patient pt no not any some another of in on at to for from by
  with without after before during since until and or but as if then also is are was were be been has have had will would may might can
  could should did does underwent received having s/p give given gave take takes taking took start started begin began continue continues
  stop stopped show shows showed revealed report reports reported denies denied developed recommend need needs get got`.split(
    /\s+/,
  ),
);

/** In lower case, and the same wherever a line was wrapped. */
export function wordsOf({ span }: ShownEntity, text: string): string {
  return spanText(span, text).normalize().toLowerCase().replace(/\s+/g, ' ');
}

/** The event with up to three words before it, such as "left knee replacement". `from` is where the entity before it ends. */
function phraseOf(event: ShownEntity, text: string, from: number): string {
  const { start } = extent(event.span);
  const run = /(?<![\p{L}\p{N}/.-])(?:\p{L}[\p{L}\p{N}/-]*[ \u00A0]){1,3}$/u.exec(
    text.slice(Math.max(from, start - 80), start).normalize(),
  );
  const words = run?.[0].toLowerCase().trim().split(/\s/) ?? [];
  const own = words.slice(words.findLastIndex((word) => STOP_WORDS.has(word)) + 1);
  return [...own, wordsOf(event, text)].join(' ');
}

export function phrasesOf({ entities }: NoteView, text: string): Map<EntityKey, string> {
  let from = 0;
  return new Map(
    entities.map((entity) => {
      const phrase = phraseOf(entity, text, from);
      from = extent(entity.span).end;
      return [entity.key, phrase];
    }),
  );
}

/** Whether `outer` has every word of `inner`. */
export function isWithin(inner: string, outer: string): boolean {
  return inner === outer || inner.split(' ').every((word) => outer.split(' ').includes(word));
}

/** "Replacement" may be the "knee replacement", but the "hip replacement" is not. */
export function mayBeSame(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}
