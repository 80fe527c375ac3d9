import type { OpenNote } from '../session/openNote';
import { spanText } from '../../core/text/span';
import type { Cursor } from './cursor';

/** The selection, else the entity in focus. A caret on an unmarked word leaves that word to the editor. */
export function wordsInFocus({ context: { text } }: OpenNote, { selections, entity }: Cursor): string | undefined {
  const selection = selections.at(-1);
  if (selection && selection.start < selection.end) return spanText([selection], text);
  const range = entity?.span.find(
    ({ start, end }) => !selection || (start <= selection.start && selection.start <= end),
  );
  return range && spanText([range], text);
}
