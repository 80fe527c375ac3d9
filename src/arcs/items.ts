// Questions about a drawing's items.
import { firstOpenFrom } from '../../server/core/editing/navigation';
import type { Drawing, DrawnEntity, DrawnItem, DrawnLink, Place } from '../../server/protocol';
import { namesApart, spanText } from '../../server/core/text/span';

export function isLink(item: DrawnItem): item is DrawnLink {
  return 'target' in item;
}

export function isEntity(item: DrawnItem): item is DrawnEntity {
  return !isLink(item);
}

export function isPending(item: DrawnItem): boolean {
  return item.dispute !== undefined || (isLink(item) ? !item.confirmed : item.pending);
}

/** What the keys lead to: an open disagreement if there is any, and else whatever is undecided. */
export function waitsIn({ items }: Drawing): (item: DrawnItem) => boolean {
  return items.some(({ dispute }) => dispute) ? ({ dispute }) => dispute !== undefined : isPending;
}

export function itemOf({ items }: Drawing, key: string | undefined): DrawnItem | undefined {
  return items.find((item) => item.key === key);
}

export function itemsIn({ items }: Drawing, sentence: number): DrawnItem[] {
  return items.filter((item) => item.sentence === sentence);
}

/** The entity in focus, or the end of the link in focus that lies in its sentence: the target, if both do. */
export function entityAt(drawing: Drawing, { key }: Place): DrawnEntity | undefined {
  const item = itemOf(drawing, key);
  if (!item || isEntity(item)) return item;
  return endsOf(drawing, item).findLast(({ sentence }) => sentence === item.sentence);
}

export function wordsOfEntity(drawing: Drawing, key: string): string {
  return spanText((itemOf(drawing, key) as DrawnEntity).span, drawing.text);
}

export function endsOf(drawing: Drawing, { source, target }: DrawnLink): DrawnEntity[] {
  return [source, target].map((key) => itemOf(drawing, key) as DrawnEntity);
}

export function wordsOfEnds(drawing: Drawing, link: DrawnLink): [string, string] {
  const [source, target] = endsOf(drawing, link);
  return namesApart(source.span, target.span, (span) => spanText(span, drawing.text));
}

/** One that runs from the first to the second, or else the other way. */
export function linkBetween({ items }: Drawing, a: string | undefined, b: string): DrawnLink | undefined {
  const from = (source?: string, target?: string): DrawnLink | undefined =>
    items.filter(isLink).find((link) => link.source === source && link.target === target);
  return from(a, b) ?? from(b, a);
}

export function placeOf({ sentence, key }: DrawnItem): Place {
  return { sentence, key };
}

/** At its first undecided item. */
export function placeIn(drawing: Drawing, sentence: number): Place {
  const here = itemsIn(drawing, sentence);
  return { sentence, key: (here.find(waitsIn(drawing)) ?? here.at(0))?.key };
}

export function sentencesThatAre({ sentences }: Drawing, ...states: string[]): number[] {
  return sentences.flatMap(({ state }, i) => (states.includes(state) ? [i] : []));
}

export function nextOpen(drawing: Drawing, sentence: number): number | undefined {
  return firstOpenFrom(sentencesThatAre(drawing, 'open'), sentence);
}
