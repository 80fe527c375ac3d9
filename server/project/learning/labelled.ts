// The notes of a folder as training data.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { countWords } from '../../core/text/words';
import type { LabelledNote } from '../../model/network/targets';
import { patientsOfModel } from '../../model/training/card';
import type { UnlabelledNote } from '../../model/training/silver';
import { accessForAll, type Access } from '../../storage/access';
import { digest } from '../../storage/files';
import { requireRules, type Note } from '../files/note';
import { passOver, type PassedOver } from '../files/passedOver';
import { RULES_FILE } from '../files/projectRules';
import { decisionsPath, type Task } from '../files/tasks';
import { fileFor, rivalsOf } from '../files/whichFile';
import { labelsIn } from '../labels';
import { isShipped } from '../models/modelVersions';
import { Project } from '../project';
import { readDecisions } from '../work/decisionsFile';
import { reviewedAt } from './reviewed';

/** As training divides notes: its `patient` is what its shares are drawn by. */
export type OwnedNote = Note & { readonly patient: string };

export interface Gathered {
  /** Completed, with nothing skipped. Only these can score a model. */
  readonly finished: LabelledNote[];
  /** Completed, with some sentences skipped. */
  readonly skimmed: LabelledNote[];
  readonly partial: LabelledNote[];
  /** Notes that nobody has annotated. They are not read until they are needed. */
  readonly untouched: OwnedNote[];
  /** Every note, whether or not it may be learned from. */
  readonly all: readonly OwnedNote[];
  readonly passedOver: PassedOver[];
  /** For each labelled note, in milliseconds. */
  readonly reviewedAt: Map<LabelledNote, number>;
}

const TEST_NOTE = `The testShare of ${RULES_FILE} keeps that patient from every model.`;

/** The notes that a model may learn from or be tuned on. `all` has the project's test patients too. */
export function learnableNotes(project: Project): { notes: OwnedNote[]; all: OwnedNote[]; passedOver: PassedOver[] } {
  project.notes.forEach(requireRules);
  const all = project.notes.map((note) => ({ ...note, patient: note.splitKey }));
  const kept = all.filter(({ isTest }) => isTest);
  const passedOver = [...project.passedOver, ...passOver(kept, TEST_NOTE)];
  return { notes: all.filter(({ isTest }) => !isTest), all, passedOver };
}

/** Weights can retain what they learned, so a model has no more readers than the notes that were `used`, or its parent. */
export function accessOfModel(
  folder: string,
  notes: readonly Note[],
  used: readonly { name: string }[],
  parent: string,
): Access {
  const names = new Set(used.map(({ name }) => name));
  const paths = notes.filter(({ name }) => names.has(name)).map(({ notePath }) => notePath);
  const isPublic = isShipped(parent) || patientsOfModel(parent).length === 0;
  return accessForAll(isPublic ? paths : [...paths, join(parent, 'model.safetensors')], folder);
}

/** Where a note has several people's files and no gold, that of `annotator` counts. */
export async function gatherLabels(project: Project, annotator?: string): Promise<Gathered> {
  const { notes, all, passedOver } = learnableNotes(project);
  const gathered: Gathered = {
    finished: [],
    skimmed: [],
    partial: [],
    untouched: [],
    all,
    passedOver,
    reviewedAt: new Map(),
  };
  // Of a note's copies, the one with its decisions beside it is read first.
  const hasDecisions = (task: Task): boolean =>
    task.files.some((file) => existsSync(decisionsPath(task, file.annotator)));
  const seen = new Set<string>();
  const failures = await project.each([...new Set([...notes.filter(hasDecisions), ...notes])], (task) => {
    const purpose = { for: 'labels', annotator } as const;
    const file = fileFor(task, purpose);
    if (!file) return gathered.untouched.push(task);
    const { note, group } = labelsIn(project.read(task, file));
    const identity = note.name + digest(note.text);
    if (seen.has(identity)) throw new Refusal('Another copy of the note was read.');
    seen.add(identity);
    gathered[group].push(note);
    gathered.reviewedAt.set(note, reviewedAt(task, file));
    passedOver.push(...rivalsOf(task, purpose));
  });
  passedOver.push(...failures);
  return gathered;
}

/** Reads notes in order until it has `mostWords`. One that cannot be read is added to `passedOver`. */
export async function readUnlabelled(
  project: Project,
  tasks: readonly OwnedNote[],
  passedOver: PassedOver[],
  annotator?: string,
  mostWords: number = Infinity,
): Promise<UnlabelledNote[]> {
  const notes: UnlabelledNote[] = [];
  let words = 0;
  const failures = await project.each(tasks, (task) => {
    if (words >= mostWords) return;
    const { text } = project.text(task, annotator);
    const annotators = new Set([...task.files.map((file) => file.annotator), ...(annotator ? [annotator] : [])]);
    const records = [...annotators].flatMap((name) => readDecisions(decisionsPath(task, name))?.records ?? []);
    notes.push({
      name: task.name,
      patient: task.patient,
      text,
      rejectedLinks: records.filter((record) => record.decision === 'rejectLink'),
      rejectedEntities: records.flatMap((record) => (record.decision === 'rejectEntity' ? [record.entity] : [])),
    });
    words += countWords(text);
  });
  passedOver.push(...failures);
  return notes;
}
