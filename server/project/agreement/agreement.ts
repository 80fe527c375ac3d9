// Agreement between annotators, on the notes that both completed. docs/agreement.md has the method.
import { join } from 'node:path';
import { GOLD, MACHINE } from '../../core/annotation/annotations';
import { addTo } from '../../core/base/collections';
import { messageOf } from '../../core/base/errors';
import { plural } from '../../core/base/plural';
import { Refusal, unlessRefused } from '../../core/base/refusal';
import { Random } from '../../model/network/random';
import { listTasks } from '../files/listing';
import { NoteFacts } from '../noteFacts';
import { labelsOf } from '../files/noteLabels';
import { describePassedOver, type PassedOver } from '../files/passedOver';
import type { Task, TaskFile } from '../files/tasks';
import { fileOf, passOf } from '../files/whichFile';
import { measuresOf, tallyNote, type Measures, type NoteTally } from '../../core/scoring/agreement';
import { Bootstrap, CONFIDENCE, RESAMPLES } from '../../core/scoring/bootstrap';
import { scoreNotes, type Report } from '../../core/scoring/scoring';
import { CONDITIONS, type Condition } from './condition';
import { listDisagreements, type Disagreements } from './disagreements';
import { readDoubleNote, type DoubleNote } from './doubleNotes';

export type Pair = readonly [string, string];

export interface Group extends Measures {
  readonly condition: Condition | 'all';
}

export interface Agreement {
  readonly annotators: Pair;
  readonly notes: readonly { readonly name: string; readonly condition: Condition; readonly scores: Report }[];
  readonly total: Report;
  /** Notes that both began, and why they do not count. */
  readonly skipped: readonly string[];
  /** Those and all other files that were not read, a line for each reason. */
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
  readonly encoding?: string;
  readonly seed?: number;
  /** How many disagreements of each kind are listed with their words. By default they are only counted. */
  readonly listed?: number;
  /** Who is looking. The list leaves out the notes that `blindShare` has them annotating blind. */
  readonly viewer?: string;
}

const FEW_PATIENTS = 10;

function workOn(task: Task, annotator: string): TaskFile | undefined {
  return fileOf(task, passOf(task, annotator), annotator);
}

/** The tasks of some folders, of which any two annotators can be compared. */
class Study {
  readonly tasks: readonly Task[];
  readonly passedOver: readonly PassedOver[];
  private readonly names: ReadonlyMap<Task, string>;
  private readonly facts: NoteFacts;

  constructor(
    private readonly folders: readonly string[],
    pass: string,
    private readonly options: AgreementOptions,
  ) {
    ({ tasks: this.tasks, passedOver: this.passedOver } = listTasks(folders, pass));
    const placed = this.tasks.map((task) => ({ ...task, notePath: task.notePath ?? join(task.folder, task.name) }));
    this.names = new Map(labelsOf(placed, folders).map((label, i) => [this.tasks[i], label]));
    this.facts = new NoteFacts(folders);
  }

  nameOf(task: Task): string {
    return this.names.get(task) as string;
  }

  refusal(whom: string, passedOver: readonly PassedOver[]): Refusal {
    const lack = `No note in ${this.folders.join(', ')} has a readable, completed ${this.tasks.at(0)?.scheme.pass.name ?? 'Anafora'} file by ${whom}.`;
    return new Refusal([lack, ...describePassedOver(passedOver)].join(' '));
  }

  /** Both have begun each of `tasks`. `others` are reported with the notes that do not count. */
  compare(annotators: Pair, tasks: readonly Task[], others: readonly PassedOver[]): Agreement | PassedOver[] {
    const { encoding = 'utf-8', seed = 1, listed = 0 } = this.options;
    const notes: DoubleNote[] = [];
    const leftOut: PassedOver[] = [];
    for (const task of tasks) {
      try {
        const files = annotators.map((annotator) => workOn(task, annotator)) as [TaskFile, TaskFile];
        notes.push(readDoubleNote(task, files, encoding));
      } catch (error) {
        leftOut.push({ name: this.nameOf(task), reason: messageOf(error) });
      }
    }
    if (notes.length === 0) return [...leftOut, ...others];

    const { groups, remarks } = this.groupsOf(notes, seed);
    const shown = notes.filter(({ task }) => !this.isWithheld(task));
    if (shown.length < notes.length)
      remarks.push(`The list leaves out ${plural(notes.length - shown.length, 'note')} that you are annotating blind.`);
    const wordless = shown.flatMap(({ task, textProblem }) =>
      listed > 0 && textProblem ? [{ name: this.nameOf(task), reason: textProblem }] : [],
    );
    return {
      annotators,
      notes: notes.map(({ task, condition, pair }) => ({
        name: this.nameOf(task),
        condition,
        scores: scoreNotes([pair]),
      })),
      total: scoreNotes(notes.map(({ pair }) => pair)),
      skipped: leftOut.map(({ name, reason }) => `${name}: ${reason}`),
      passedOver: describePassedOver([...leftOut, ...others]),
      groups,
      bootstrap: { resamples: RESAMPLES, confidence: CONFIDENCE, seed },
      remarks: [...remarksOn(notes, wordless), ...remarks],
      disagreements: listDisagreements(shown, annotators, (task) => this.nameOf(task), listed),
    };
  }

  private isWithheld(task: Task): boolean {
    const { viewer } = this.options;
    if (viewer === undefined || workOn(task, viewer)?.progress !== 'inprogress') return false;
    return unlessRefused(() => this.facts.isBlind(task)) ?? true;
  }

  private groupsOf(notes: readonly DoubleNote[], seed: number): { groups: Group[]; remarks: string[] } {
    let unknownPatients: string | undefined;
    const patientOf = (task: Task): string => {
      try {
        return this.facts.patientOf(task);
      } catch (error) {
        unknownPatients = messageOf(error);
        return task.name;
      }
    };
    const tallies = notes.map((note) => ({
      ...note,
      patient: patientOf(note.task),
      tally: tallyNote(note.pair, note.schema),
    }));
    const measure = (condition: Group['condition']): Group => {
      const byPatient = new Map<string, NoteTally[]>();
      for (const note of tallies)
        if (condition === 'all' || note.condition === condition) addTo(byPatient, note.patient, note.tally);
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

export function measureAgreement(
  folders: readonly string[],
  annotators: Pair,
  pass: string = '',
  options: AgreementOptions = {},
): Agreement {
  const study = new Study(folders, pass, options);
  const shared: Task[] = [];
  const others = [...study.passedOver];
  for (const task of study.tasks) {
    const absent = annotators.find((annotator) => !workOn(task, annotator));
    if (absent === undefined) shared.push(task);
    else others.push({ name: study.nameOf(task), reason: `${absent} has not begun it.` });
  }
  const result = study.compare(annotators, shared, others);
  if (Array.isArray(result)) throw study.refusal(`both ${annotators.join(' and ')}`, result);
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
export function measureAllPairs(
  folders: readonly string[],
  one: string | undefined,
  pass: string = '',
  options: AgreementOptions = {},
): AllAgreements {
  const study = new Study(folders, pass, options);
  const whom = one === undefined ? 'two annotators' : `both ${one} and another annotator`;
  const passedOver = [...study.passedOver];
  const shared = new Map<string, Task[]>();
  for (const task of study.tasks) {
    const pairs = pairsOn(task, one);
    for (const pair of pairs) addTo(shared, JSON.stringify(pair), task);
    if (pairs.length === 0) passedOver.push({ name: study.nameOf(task), reason: `It was not begun by ${whom}.` });
  }
  const results = [...shared.keys()]
    .sort()
    .map((pair) => study.compare(JSON.parse(pair) as Pair, shared.get(pair) ?? [], []));
  const pairs = results.flatMap((result) => (Array.isArray(result) ? [] : [result]));
  const unread = [...results.flatMap((result) => (Array.isArray(result) ? result : [])), ...passedOver];
  if (pairs.length === 0) throw study.refusal(whom, unread);
  return { pairs, passedOver: describePassedOver(unread) };
}
