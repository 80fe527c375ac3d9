// Anafora's file holds two sides, so more annotators take rounds: the first two, and then each with the gold so far.
import { compare } from '../../core/adjudication/differences';
import { UNMARKED, workFromMarks } from '../../core/adjudication/marks';
import { joinable, under } from '../../core/adjudication/ownership';
import { repeatedRulings, type Answers } from '../../core/adjudication/repeats';
import { Rulings } from '../../core/adjudication/rulings';
import { writeGold } from '../../core/anafora/adjudicationFile';
import { readAnafora } from '../../core/anafora/read';
import { GOLD, ownerOf, resolveLinks } from '../../core/annotation/annotations';
import type { Pass } from '../../core/annotation/scheme';
import type { Work } from '../../core/annotation/work';
import type { ProjectTask } from '../files/note';
import type { TaskFile } from '../files/tasks';
import { currentWork, readFinished } from './annotated';
import { answersOf, namesIn, readToCompare, recordFor, withRecords, type Compared } from './compared';
import { requireAdjudicable, SO_FAR, SO_FAR_OWNER, twoNames, type Adjudication } from './contest';
import type { OnText } from './onText';
import { completedFiles, type Standing } from './standing';
import { comparedSoFar, filesToCome, uncomparedAmong } from './uncompared';

/** With an `OnText`, a file that was made on an earlier text is moved. With a string, it is refused. */
type Text = string | OnText;

const wordsOf = (text: Text): string => (typeof text === 'string' ? text : text.text);

function readSide(task: ProjectTask, file: TaskFile, text: Text): Work & { record: Compared & { answers: Answers } } {
  const finished = readToCompare(file, () =>
    typeof text === 'string' ? readFinished(task, file, text) : text.finished(file),
  );
  requireAdjudicable(finished.document, file);
  const { annotations, decisions } = currentWork(task, finished, wordsOf(text));
  return { annotations, decisions, record: { ...finished.record, answers: answersOf(annotations, file.pass.schema) } };
}

/** The sides are up to date, so the work that is made of them rests on the same date. */
function datedAs(sides: readonly Work[], work: Work): Work {
  const dated = sides[0].decisions.dated;
  const unsure = sides.flatMap(({ decisions }) => decisions.dated?.unsure ?? []);
  return { ...work, decisions: { ...work.decisions, dated: dated && { ...dated, unsure } } };
}

export function hasDisputes({ contest, work }: Adjudication, { schema }: Pass): boolean {
  return new Rulings(contest, work, schema).disputes.size > 0;
}

export function firstRound(task: ProjectTask, first: TaskFile, second: TaskFile, text: Text): Adjudication {
  const { schema } = first.pass;
  const [a, b] = [first, second].map((file) => readSide(task, file, text));
  const annotators = [first.annotator, second.annotator] as const;
  const contest = {
    ...compare(...joinable([a.annotations, b.annotations], annotators, task.name), schema),
    annotators,
  };
  return {
    contest,
    work: datedAs([a, b], workFromMarks(contest, UNMARKED, schema, task.name)),
    compared: [a.record, b.record],
  };
}

/** Someone who changed their work is held against their own earlier answers alone, so that every change is seen. */
function roundWith(task: ProjectTask, before: Adjudication, file: TaskFile, text: Text): Adjudication {
  const { schema } = file.pass;
  const [soFar, later] = [currentWork(task, before.work, wordsOf(text)), readSide(task, file, text)];
  const { annotations, record } = later;
  // Writing it gives the entities of an earlier pass their ids back.
  const gold = readAnafora(writeGold(before.contest, soFar, schema, task.name), SO_FAR, schema).annotations;
  const sides = joinable([gold, annotations], [SO_FAR_OWNER, file.annotator], task.name);
  const contest = { ...compare(...sides, schema), annotators: [SO_FAR, file.annotator] as const };
  const own = recordFor(before.compared, file.annotator);
  const earlier = (own?.answers ? [own] : before.compared).flatMap(({ answers }) => answers ?? []);
  const marked = repeatedRulings(contest, sides[0], record.answers, earlier, schema);
  const compared = withRecords(before.compared, [record]);
  return { contest, work: datedAs([soFar, later], workFromMarks(contest, marked, schema, task.name)), compared };
}

/** A round in which there is nothing to decide passes by itself. */
function firstToDecide(task: ProjectTask, round: Adjudication, toCome: readonly TaskFile[], text: Text): Adjudication {
  return toCome.length === 0 || hasDisputes(round, toCome[0].pass) ? round : nextRound(task, round, toCome, text);
}

export function nextRound(
  task: ProjectTask,
  round: Adjudication,
  toCome: readonly TaskFile[],
  text: Text,
): Adjudication {
  const [file, ...others] = toCome;
  return toCome.length === 0 ? round : firstToDecide(task, roundWith(task, round, file, text), others, text);
}

export function beginAdjudication(task: ProjectTask, completed: readonly TaskFile[], text: Text): Adjudication {
  const [first, second, ...others] = completed;
  return firstToDecide(task, firstRound(task, first, second, text), others, text);
}

/** The work starts as that file, and only what it was not made from is in dispute. */
export function beginCorrection(task: ProjectTask, gold: TaskFile, standing: Standing, text: Text): Adjudication {
  const { schema } = gold.pass;
  const start = readSide(task, gold, text);
  const { annotations } = start;
  const kept = annotations.entities.filter(({ id }) => ownerOf(id) === GOLD);
  const side = { entities: under({ task: task.name, annotator: GOLD }, annotations, kept).entities, links: [] };
  const marked = { ...UNMARKED, links: resolveLinks(annotations).map(({ ref }) => ref) };
  const compared = comparedSoFar(task, gold.pass, standing);
  const contest = { ...compare(side, side, schema), annotators: twoNames(namesIn(compared)) };
  const round = { contest, work: datedAs([start], workFromMarks(contest, marked, schema, task.name)), compared };
  return nextRound(task, round, filesToCome(uncomparedAmong(completedFiles(standing), compared)), text);
}
