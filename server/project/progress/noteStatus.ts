// How far one note has come in each pass, and whom it waits for.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Progress } from '../../core/anafora/names';
import { MACHINE } from '../../core/annotation/annotations';
import type { Pass } from '../../core/annotation/scheme';
import type { Note } from '../files/note';
import type { NoteTask } from '../files/tasks';
import { completedFiles, standingOf, type Stage, type Standing } from '../work/standing';
import { filesToCome, uncomparedIn, type Uncompared } from '../work/uncompared';

export interface PassStatus {
  readonly pass: string;
  readonly stage: Stage;
  /** How many annotators it needs. */
  readonly needed: number;
  /** Whether someone who has no file yet may begin it. */
  readonly hasRoom: boolean;
  readonly annotators: readonly { readonly name: string; readonly progress: Progress }[];
  readonly adjudicator: string | null;
  /** Those whose work its gold or adjudication does not hold. */
  readonly uncompared: readonly { readonly name: string; readonly why: Uncompared['why'] }[];
  /** People by their names, and the rest in words, such as "an adjudicator". */
  readonly waitsFor: readonly string[];
}

export interface NoteStatus {
  readonly name: string;
  readonly label: string;
  readonly path: string;
  /** Null while the project's files cannot be read. */
  readonly patient: string | null;
  readonly passes: readonly PassStatus[];
}

function waitsFor(standing: Standing, { folder }: NoteTask, uncompared: readonly Uncompared[]): string[] {
  const { stage, files, adjudication } = standing;
  const working = files.filter(({ progress }) => progress === 'inprogress').map(({ annotator }) => annotator);
  switch (stage) {
    case 'held':
      return [...working, existsSync(join(folder, '.noassign')) ? 'the removal of .noassign' : 'its pre-annotation'];
    case 'open':
      return [...working, files.length === 0 ? 'an annotator' : 'a second annotator'];
    case 'annotating':
      return working;
    case 'ready':
      return [completedFiles(standing).length > 1 ? 'an adjudicator' : 'someone to make it gold'];
    case 'adjudicating':
      return adjudication ? [adjudication.annotator] : [];
    case 'gold':
      return filesToCome(uncompared).length > 0 ? [adjudication?.annotator ?? 'an adjudicator'] : [];
  }
}

function passStatus(task: Note, pass: Pass): PassStatus {
  const standing = standingOf(task, pass);
  const { stage, needed, hasRoom, files, adjudication } = standing;
  const uncompared = uncomparedIn(task, pass, standing);
  return {
    pass: pass.name,
    stage,
    needed,
    hasRoom,
    annotators: files.map(({ annotator, progress }) => ({ name: annotator, progress })),
    adjudicator: adjudication?.annotator ?? null,
    uncompared: uncompared.map(({ file, why }) => ({ name: file.annotator, why })),
    waitsFor: waitsFor(standing, task, uncompared),
  };
}

/** The names of the passes that anybody has begun on any of these notes. */
export function begunPasses(tasks: readonly NoteTask[]): Set<string> {
  return new Set(
    tasks.flatMap(({ files }) => files.filter(({ annotator }) => annotator !== MACHINE).map(({ pass }) => pass.name)),
  );
}

/** A pass of the scheme that nobody has begun is left out, unless it is the one to work in: the project may not use it. */
function passesOf(task: NoteTask, begun: ReadonlySet<string>): Pass[] {
  const { scheme } = task;
  const own = scheme.ownNames.filter((name) => name === scheme.pass.name || begun.has(name));
  return [...new Set([...own, ...begunPasses([task])])].flatMap((name) => scheme.passNamed(name) ?? []);
}

export function noteStatus(note: Note, begun: ReadonlySet<string>): NoteStatus {
  return {
    name: note.name,
    label: note.label,
    path: note.notePath,
    patient: note.patient ?? (note.problem ? null : note.patientLabel),
    passes: passesOf(note, begun).map((pass) => passStatus(note, pass)),
  };
}
