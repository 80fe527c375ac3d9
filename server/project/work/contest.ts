// The two sides that an adjudication is at, and reading them back from its own file.
import { compare } from '../../core/adjudication/differences';
import { workFromMarks } from '../../core/adjudication/marks';
import { ownersOf, sidesOf, type Sides } from '../../core/adjudication/ownership';
import type { Contest } from '../../core/adjudication/rulings';
import { beyondAdjudication, readMarks } from '../../core/anafora/adjudicationFile';
import { wasSavedByAnafora, type AnaforaDocument } from '../../core/anafora/read';
import { canonicalKey, GOLD, ownerOf, peoplesItems, type Annotations } from '../../core/annotation/annotations';
import type { Schema } from '../../core/annotation/schema';
import { adjudicationName, type Pass } from '../../core/annotation/scheme';
import type { Work } from '../../core/annotation/work';
import { Refusal, unlessRefused } from '../../core/base/refusal';
import { overlaps, type Range } from '../../core/text/span';
import { readAnaforaFile } from '../../storage/files';
import { decisionsPath, type Task, type TaskFile } from '../files/tasks';
import { fileOf } from '../files/whichFile';
import {
  annotationsDigest,
  answersOf,
  comparedIn,
  namesIn,
  recordFor,
  recordOf,
  withRecords,
  type Compared,
} from './compared';
import { readDecisions, recordsOf, type DecisionsFile } from './decisionsFile';
import type { OnText } from './onText';
import { completedFiles, type Standing } from './standing';
import { comparedSoFar } from './uncompared';

export interface Adjudication {
  readonly contest: Contest;
  readonly work: Work;
  /** The annotators' files of this round and of those before it. */
  readonly compared: readonly Compared[];
}

/** The first side of every round but the first. */
export const SO_FAR = 'gold so far';
/** Its name in ids, which Anafora takes for an annotator's. Nobody can choose it, and `gold` would count as decided. */
export const SO_FAR_OWNER = 'so+far';

export function requireAdjudicable(document: AnaforaDocument, { path, pass }: TaskFile): void {
  const beyond = beyondAdjudication(document, pass.schema);
  if (beyond)
    throw new Refusal(`Chronolens cannot adjudicate ${beyond}, which would be missing from the gold.`, {
      file: path,
      advice: 'Adjudicate this note in Anafora.',
    });
}

/** One that is not known is empty. */
export function twoNames(names: readonly string[]): Contest['annotators'] {
  const [first = '', second = ''] = [...new Set(names)].slice(0, 2).sort();
  return [first, second];
}

/** A side also holds what the adjudicator added, and links that were handed to that, so it cannot be compared whole. */
function stillHolds(file: Annotations, side: Annotations, schema: Schema): boolean {
  const own = { ...side, entities: side.entities.filter(({ id }) => ownerOf(id) !== GOLD) };
  const [has, hasOfPeople, had, hadOfOwn] = [file, peoplesItems(file), side, own].map((each) => {
    const { entities, links } = answersOf(each, schema);
    return { entities, links: new Set(links.map(canonicalKey)) };
  });
  return (
    Object.entries(hadOfOwn.entities).every(([key, values]) => has.entities[key] === values) &&
    [...hadOfOwn.links].every((key) => has.links.has(key)) &&
    Object.keys(hasOfPeople.entities).every((key) => key in had.entities) &&
    hasOfPeople.links.size <= side.links.length
  );
}

/** For a side that the file holds with no record. Anafora edits a side in place, so there it says nothing of a change. */
function recordOfSide(task: Task, pass: Pass, annotator: string, side: Annotations, isAsGiven: boolean): Compared {
  const file = fileOf(task, pass, annotator);
  const now = file && unlessRefused(() => recordOf(file));
  if (now && (!isAsGiven || stillHolds(readAnaforaFile(file.path, pass.schema).annotations, side, pass.schema)))
    return now;
  const [digest, answers] = [annotationsDigest(side, pass.schema), answersOf(side, pass.schema)];
  return { annotator, digest, bytes: '', stamp: '', answers };
}

/**
 * The decisions file says which round it is, and who was compared. The XML wins where it names other people, as after a
 * crash between the two saves, or where Anafora or an earlier release began it.
 */
export function resumeAdjudication(
  task: Task,
  file: TaskFile,
  document: AnaforaDocument,
  standing: Standing,
  recorded: DecisionsFile | undefined,
): Adjudication {
  requireAdjudicable(document, file);
  const { pass } = file;
  const { all, marked } = readMarks(document, pass.schema);
  const owners = ownersOf(all).map((name) => (name === SO_FAR_OWNER ? SO_FAR : name));
  if (owners.length > 2)
    throw new Refusal(`An adjudication is of two annotators, and this one has items of ${owners.join(', ')}.`, {
      file: file.path,
    });
  const resumed = (annotators: Contest['annotators'], comparedOf: (sides: Sides) => Compared[]): Adjudication => {
    const [first, second] = annotators;
    const sides = sidesOf(all, [first === SO_FAR ? SO_FAR_OWNER : first, second], pass.schema);
    const contest = { ...compare(...sides, pass.schema), annotators };
    return { contest, work: workFromMarks(contest, marked, pass.schema, task.name), compared: comparedOf(sides) };
  };

  const own = comparedIn(recorded, adjudicationName(pass));
  const round = recordsOf(recorded, 'round', adjudicationName(pass)).at(0)?.sides;
  if (file.progress === 'inprogress' && round && owners.every((name) => round.includes(name)))
    return resumed(round, () => own);
  // Once it is completed, all its items are gold's.
  if (owners.length === 0) {
    const compared = comparedSoFar(task, pass, standing).map((record) => ({
      ...record,
      answers: recordFor(own, record.annotator)?.answers ?? record.answers,
    }));
    return resumed(twoNames(namesIn(compared)), () => compared);
  }

  const people = owners.filter((name) => name !== SO_FAR);
  const isLater = owners.includes(SO_FAR) || (people.length === 1 && own.length > 0);
  const completed = completedFiles(standing).map(({ annotator }) => annotator);
  const annotators = isLater ? ([SO_FAR, people.at(0) ?? ''] as const) : twoNames([...people, ...completed]);
  const isAsGiven = !wasSavedByAnafora(document) && file.progress === 'inprogress';
  return resumed(annotators, (sides) =>
    withRecords(
      isLater ? own : [],
      annotators.flatMap((name, i) =>
        name && name !== SO_FAR ? recordOfSide(task, pass, name, sides[i], isAsGiven) : [],
      ),
    ),
  );
}

/** The sentences that no annotator read, where the gold cannot say that nothing is missing. */
export function skippedByAll(task: Task, pass: Pass, compared: readonly Compared[], onText?: OnText): Range[] {
  const [first = [], ...others] = namesIn(compared).map((name) =>
    recordsOf(onText ? onText.decisions(name) : readDecisions(decisionsPath(task, name)), 'skipped', pass.name),
  );
  return first
    .filter((range) => others.every((skipped) => skipped.some((other) => overlaps(range, other))))
    .map(({ start, end }) => ({ start, end }));
}
