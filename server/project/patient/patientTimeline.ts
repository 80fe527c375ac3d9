// Reads a patient's notes for their timeline.
import { GOLD, NO_ANNOTATIONS, peoplesItems } from '../../core/annotation/annotations';
import { NO_DECISIONS, type Work } from '../../core/annotation/work';
import { addTo } from '../../core/base/collections';
import { NO_PROPOSAL, viewOf } from '../../core/editing/view';
import { readAnnotated } from '../work/annotated';
import type { NoteFacts } from '../noteFacts';
import { readNote } from '../work/noteText';
import type { NoteTask, TaskFile } from '../files/tasks';
import { fileFor } from '../files/whichFile';
import { contextOf } from '../../editor/session/loadNote';
import { ModelSource, type Suggester } from '../suggestions/modelSource';
import { givenProposal } from '../suggestions/sources';
import type { ViewedNote } from '../../core/timeline/facts';

export interface Reading {
  readonly facts: NoteFacts;
  readonly encoding: string;
  /** With one, what it suggests is added to what people confirmed. */
  readonly suggester?: Suggester;
}

export function byPatient(tasks: readonly NoteTask[], facts: NoteFacts): Map<string, NoteTask[]> {
  const patients = new Map<string, NoteTask[]>();
  for (const task of tasks) addTo(patients, facts.patientOf(task), task);
  return patients;
}

/** The best file of the first of these people who has one. With no names, gold's or else anyone's. */
export function fileToTell(task: NoteTask, ...annotators: string[]): TaskFile | undefined {
  if (annotators.length === 0) return fileFor(task, { for: 'labels', annotator: GOLD });
  const filesOf = (name: string): TaskFile[] =>
    task.files.filter(({ annotator }) => annotator.normalize() === name.normalize());
  return annotators.map((name) => fileFor({ ...task, files: filesOf(name) }, { for: 'labels' })).find(Boolean);
}

export async function readToTell(
  task: NoteTask,
  file: TaskFile | undefined,
  { facts, encoding, suggester }: Reading,
): Promise<ViewedNote> {
  const { text } = readNote(task, encoding, file?.annotator);
  const { annotations, decisions } = file
    ? readAnnotated(task, file, text)
    : { annotations: NO_ANNOTATIONS, decisions: NO_DECISIONS };
  const isCompleted = file?.progress === 'completed';
  const work: Work = { annotations: isCompleted ? annotations : peoplesItems(annotations), decisions };
  const context = contextOf(text, file?.pass.withLinks ? file.pass : task.scheme.pass, facts.datingOf(task));
  let proposal = NO_PROPOSAL;
  if (suggester && !(isCompleted && file.pass.withLinks)) {
    const given = isCompleted ? NO_PROPOSAL : givenProposal(context, undefined);
    proposal = await new ModelSource(context, given, !isCompleted, suggester, new AbortController().signal).propose(
      () => work,
    );
  }
  const takesShownValues = isCompleted || suggester !== undefined;
  return { note: task.name, path: task.notePath, context, view: viewOf(context, work, proposal), takesShownValues };
}
