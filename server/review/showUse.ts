// From a note to a search, and back.
import { GOLD } from '../annotation/annotations';
import { Refusal } from '../base/refusal';
import { LenientFacts } from '../corpus/lenientFacts';
import { hasCompleted } from '../corpus/search';
import { Schemes } from '../project/projectScheme';
import { taskOfNote } from '../project/tasks';
import type { OpenNote } from '../session/openNote';
import { spanText, type Range } from '../text/span';
import type { Cursor } from './cursor';
import type { Scene } from './scene';

/** The selection, else the entity in focus. A caret on an unmarked word leaves that word to the editor. */
export function wordsInFocus({ context: { text } }: OpenNote, { selections, entity }: Cursor): string | undefined {
  const selection = selections.at(-1);
  if (selection && selection.start < selection.end) return spanText([selection], text);
  const range = entity?.span.find(
    ({ start, end }) => !selection || (start <= selection.start && selection.start <= end),
  );
  return range && spanText([range], text);
}

function refuseIfBlind(note: OpenNote): void {
  const { task, pass, annotator, isBlind } = note;
  if (!task || !pass || !(isBlind || new LenientFacts().isBlind(task))) return;
  if (!hasCompleted(taskOfNote(task.notePath, new Schemes(pass.name)), annotator, { pass }))
    throw new Refusal("You are blind to this note's gold until you have completed it.");
}

/** Goes to some words, in gold or in the annotator's own work. */
export function showUse({ note, cursor }: Scene, range: Range, inGold: boolean): void {
  if (note.lock?.cause === 'theirs') note.open({ viewing: undefined });
  if (inGold) {
    refuseIfBlind(note);
    note.open({ viewing: GOLD });
  }
  cursor.select([range]);
  if (cursor.entity?.span.some(({ start, end }) => start === range.start && end === range.end)) cursor.selections = [];
}
