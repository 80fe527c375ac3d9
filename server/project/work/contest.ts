// The two people's work that an adjudication is about: from its own file once there is one, and else from theirs.
import { compare } from '../../core/adjudication/differences';
import { UNMARKED, workFromMarks, type Marked } from '../../core/adjudication/marks';
import { joinable, sidesOf, under, type Sides } from '../../core/adjudication/ownership';
import type { Contest } from '../../core/adjudication/rulings';
import { beyondAdjudication, readMarks } from '../../core/anafora/adjudicationFile';
import type { AnaforaDocument } from '../../core/anafora/read';
import { GOLD, ownerOf, resolveLinks } from '../../core/annotation/annotations';
import type { Pass } from '../../core/annotation/scheme';
import type { Dated, Work } from '../../core/annotation/work';
import { Refusal } from '../../core/base/refusal';
import { overlaps, type Range } from '../../core/text/span';
import type { ProjectTask } from '../files/note';
import { decisionsPath, type Task, type TaskFile } from '../files/tasks';
import { currentWork, readFinished } from './annotated';
import { readDecisions, recordsOf } from './decisionsFile';

export interface Adjudication {
  readonly contest: Contest;
  readonly work: Work;
}

function adjudicationOf(
  task: Task,
  pass: Pass,
  annotators: Contest['annotators'],
  sides: Sides,
  marked: Marked,
  dated?: Dated,
): Adjudication {
  const contest = { ...compare(...sides, pass.schema), annotators };
  const { annotations, decisions } = workFromMarks(contest, marked, pass.schema, task.name);
  return { contest, work: { annotations, decisions: { ...decisions, dated } } };
}

function requireAdjudicable(document: AnaforaDocument, { path, pass }: TaskFile): void {
  const beyond = beyondAdjudication(document, pass.schema);
  if (beyond)
    throw new Refusal(`Chronolens cannot adjudicate ${beyond}, which would be missing from the gold.`, {
      file: path,
      advice: 'Adjudicate this note in Anafora.',
    });
}

function readAdjudicable(task: ProjectTask, file: TaskFile, text: string): Work {
  const finished = readFinished(task, file, text);
  requireAdjudicable(finished.document, file);
  return currentWork(task, finished, text);
}

/** Of the first two of these completed files. */
export function beginAdjudication(task: ProjectTask, [first, second]: readonly TaskFile[], text: string): Adjudication {
  const [a, b] = [first, second].map((file) => readAdjudicable(task, file, text));
  const unsure = [a, b].flatMap(({ decisions }) => decisions.dated?.unsure ?? []);
  const dated = a.decisions.dated && { ...a.decisions.dated, unsure };
  const annotators = [first.annotator, second.annotator] as const;
  return adjudicationOf(
    task,
    first.pass,
    annotators,
    joinable([a.annotations, b.annotations], annotators, task.name),
    UNMARKED,
    dated,
  );
}

/** Nothing is in dispute, and the work starts as that file. */
export function beginCorrection(
  task: ProjectTask,
  gold: TaskFile,
  completed: readonly TaskFile[],
  text: string,
): Adjudication {
  const { annotations, decisions } = readAdjudicable(task, gold, text);
  const kept = annotations.entities.filter(({ id }) => ownerOf(id) === GOLD);
  const side = { entities: under({ task: task.name, annotator: GOLD }, annotations, kept).entities, links: [] };
  const marked = { ...UNMARKED, links: resolveLinks(annotations).map(({ ref }) => ref) };
  return adjudicationOf(task, gold.pass, twoNames([], completed), [side, side], marked, decisions.dated);
}

/** One that is not known is empty. */
function twoNames(owners: Iterable<string>, completed: readonly TaskFile[]): Contest['annotators'] {
  const names = new Set([...owners, ...completed.map(({ annotator }) => annotator)]);
  const [first = '', second = ''] = [...names].slice(0, 2).sort();
  return [first, second];
}

/** `completed` names those whom the file does not: someone who added nothing, or everybody once it is completed. */
export function resumeAdjudication(
  task: Task,
  file: TaskFile,
  document: AnaforaDocument,
  completed: readonly TaskFile[],
): Adjudication {
  requireAdjudicable(document, file);
  const { all, marked } = readMarks(document);
  const owners = new Set([...all.entities, ...all.links].map(({ id }) => ownerOf(id)));
  owners.delete(GOLD);
  if (owners.size > 2)
    throw new Refusal(`An adjudication is of two annotators, and this one has items of ${[...owners].join(', ')}.`, {
      file: file.path,
    });
  const annotators = twoNames(owners, completed);
  return adjudicationOf(task, file.pass, annotators, sidesOf(all, annotators, file.pass.schema), marked);
}

/** The sentences that no annotator read, where the gold cannot say that nothing is missing. */
export function skippedByAll(task: Task, pass: Pass, { annotators }: Contest): Range[] {
  const [first = [], ...others] = annotators
    .filter(Boolean)
    .map((name) => recordsOf(readDecisions(decisionsPath(task, name)), 'skipped', pass.name));
  return first
    .filter((range) => others.every((skipped) => skipped.some((other) => overlaps(range, other))))
    .map(({ start, end }) => ({ start, end }));
}
