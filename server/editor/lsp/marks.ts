// What the extension draws as decorations, which answer a key far sooner than lenses do.
import { extent } from '../../core/text/span';
import type { NoteContext } from '../../core/editing/view';
import { isLink } from '../../core/editing/view';
import { itemTitle } from '../../core/editing/wording';
import type { Mark, NoteFocus, NoteMarks } from '../../protocol';
import type { Cursor } from '../review/cursor';
import type { Surface } from './surface';

export function marksOf({ uri, view, layout }: Surface, { sentences }: NoteContext): NoteMarks {
  return {
    uri,
    entities: view.entities.flatMap(({ type, span, confirmed }) =>
      layout.ranges(span).map((range): Mark => ({ range, kind: type === 'EVENT' ? 'event' : 'time', confirmed })),
    ),
    reviewed: layout.isReview ? layout.ranges(sentences.filter((_, i) => view.reviewed[i])) : [],
  };
}

export function focusOf(
  { uri, text, layout }: Surface,
  { sentences }: NoteContext,
  { item, sentence: index }: Cursor,
  moveCaret: boolean,
): NoteFocus {
  const sentence = sentences.at(index);
  const place = item ? extent((isLink(item) ? item.later : item).span) : sentence;
  return {
    uri,
    sentence: sentence && layout.range(sentence),
    source: item && isLink(item) ? layout.ranges(item.source.span) : [],
    target: item ? layout.ranges((isLink(item) ? item.target : item).span) : [],
    title: item ? itemTitle(item, text) : '',
    caret: moveCaret && place ? layout.position(place.start) : undefined,
  };
}
