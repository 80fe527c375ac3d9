// One person's work on a note, for those who only read it.
import type { AnaforaDocument } from '../../core/anafora/read';
import { findProblems, misalignment, type Problem } from '../../core/annotation/checks';
import { completedStretches, Coverage } from '../../core/annotation/coverage';
import type { Work } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import { upToDate } from '../../core/editing/timeValues';
import { sentencesOf } from '../../core/text/sentences';
import { problemsOf } from '../../core/time/dateChecks';
import { digest, readAnaforaFile } from '../../storage/files';
import type { ProjectTask } from '../files/note';
import { decisionsPath, type Task, type TaskFile } from '../files/tasks';
import { readDecisions } from './decisionsFile';
import { workOf } from './storedWork';

export const TEXT_CHANGED = 'The note has changed since it was annotated.';

export interface Annotated extends Work {
  readonly document: AnaforaDocument;
}

/** Given the note's text, it refuses offsets that were counted in another. */
export function readAnnotated(task: Task, file: TaskFile, text: string | undefined): Annotated {
  const document = readAnaforaFile(file.path, file.pass.schema);
  const recorded = readDecisions(decisionsPath(task, file.annotator));
  if (text !== undefined) {
    const problem = recorded
      ? recorded.note !== digest(text) && TEXT_CHANGED
      : misalignment(document.annotations, text);
    if (problem)
      throw new Refusal(`The annotations do not fit their note. ${problem}`, {
        file: file.path,
        advice: `Restore the text of ${task.notePath}.`,
      });
  }
  return { document, ...workOf(document, recorded, file) };
}

/** Of a completed file. What Anafora copied from a pre-annotation into a sentence that was skipped is left out. */
export function readFinished(task: Task, file: TaskFile, text: string): Annotated {
  const work = readAnnotated(task, file, text);
  const coverage = Coverage.of(text, work.decisions, completedStretches(text, work.decisions));
  return { ...work, annotations: coverage.vouchedFor(work.annotations) };
}

/** Without the values of times that the note's date or order has outdated since they were saved. */
export function currentWork({ dating }: ProjectTask, work: Work, text: string | undefined): Work {
  return text === undefined ? work : upToDate({ text, sentences: sentencesOf(text), dating }, work);
}

/** Dates are checked only where there is a text to read them from. */
export function problemsInFile(
  { dating }: ProjectTask,
  work: Work,
  text: string | undefined,
  quote: boolean = false,
): Problem[] {
  if (text === undefined) return findProblems(work.annotations);
  return problemsOf({ text, sentences: sentencesOf(text), dating }, work, quote);
}
