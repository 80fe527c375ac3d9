// A few sentences of a note, as a drawing that the arc view's layout and keys can work on.
import { firstEndingAfter } from '../../server/core/text/span';
import type { Drawing, Excerpt } from '../../server/protocol';
import { endsOf, isLink, itemOf } from '../arcs/items';

export function sentenceOf({ sentences }: Drawing, { offset }: Excerpt): number {
  return Math.min(firstEndingAfter(sentences, offset), sentences.length - 1);
}

/** It has every sentence that a link of its own reaches back to, since accepting a sentence confirms those links. */
export function excerptOf(drawing: Drawing, excerpt: Excerpt): Drawing {
  const shown = new Set([
    sentenceOf(drawing, excerpt),
    ...excerpt.keys.flatMap((key) => itemOf(drawing, key)?.sentence ?? []),
  ]);
  const links = drawing.items.filter(isLink);
  for (const sentence of shown)
    for (const link of links.filter((each) => each.sentence === sentence))
      for (const end of endsOf(drawing, link)) shown.add(end.sentence);
  // Offsets stay as they are, and the keys that move by words find none in what is left out.
  let text = '';
  for (const [i, { start, end }] of drawing.sentences.entries())
    if (shown.has(i)) text = text.padEnd(start) + drawing.text.slice(start, end);
  return {
    ...drawing,
    text: text.padEnd(drawing.text.length),
    sentences: drawing.sentences.map((each, i) =>
      shown.has(i) ? each : { start: each.start, end: each.start, state: 'passed' },
    ),
    items: drawing.items.filter(({ sentence }) => shown.has(sentence)),
  };
}
