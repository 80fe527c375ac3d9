// Looking at other people's work on a note.
import { GOLD } from '../../core/annotation/annotations';
import { Refusal } from '../../core/base/refusal';
import { annotatorsOf } from '../../project/files/whichFile';
import { adjudicationsOf } from '../../project/work/standing';
import type { Action } from '../../protocol';
import type { OpenNote } from '../session/openNote';
import type { RequestedWork } from '../session/shownWork';
import type { ActionContext } from './actionContext';
import { choose, type Option } from './prompter';

export async function showAnnotationsOf({ note, prompter }: ActionContext): Promise<void> {
  const task = note.taskOfAll();
  const adjudication = adjudicationsOf(task, task.scheme.pass).at(0);
  const options: Option<RequestedWork>[] = [
    { label: 'My own work', value: { adjudicates: false } },
    ...annotatorsOf(task, task.scheme.pass).map((name) => ({
      label: name,
      description: 'read-only',
      value: { viewing: name },
    })),
    ...(adjudication ? [{ label: `${adjudication.annotator}'s adjudication`, value: { adjudicates: true } }] : []),
  ];
  const { viewing, adjudicates } = await choose(prompter, 'Whose annotations?', options);
  note.open({ viewing, adjudicates });
}

/** An adjudication that is open shows both annotators' work already. */
function turnTo(note: OpenNote, annotator: string): void {
  if (annotator === note.annotator || note.context.contest?.annotators.includes(annotator)) return;
  // A completed adjudication is the gold, but only the gold's own record can move it to a changed text.
  if (annotator === GOLD && note.context.contest && note.lock?.cause === 'completed') return;
  if (annotator === note.me) return note.open({ viewing: undefined, adjudicates: undefined });
  if (!note.taskOfAll().files.some((file) => file.annotator.normalize() === annotator.normalize()))
    throw new Refusal(`${annotator} has no file of that note.`);
  note.open({ viewing: annotator, adjudicates: undefined });
}

export function visit(
  { note, cursor }: ActionContext,
  { annotator, key, range }: Extract<Action, { name: 'visit' }>,
): void {
  turnTo(note, annotator ?? note.me);
  if (!range || (key && note.view.byKey.has(key))) return cursor.focus(key);
  cursor.select([range]);
  const isEntity = cursor.entity?.span.some(({ start, end }) => start === range.start && end === range.end);
  if (isEntity || range.start === range.end) cursor.selections = [];
}
