// A project's progress, counted by pass, person and patient.
import { addTo } from '../../core/base/collections';
import { naturally } from '../../core/base/naturalOrder';
import type { PassedOver } from '../files/passedOver';
import { Project } from '../project';
import type { Stage } from '../work/standing';
import { begunPasses, noteStatus, type NoteStatus, type PassStatus } from './noteStatus';

/** How many notes are at each stage of one pass. */
export type StageCounts = { readonly pass: string; notes: number } & Record<Stage, number>;

export interface PersonCounts {
  readonly person: string;
  readonly pass: string;
  inprogress: number;
  completed: number;
  adjudicating: number;
  adjudicated: number;
}

export interface Waiting {
  readonly pass: string;
  readonly waitsFor: string;
  /** By their labels. */
  readonly notes: readonly string[];
}

export interface Status {
  readonly passes: readonly StageCounts[];
  readonly people: readonly PersonCounts[];
  readonly patients: readonly ({ readonly patient: string } & StageCounts)[];
  readonly waiting: readonly Waiting[];
  readonly notes: readonly NoteStatus[];
  readonly problems: readonly string[];
  readonly passedOver: readonly PassedOver[];
}

/** A note in one pass. */
type Step = PassStatus & { readonly note: NoteStatus };

/** A step is in the group of each of its keys. */
function groupBy(steps: readonly Step[], keysOf: (step: Step) => readonly string[]): [string, Step[]][] {
  const groups = new Map<string, Step[]>();
  for (const step of steps) for (const key of new Set(keysOf(step))) addTo(groups, key, step);
  return [...groups];
}

const byPass = (steps: readonly Step[]): [string, Step[]][] => groupBy(steps, ({ pass }) => [pass]);
const byName = ([a]: [string, unknown], [b]: [string, unknown]): number => naturally(a, b);

function countStages([pass, steps]: [string, Step[]]): StageCounts {
  const counts = { pass, notes: steps.length, held: 0, open: 0, annotating: 0, ready: 0, adjudicating: 0, gold: 0 };
  for (const { stage } of steps) counts[stage]++;
  return counts;
}

function peopleOf({ annotators, adjudicator }: Step): string[] {
  return [...annotators.map(({ name }) => name), ...(adjudicator === null ? [] : [adjudicator])];
}

function countWork(person: string, [pass, steps]: [string, Step[]]): PersonCounts {
  const counts = { person, pass, inprogress: 0, completed: 0, adjudicating: 0, adjudicated: 0 };
  for (const { annotators, adjudicator, stage } of steps) {
    const own = annotators.find(({ name }) => name === person);
    if (own) counts[own.progress]++;
    if (adjudicator === person) counts[stage === 'gold' ? 'adjudicated' : 'adjudicating']++;
  }
  return counts;
}

export function statusOf(project: Project): Status {
  const begun = begunPasses(project.notes);
  const notes = project.notes.map((note) => noteStatus(note, begun));
  const steps = notes.flatMap((note) => note.passes.map((each) => ({ ...each, note })));
  return {
    passes: byPass(steps).map(countStages),
    people: groupBy(steps, peopleOf)
      .sort(byName)
      .flatMap(([person, own]) => byPass(own).map((group) => countWork(person, group))),
    patients: groupBy(steps, ({ note }) => (note.patient === null ? [] : [note.patient]))
      .sort(byName)
      .flatMap(([patient, own]) => byPass(own).map((group) => ({ patient, ...countStages(group) }))),
    waiting: byPass(steps).flatMap(([name, own]) =>
      groupBy(own, ({ waitsFor }) => waitsFor)
        .sort(byName)
        .map(([waitsFor, held]) => ({ pass: name, waitsFor, notes: held.map(({ note }) => note.label) })),
    ),
    notes,
    problems: project.problems,
    passedOver: project.passedOver,
  };
}
