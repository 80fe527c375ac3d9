// Agreement between annotators, on the notes that both completed. docs/agreement.md has the method.
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { addTo } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { measuresOf, tallyNote, type Measures, type NoteTally } from '../../core/scoring/agreement';
import { overallOf, type OverallMeasures, type PairTally } from '../../core/scoring/overall';
import type { ProjectTask } from '../files/note';
import { describePassedOver, type PassedOver } from '../files/passedOver';
import type { Task, TaskFile } from '../files/tasks';
import { fileOf, passOf } from '../files/whichFile';
import { Project } from '../project';
import type { Viewer } from '../visibility';
import { jointCondition } from './condition';
import { listDisagreements, type Disagreements } from './disagreements';
import { readDoubleNote, type DoubleNote } from './doubleNotes';
import { measureGroups, type Grouped, type Tallied } from './groups';

export type Pair = readonly [string, string];

export interface Agreement extends Grouped<Measures> {
  readonly annotators: Pair;
  /** The notes that do not count and all other files that were not read, a line for each reason. */
  readonly passedOver: readonly string[];
  readonly disagreements: readonly Disagreements[];
}

export interface OverallAgreement extends Grouped<OverallMeasures> {
  readonly annotators: readonly string[];
}

export interface AllAgreements {
  /** Null unless all the pairs of three or more annotators were measured. */
  readonly overall: OverallAgreement | null;
  readonly pairs: readonly Agreement[];
  /** What is in no pair's figures or list. */
  readonly passedOver: readonly string[];
}

interface Compared {
  readonly agreement: Agreement;
  readonly tallies: readonly Tallied<NoteTally>[];
}

export interface AgreementOptions {
  readonly seed?: number;
  /** How many disagreements of each kind are listed with their words. By default they are only counted. */
  readonly listed?: number;
  /** Who is looking. The list leaves out the notes whose answers are hidden from them. */
  readonly viewer?: Viewer;
}

const SEED = 1;

function workOn(task: Task, annotator: string): TaskFile | undefined {
  return fileOf(task, passOf(task, annotator), annotator);
}

function nothingToCompare({ paths, tasks }: Project, whom: string, passedOver: readonly PassedOver[]): Refusal {
  const lack = `No note in ${paths.join(', ')} has a readable, completed ${tasks.at(0)?.scheme.pass.name ?? 'Anafora'} file by ${whom}.`;
  return new Refusal([lack, ...describePassedOver(passedOver)].join(' '));
}

/** Both have begun each of `tasks`. `others` are reported with the notes that do not count. */
async function compare(
  project: Project,
  annotators: Pair,
  tasks: readonly ProjectTask[],
  others: readonly PassedOver[],
  { seed = SEED, listed = 0, viewer }: AgreementOptions,
): Promise<Compared | PassedOver[]> {
  const notes: DoubleNote[] = [];
  const filesOf = (task: Task): [TaskFile, TaskFile] =>
    annotators.map((name) => workOn(task, name)) as [TaskFile, TaskFile];
  const leftOut = await project.each(tasks, (task) => notes.push(readDoubleNote(project, task, filesOf(task))));
  if (notes.length === 0) return [...leftOut, ...others];

  const tallies = notes.map(({ task, condition, pair, schema }) => ({
    task,
    condition,
    tally: tallyNote(pair, schema),
  }));
  const grouped = measureGroups(tallies, measuresOf, seed);
  const remarks = [...grouped.remarks];
  const shown = notes.filter(
    ({ task }) => !viewer || filesOf(task).every((file) => project.maySee(viewer, task, 'work', file)),
  );
  if (shown.length < notes.length)
    remarks.push(
      `The list leaves out ${plural(notes.length - shown.length, 'note')} whose answers are hidden from you.`,
    );
  const wordless = shown.flatMap(({ task, textProblem }) =>
    listed > 0 && textProblem ? [{ name: task.label, reason: textProblem }] : [],
  );
  const agreement = {
    annotators,
    passedOver: describePassedOver([...leftOut, ...others]),
    ...grouped,
    remarks: [...remarksOn(notes, wordless), ...remarks],
    disagreements: listDisagreements(shown, annotators, listed),
  };
  return { agreement, tallies };
}

function overallAgreement(pairs: readonly Compared[], seed: number): OverallAgreement | null {
  const annotators = [...new Set(pairs.flatMap(({ agreement }) => agreement.annotators))].sort();
  if (annotators.length < 3) return null;
  const byNote = new Map<ProjectTask, (PairTally & Tallied<NoteTally>)[]>();
  for (const { agreement, tallies } of pairs)
    for (const note of tallies) addTo(byNote, note.task, { ...note, annotators: agreement.annotators });
  const notes = [...byNote].map(([task, tally]) => ({
    task,
    condition: jointCondition(tally.map(({ condition }) => condition)),
    tally,
  }));
  const grouped = measureGroups(notes, overallOf, seed);
  const more = "Each pair's figures say what else was left out, or qualifies them.";
  return { annotators, ...grouped, remarks: [...grouped.remarks, more] };
}

function remarksOn(notes: readonly DoubleNote[], wordless: readonly PassedOver[]): string[] {
  const sum = (field: 'skippedSentences' | 'givenEntities' | 'otherRelations'): number =>
    notes.reduce((total, note) => total + note[field], 0);
  const [skipped, given, others] = [sum('skippedSentences'), sum('givenEntities'), sum('otherRelations')];
  const remarks: string[] = [];
  if (skipped > 0) remarks.push(`Not counted: ${plural(skipped, 'sentence')} that either annotator skipped.`);
  if (others > 0) remarks.push(`Not counted: ${plural(others, 'relation')} with other than two ends.`);
  if (given > 0)
    remarks.push(
      `Both took over ${plural(given, 'entity', 'entities')} from an earlier pass or a pre-annotation, which inflates agreement on spans and attributes.`,
    );
  if (wordless.length > 0)
    remarks.push(
      `The words of ${plural(wordless.length, 'note')} cannot be shown. ${wordless[0].name}: ${wordless[0].reason}`,
    );
  return remarks;
}

export async function measureAgreement(
  project: Project,
  annotators: Pair,
  options: AgreementOptions = {},
): Promise<Agreement> {
  const others = [...project.otherFiles];
  const shared = project.tasks.filter((task) => {
    const absent = annotators.find((annotator) => !workOn(task, annotator));
    if (absent !== undefined) others.push({ name: task.label, reason: `${absent} has not begun it.` });
    return absent === undefined;
  });
  const result = await compare(project, annotators, shared, others, options);
  if (Array.isArray(result)) throw nothingToCompare(project, `both ${annotators.join(' and ')}`, result);
  return result.agreement;
}

/** Gold is made from the annotators' work, so it is compared with them only by name. */
function pairsOn(task: Task, one: string | undefined): Pair[] {
  const people = [...new Set(task.files.map(({ annotator }) => annotator.normalize()))]
    .filter((name) => ![GOLD, MACHINE, one?.normalize()].includes(name) && workOn(task, name))
    .sort();
  if (one !== undefined) return workOn(task, one) ? people.map((other) => [one, other]) : [];
  return people.flatMap((first, i) => people.slice(i + 1).map((second): Pair => [first, second]));
}

/** Of every two people who share a note, or of `one` with each of the others. */
export async function measureAllPairs(
  project: Project,
  one?: string,
  options: AgreementOptions = {},
): Promise<AllAgreements> {
  const whom = one === undefined ? 'two annotators' : `both ${one} and another annotator`;
  const passedOver = [...project.otherFiles];
  const shared = new Map<string, ProjectTask[]>();
  for (const task of project.tasks) {
    const pairs = pairsOn(task, one);
    for (const pair of pairs) addTo(shared, JSON.stringify(pair), task);
    if (pairs.length === 0) passedOver.push({ name: task.label, reason: `It was not begun by ${whom}.` });
  }
  const results: (Compared | PassedOver[])[] = [];
  for (const pair of [...shared.keys()].sort())
    results.push(await compare(project, JSON.parse(pair) as Pair, shared.get(pair) ?? [], [], options));
  const pairs = results.flatMap((result) => (Array.isArray(result) ? [] : [result]));
  const unread = [...results.flatMap((result) => (Array.isArray(result) ? result : [])), ...passedOver];
  if (pairs.length === 0) throw nothingToCompare(project, whom, unread);
  return {
    overall: one === undefined ? overallAgreement(pairs, options.seed ?? SEED) : null,
    pairs: pairs.map(({ agreement }) => agreement),
    passedOver: describePassedOver(unread),
  };
}
