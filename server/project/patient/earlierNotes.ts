// A patient's notes in the order in which they were written, and what the earlier ones hand on to a later one.
import { unlessRefused } from '../../core/base/refusal';
import { EarlierWork } from '../../core/editing/earlierWork';
import { spanText } from '../../core/text/span';
import { readAlone, tableDay } from '../../core/time/dating';
import { docTimeOf } from '../../core/time/header';
import { dayOf } from '../../core/time/value';
import type { Note } from '../files/note';
import type { TaskFile } from '../files/tasks';
import { fileFor } from '../files/whichFile';
import { labelsIn } from '../labels';
import type { Project } from '../project';

function headerDay(project: Project, note: Note): string | undefined {
  const text = unlessRefused(() => project.text(note).text) ?? '';
  const docTime = docTimeOf(text, note.dating);
  return docTime && dayOf(readAlone(spanText(docTime.span, text), note.dating.order ?? 'month-first'));
}

/** Notes of one day keep their order, and those with no date come last. */
export function inWrittenOrder(project: Project, notes: readonly Note[]): Note[] {
  if (notes.length < 2) return [...notes];
  const days = new Map(notes.map((note) => [note, tableDay(note.dating) ?? headerDay(project, note) ?? 'none']));
  return notes.toSorted((a, b) => (days.get(a) as string).localeCompare(days.get(b) as string));
}

/** A file that cannot be read hands nothing on. What is wrong with it is said when it is opened. */
export function handOn(project: Project, earlier: EarlierWork, note: Note, file: TaskFile): void {
  unlessRefused(() => {
    const work = project.read(note, file);
    const { annotations, coverage } = labelsIn(work).note;
    earlier.add(work.context, annotations, coverage);
  });
}

export async function earlierWorkOn(project: Project, task: Note, annotator: string): Promise<EarlierWork> {
  const fileOf = (note: Note): TaskFile | undefined => fileFor(note, { for: 'result', annotator });
  const known = project.patientOf(task).notes.filter((note) => note.notePath === task.notePath || fileOf(note));
  const notes = inWrittenOrder(project, known);
  const before = notes.slice(
    0,
    Math.max(
      0,
      notes.findIndex(({ notePath }) => notePath === task.notePath),
    ),
  );
  const earlier = new EarlierWork();
  await project.each(before, (note) => handOn(project, earlier, note, fileOf(note) as TaskFile));
  return earlier;
}
