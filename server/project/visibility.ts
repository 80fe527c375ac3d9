// The one rule of blindness: what a person may see of a note besides their own work. docs/project.md says it in words.
import type { Pass } from '../core/annotation/scheme';
import type { ProjectTask } from './files/note';
import type { Task, TaskFile } from './files/tasks';
import { fileOf, isOwnWork, passOf } from './files/whichFile';
import { standingOf } from './work/standing';

export interface Viewer {
  readonly name: string;
  /** They are in blind mode, or ask from a note that they are annotating blind. */
  readonly isBlind: boolean;
}

/** For a command, which has no name or mode of its own. */
export const ANYONE: Viewer = { name: '', isBlind: false };

export type Viewable =
  | 'suggestions'
  /** Someone else's, or gold, asked for by name. */
  | 'work'
  /** The same where it comes unasked, as in a search. */
  | 'examples'
  | 'questions'
  /** Questions, for someone who gives up annotating the note blind in order to read them. */
  | 'sealed questions';

function hasUnfinished(task: Task, name: string): boolean {
  return task.files.some(({ pass }) => fileOf(task, pass, name)?.progress === 'inprogress');
}

function isHiddenIn(task: ProjectTask, pass: Pass, name: string, what: Viewable): boolean {
  const { stage, hasRoom } = standingOf(task, pass);
  const own = fileOf(task, pass, name);
  if (what === 'sealed questions') return own !== undefined;
  if (what === 'questions' && stage === 'annotating') return hasRoom || own !== undefined;
  return ['held', 'open', 'annotating'].includes(stage) || (what === 'examples' && !own);
}

export function hiddenUntilReadable(problem: string): string {
  return `Suggestions and other people's answers are hidden until this is corrected. ${problem}`;
}

/** Undefined if they may see it. `ofPatient` gives the patient's notes, since one's answers give away another's. */
export function reasonToHide(
  { name, isBlind }: Viewer,
  task: ProjectTask,
  what: Viewable,
  file: TaskFile | undefined,
  ofPatient: () => readonly Task[],
): string | undefined {
  if (file && isOwnWork(file, name)) return undefined;
  if (isBlind) return `${what === 'suggestions' ? 'Suggestions' : "Other people's answers"} are hidden in blind mode.`;
  if (!task.isBlind) return undefined;
  if (task.problem) return hiddenUntilReadable(task.problem);
  const blind = 'This project has the note annotated blind';
  if (what === 'suggestions') return `${blind}, so it gets no suggestions.`;
  if ([passOf(task, name), file?.pass].some((pass) => pass && isHiddenIn(task, pass, name, what)))
    return `${blind}, so other people's answers are hidden until ${what === 'examples' ? 'you and ' : ''}its annotators have completed it.`;
  if ([task, ...ofPatient()].some((each) => hasUnfinished(each, name)))
    return `${blind}, so other people's answers are hidden until you have completed the notes of this patient that you began.`;
}
