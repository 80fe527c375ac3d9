// Which of a task's Anafora files counts, for each purpose.
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { isAdjudication, type Pass } from '../../core/annotation/scheme';
import type { PassedOver } from './passedOver';
import type { Task, TaskFile } from './tasks';

export type Purpose =
  /** This annotator's own in this pass. Gold is also found under the pass's adjudication name. */
  | { readonly for: 'work'; readonly pass: Pass; readonly annotator: string }
  /** The finished entities that a pass starts from: gold's or this annotator's, or with no name anyone's. */
  | { readonly for: 'earlier pass'; readonly pass: Pass; readonly annotator?: string }
  /** What this person has come to: their furthest pass. An adjudicator's file holds their colleagues' answers. */
  | { readonly for: 'result'; readonly annotator: string }
  /** What a model learns from. Among equals, this annotator comes after gold. */
  | { readonly for: 'labels'; readonly annotator?: string }
  /** Never a colleague's, which would spoil agreement. Nor gold for a note that the annotator is still working on. */
  | { readonly for: 'live learning'; readonly annotator: string }
  /** The entities that `predict` relates. A finished entity pass has them all, where an unfinished later one may not. */
  | { readonly for: 'entities' }
  | { readonly for: 'reference' }
  /** What is scored. Where predictions were written beside the reference, they are. */
  | { readonly for: 'prediction'; readonly reference: TaskFile };

type Test = (file: TaskFile) => boolean;

const anyFile: Test = () => true;
const byPerson: Test = ({ annotator }) => annotator !== MACHINE;
const isGold: Test = ({ annotator }) => annotator === GOLD;
const isCompleted: Test = ({ progress }) => progress === 'completed';
const hasLinks: Test = ({ pass }) => pass.withLinks;
const isPlain: Test = ({ schema }) => !isAdjudication(schema);
const by =
  (name: string | undefined): Test =>
  ({ annotator }) =>
    annotator.normalize() === name?.normalize();

/** What a file must be, and then what is preferred, most important first. */
function rulesOf(purpose: Purpose, { scheme }: Task): [required: Test, ...preferred: Test[]] {
  const authority = (annotator?: string): Test[] => [
    byPerson,
    hasLinks,
    isCompleted,
    isGold,
    by(annotator),
    ({ pass }) => pass.name === scheme.pass.name,
    isPlain,
  ];
  switch (purpose.for) {
    case 'work':
      return [
        (file) =>
          file.pass.name === purpose.pass.name && by(purpose.annotator)(file) && (isPlain(file) || isGold(file)),
        isCompleted,
        isPlain,
      ];
    case 'earlier pass': {
      const isAllowed =
        purpose.annotator === undefined ? byPerson : (file: TaskFile) => isGold(file) || by(purpose.annotator)(file);
      return [
        (file) => file.pass.name === purpose.pass.follows && isCompleted(file) && isAllowed(file),
        ...authority(),
      ];
    }
    case 'result':
      return [
        (file) => byPerson(file) && by(purpose.annotator)(file) && (isPlain(file) || isGold(file)),
        ...authority(),
      ];
    case 'labels':
      return [byPerson, ...authority(purpose.annotator)];
    case 'live learning': {
      const isOwn: Test = (file) => by(purpose.annotator)(file) && isPlain(file);
      return [
        (file) => isOwn(file) || (isGold(file) && isCompleted(file)),
        (file) => isOwn(file) && !isCompleted(file),
        ...authority(purpose.annotator),
      ];
    }
    case 'entities':
      return [anyFile, byPerson, isCompleted, ...authority()];
    case 'reference':
      return [anyFile, ...authority()];
    case 'prediction':
      return [anyFile, by(MACHINE), ({ path }) => path !== purpose.reference.path, ...authority()];
  }
}

/** All that are equally good. */
export function filesFor(task: Task, purpose: Purpose): TaskFile[] {
  const [required, ...preferred] = rulesOf(purpose, task);
  // An adjudication in progress holds two people's items, and is nobody's labels.
  let files = task.files.filter((file) => (isPlain(file) || isCompleted(file)) && required(file));
  for (const test of preferred) if (files.some(test)) files = files.filter(test);
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function fileFor(task: Task, purpose: Purpose): TaskFile | undefined {
  return filesFor(task, purpose).at(0);
}

/** Says whose equally good files `fileFor` passes over, if anyone's. */
export function rivalsOf(task: Task, purpose: Purpose): PassedOver[] {
  const [first, ...others] = new Set(filesFor(task, purpose).map(({ annotator }) => annotator));
  const reason = `Where a note has no gold, one annotator's file is read, and here that was ${first}'s.`;
  return others.map((other) => ({ name: `${other}'s file of ${task.name}`, reason }));
}

/** In every pass. Where one stands both in progress and completed, Anafora reads the completed one. */
export function filesBy({ files }: Task, annotator: string): TaskFile[] {
  const own = files.filter(by(annotator));
  return own.filter(
    (file) => isCompleted(file) || !own.some((other) => other.schema === file.schema && isCompleted(other)),
  );
}

export function isOwnWork(file: TaskFile, annotator: string): boolean {
  return by(annotator)(file) && isPlain(file) && !isGold(file);
}

export function fileOf(task: Task, pass: Pass, annotator: string): TaskFile | undefined {
  return fileFor(task, { for: 'work', pass, annotator });
}

/** The scheme's pass, unless this annotator began the note under THYME's name for it. */
export function passOf(task: Task, annotator: string): Pass {
  const { pass, formerPass } = task.scheme;
  const began = !task.scheme.has(formerPass) && !fileOf(task, pass, annotator) && fileOf(task, formerPass, annotator);
  return began ? formerPass : pass;
}

/** Everyone but the machine who has a file in this pass. */
export function annotatorsOf({ files }: Task, pass: Pass): string[] {
  return [
    ...new Set(
      files
        .filter((file) => file.pass.name === pass.name && byPerson(file) && (isPlain(file) || isGold(file)))
        .map(({ annotator }) => annotator),
    ),
  ];
}

export type NoteState = 'new' | 'inprogress' | 'completed' | 'gold';

export function stateOf(task: Task, annotator: string): NoteState {
  const pass = passOf(task, annotator);
  const own = annotator === GOLD ? undefined : fileOf(task, pass, annotator);
  if (own) return own.progress;
  return fileOf(task, pass, GOLD)?.progress === 'completed' ? 'gold' : 'new';
}
