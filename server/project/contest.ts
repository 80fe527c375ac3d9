// The two people's work that an adjudication is about: from its own file once there is one, and else from theirs.
import { compare } from '../adjudication/differences';
import { UNMARKED, workFromMarks, type Marked } from '../adjudication/marks';
import type { Contest } from '../adjudication/rulings';
import { joinable, sidesOf, type Sides } from '../adjudication/sides';
import { beyondAdjudication, readMarks } from '../anafora/adjudicationFile';
import type { AnaforaDocument } from '../anafora/read';
import { GOLD, ownerOf } from '../annotation/annotations';
import type { Pass } from '../annotation/scheme';
import type { Work } from '../annotation/work';
import { Refusal } from '../base/refusal';
import { overlaps, type Range } from '../text/span';
import { readFinished } from './annotated';
import { decisionsPath, readDecisions, recordsOf } from './decisionsFile';
import type { Task, TaskFile } from './tasks';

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
): Adjudication {
  const contest = { ...compare(...sides, pass.schema), annotators };
  return { contest, work: workFromMarks(contest, marked, pass.schema, task.name) };
}

function requireAdjudicable(document: AnaforaDocument, { path, pass }: TaskFile): void {
  const beyond = beyondAdjudication(document, pass.schema);
  if (beyond)
    throw new Refusal(`Chronolens cannot adjudicate ${beyond}, which would be missing from the gold.`, {
      file: path,
      advice: 'Adjudicate this note in Anafora.',
    });
}

/** Of the first two of these completed files. */
export function beginAdjudication(task: Task, [first, second]: readonly TaskFile[], text: string): Adjudication {
  const [a, b] = [first, second].map((file) => {
    const { document, annotations } = readFinished(task, file, text);
    requireAdjudicable(document, file);
    return annotations;
  });
  const annotators = [first.annotator, second.annotator] as const;
  return adjudicationOf(task, first.pass, annotators, joinable([a, b], annotators, task.name), UNMARKED);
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
  const names = [...new Set([...owners, ...completed.map(({ annotator }) => annotator), 'first', 'second'])];
  const [a, b] = names.slice(0, 2).sort();
  return adjudicationOf(task, file.pass, [a, b], sidesOf(all, [a, b], file.pass.schema), marked);
}

/** The sentences that neither read, where the gold cannot say that nothing is missing. */
export function skippedByBoth(task: Task, pass: Pass, { annotators }: Contest): Range[] {
  const [first, second] = annotators.map((name) =>
    recordsOf(readDecisions(decisionsPath(task, name)), 'skipped', pass.name),
  );
  return first
    .filter((range) => second.some((other) => overlaps(range, other)))
    .map(({ start, end }) => ({ start, end }));
}
