// One person's work on a note, for those who only read it.
import type { AnaforaDocument } from '../../core/anafora/read';
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { findProblems, misalignment, type Problem } from '../../core/annotation/checks';
import { completedStretches, Coverage } from '../../core/annotation/coverage';
import type { Work } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import { upToDate } from '../../core/editing/timeValues';
import { sentencesOf } from '../../core/text/sentences';
import { problemsOf } from '../../core/time/dateChecks';
import { readAnaforaFile } from '../../storage/files';
import type { ProjectTask } from '../files/note';
import { decisionsPath, type Task, type TaskFile } from '../files/tasks';
import { isOfText, readDecisions } from './decisionsFile';
import { workOf } from './storedWork';

export const TEXT_CHANGED = 'The note has changed since it was annotated.';

export interface Annotated extends Work {
  readonly document: AnaforaDocument;
}

export function doesNotFit({ path, annotator }: TaskFile, problem: string = TEXT_CHANGED): Refusal {
  const who =
    annotator === GOLD ? 'Open the note, run "Show the Gold", and then' : `${annotator} can open the note and run`;
  return new Refusal(`The annotations do not fit their note. ${problem}`, {
    file: path,
    advice: annotator === MACHINE ? 'Make the pre-annotation again.' : `${who} "Resume on Changed Text".`,
    cure: annotator === GOLD ? 'showGold' : undefined,
  });
}

/** Given the note's text, it refuses offsets that were counted in another. */
export function readAnnotated(task: Task, file: TaskFile, text: string | undefined): Annotated {
  const document = readAnaforaFile(file.path, file.pass.schema);
  const recorded = readDecisions(decisionsPath(task, file.annotator));
  if (text !== undefined) {
    const problem = recorded ? !isOfText(recorded, text) && TEXT_CHANGED : misalignment(document.annotations, text);
    if (problem) throw doesNotFit(file, problem);
  }
  return { document, ...workOf(document, recorded, file) };
}

/** Of a completed file. What Anafora copied from a pre-annotation into a sentence that was skipped is left out. */
export function finished(work: Annotated, text: string): Annotated {
  const coverage = Coverage.of(text, work.decisions, completedStretches(text, work.decisions));
  return { ...work, annotations: coverage.vouchedFor(work.annotations) };
}

export function readFinished(task: Task, file: TaskFile, text: string): Annotated {
  return finished(readAnnotated(task, file, text), text);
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
