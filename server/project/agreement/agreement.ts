// Agreement between annotators, on the notes that both completed. docs/agreement.md has the method.
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { addTo } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { measuresOf, tallyNote, type Measures, type NoteTally } from '../../core/scoring/agreement';
import { Bootstrap, CONFIDENCE, RESAMPLES } from '../../core/scoring/bootstrap';
import { Random } from '../../model/network/random';
import type { ProjectTask } from '../files/note';
import { describePassedOver, type PassedOver } from '../files/passedOver';
import type { Task, TaskFile } from '../files/tasks';
import { fileOf, passOf } from '../files/whichFile';
import { Project } from '../project';
import type { Viewer } from '../visibility';
import { CONDITIONS, type Condition } from './condition';
import { listDisagreements, type Disagreements } from './disagreements';
import { readDoubleNote, type DoubleNote } from './doubleNotes';

export type Pair = readonly [string, string];

export interface Group extends Measures {
  readonly condition: Condition | 'all';
}

export interface Agreement {
  readonly annotators: Pair;
  /** The notes that do not count and all other files that were not read, a line for each reason. */
  readonly passedOver: readonly string[];
  /** One for each condition that has notes, and then one of all the notes. */
  readonly groups: readonly Group[];
  readonly bootstrap: { readonly resamples: number; readonly confidence: number; readonly seed: number };
  /** What a reader of the figures must know. */
  readonly remarks: readonly string[];
  readonly disagreements: readonly Disagreements[];
}

export interface AllAgreements {
  readonly pairs: readonly Agreement[];
  /** What is in no pair's figures or list. */
  readonly passedOver: readonly string[];
}

export interface AgreementOptions {
  readonly seed?: number;
  /** How many disagreements of each kind are listed with their words. By default they are only counted. */
  readonly listed?: number;
  /** Who is looking. The list leaves out the notes whose answers are hidden from them. */
  readonly viewer?: Viewer;
}

const FEW_PATIENTS = 10;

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
  { seed = 1, listed = 0, viewer }: AgreementOptions,
): Promise<Agreement | PassedOver[]> {
  const notes: DoubleNote[] = [];
  const filesOf = (task: Task): [TaskFile, TaskFile] =>
    annotators.map((name) => workOn(task, name)) as [TaskFile, TaskFile];
  const leftOut = await project.each(tasks, (task) => notes.push(readDoubleNote(project, task, filesOf(task))));
  if (notes.length === 0) return [...leftOut, ...others];

  const { groups, remarks } = groupsOf(notes, seed);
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
  return {
    annotators,
    passedOver: describePassedOver([...leftOut, ...others]),
    groups,
    bootstrap: { resamples: RESAMPLES, confidence: CONFIDENCE, seed },
    remarks: [...remarksOn(notes, wordless), ...remarks],
    disagreements: listDisagreements(shown, annotators, listed),
  };
}

function groupsOf(notes: readonly DoubleNote[], seed: number): { groups: Group[]; remarks: string[] } {
  const unknownPatients = notes.find(({ task }) => task.problem)?.task.problem;
  const tallies = notes.map((note) => ({ ...note, tally: tallyNote(note.pair, note.schema) }));
  const measure = (condition: Group['condition']): Group => {
    const byPatient = new Map<string, NoteTally[]>();
    for (const note of tallies)
      if (condition === 'all' || note.condition === condition) addTo(byPatient, note.task.patientLabel, note.tally);
    // In the order of their ids, so that moving notes between folders changes no interval.
    const patients = [...byPatient].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, own]) => own);
    const random = new Random(seed);
    const bootstrap = new Bootstrap(unknownPatients ? 0 : patients.length, (limit) => random.below(limit));
    return { condition, ...measuresOf(patients, bootstrap) };
  };
  const parts = CONDITIONS.filter((condition) => notes.some((note) => note.condition === condition)).map(measure);
  const groups = [...parts, parts.length === 1 ? { ...parts[0], condition: 'all' as const } : measure('all')];
  if (unknownPatients)
    return { groups, remarks: [`There are no intervals, since the patients are not known. ${unknownPatients}`] };
  const few = `An interval from fewer than ${FEW_PATIENTS} patients is too narrow, and one patient gives none.`;
  return { groups, remarks: parts.some(({ patients }) => patients < FEW_PATIENTS) ? [few] : [] };
}

function remarksOn(notes: readonly DoubleNote[], wordless: readonly PassedOver[]): string[] {
  const sum = (field: 'skippedSentences' | 'givenEntities'): number =>
    notes.reduce((total, note) => total + note[field], 0);
  const [skipped, given] = [sum('skippedSentences'), sum('givenEntities')];
  const remarks: string[] = [];
  if (skipped > 0) remarks.push(`Not counted: ${plural(skipped, 'sentence')} that either annotator skipped.`);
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
  return result;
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
  const results: (Agreement | PassedOver[])[] = [];
  for (const pair of [...shared.keys()].sort())
    results.push(await compare(project, JSON.parse(pair) as Pair, shared.get(pair) ?? [], [], options));
  const pairs = results.flatMap((result) => (Array.isArray(result) ? [] : [result]));
  const unread = [...results.flatMap((result) => (Array.isArray(result) ? result : [])), ...passedOver];
  if (pairs.length === 0) throw nothingToCompare(project, whom, unread);
  return { pairs, passedOver: describePassedOver(unread) };
}
