// Actions on the note as a whole.
import { MACHINE } from '../annotation/annotations';
import { findProblems } from '../annotation/checks';
import { plural } from '../messages/plural';
import { taskOfNote } from '../project/tasks';
import { choose } from './prompter';
import type { Scene } from './scene';

/** A completed note counts as having nothing missing, so anything left open is pointed out first. */
export async function complete({ note, cursor, prompter }: Scene): Promise<string | void> {
  if (note.lock) throw new Error(note.lock.message);
  const unreviewed = cursor.stops().filter((i) => !note.view.reviewed[i]).length;
  const problems = findProblems(note.work.annotations, note.context.text).length;
  const open = [
    unreviewed > 0 && plural(unreviewed, 'unreviewed sentence'),
    problems > 0 && plural(problems, 'problem'),
  ].filter(Boolean);
  const options = [
    { label: 'Keep working', value: false },
    { label: 'Mark completed anyway', description: 'suggestions that were not accepted are left out', value: true },
  ];
  if (open.length > 0 && !(await choose(prompter, `This note has ${open.join(' and ')}`, options))) return;
  note.complete();
  return 'Marked completed.';
}

export async function showAnnotationsOf({ note, prompter }: Scene): Promise<void> {
  const files = note.task ? taskOfNote(note.task.notePath).files : [];
  const names = new Set(
    files
      .filter(({ schema, annotator }) => schema.startsWith(note.pass) && annotator !== MACHINE)
      .map(({ annotator }) => annotator),
  );
  const options = [
    { label: 'My own work', value: undefined },
    ...[...names].map((name) => ({ label: name, description: 'read-only', value: name })),
  ];
  note.viewing = await choose<string | undefined>(prompter, 'Whose annotations?', options);
  note.reload();
}

export function travel({ note, cursor }: Scene, direction: 'undo' | 'redo'): string | void {
  const before = note.view;
  if (!note[direction]()) return `Nothing to ${direction}.`;
  cursor.showChangeFrom(before);
}
