// The notes of a folder as training data. Only what people decided counts.
import { existsSync } from 'node:fs';
import { entityKey, parseEntityKey } from '../../core/annotation/annotations';
import { completedStretches, Coverage, type Stretch } from '../../core/annotation/coverage';
import { NO_DECISIONS, type Decisions } from '../../core/annotation/work';
import { messageOf } from '../../core/base/errors';
import type { LabelledNote } from '../../model/network/targets';
import { readAnnotated } from '../work/annotated';
import { decisionsPath, readDecisions } from '../work/decisionsFile';
import { readNote } from '../work/noteText';
import type { PassedOver } from '../files/passedOver';
import { listLearnable, type PatientTask } from '../patients';
import { startingPoint } from '../work/startingPoint';
import type { NoteTask, Task, TaskFile } from '../files/tasks';
import { fileFor } from '../files/whichFile';
import { digest } from '../../storage/files';
import { countWords } from '../../core/text/words';
import type { UnlabelledNote } from '../../model/training/silver';

export interface Gathered {
  /** Completed, with nothing skipped. Only these can score a model. */
  readonly finished: LabelledNote[];
  /** Completed, with some sentences skipped. */
  readonly skimmed: LabelledNote[];
  readonly partial: LabelledNote[];
  /** Notes that nobody has annotated. They are not read until they are needed. */
  readonly untouched: PatientTask[];
  /** Every note, whether or not it may be learned from. */
  readonly all: readonly PatientTask[];
  readonly passedOver: PassedOver[];
}

/** Where an unfinished relation pass has all its entities from a finished entity pass. */
function settledStretches(task: NoteTask, file: TaskFile, text: string, { rejectedEntities }: Decisions): Stretch[] {
  if (!file.pass.withLinks) return [];
  const { entitiesSettled, suggested, entityPass } = startingPoint(task, file.pass, file.annotator);
  const rejected = new Set(rejectedEntities.map(({ entity }) => entity));
  if (!entitiesSettled || !suggested.entities.every((entity) => rejected.has(entityKey(entity)))) return [];
  return completedStretches(text, entityPass ? readAnnotated(task, entityPass, undefined).decisions : NO_DECISIONS, []);
}

export function readLabelled(
  task: NoteTask & { readonly patient?: string },
  file: TaskFile,
  encoding: string,
): { note: LabelledNote; group: 'finished' | 'skimmed' | 'partial'; decisions: Decisions } {
  const { text } = readNote(task, encoding, file.annotator);
  const { annotations, decisions } = readAnnotated(task, file, text);
  const finished = file.progress === 'completed';
  const completed = finished ? completedStretches(text, decisions, file.pass.withLinks ? undefined : []) : [];
  const { entities, links } = Coverage.of(text, decisions, completed).vouchedFor(annotations);
  const note = {
    name: task.name,
    patient: task.patient,
    text,
    annotations: { entities, links: file.pass.withLinks ? links : [] },
    coverage: Coverage.of(text, decisions, finished ? completed : settledStretches(task, file, text, decisions)),
    rejectedLinks: decisions.rejectedLinks,
    rejectedEntities: decisions.rejectedEntities.map(({ entity }) => parseEntityKey(entity)),
  };
  if (!finished) return { note, decisions, group: 'partial' };
  return { note, decisions, group: decisions.skipped.length > 0 ? 'skimmed' : 'finished' };
}

export function gatherLabels(
  folders: readonly string[],
  encoding: string,
  annotator?: string,
  pass?: string,
): Gathered {
  const { tasks, all, passedOver } = listLearnable(folders, pass);
  const gathered: Gathered = { finished: [], skimmed: [], partial: [], untouched: [], all, passedOver };
  // Of a note's copies, the one with its decisions beside it is read first.
  const hasDecisions = (task: Task): boolean =>
    task.files.some((file) => existsSync(decisionsPath(task, file.annotator)));
  const seen = new Set<string>();
  for (const task of new Set([...tasks.filter(hasDecisions), ...tasks])) {
    const file = fileFor(task, { for: 'labels', annotator });
    if (!file) {
      gathered.untouched.push(task);
      continue;
    }
    try {
      const { note, group } = readLabelled(task, file, encoding);
      const identity = note.name + digest(note.text);
      if (seen.has(identity)) passedOver.push({ name: task.name, reason: 'Another copy of the note was read.' });
      else gathered[group].push(note);
      seen.add(identity);
    } catch (error) {
      passedOver.push({ name: task.name, reason: messageOf(error) });
    }
  }
  return gathered;
}

/** Reads notes in order until it has `mostWords`. One that cannot be read is added to `passedOver`. */
export function readUnlabelled(
  tasks: readonly PatientTask[],
  encoding: string,
  passedOver: PassedOver[],
  annotator?: string,
  mostWords: number = Infinity,
): UnlabelledNote[] {
  const notes: UnlabelledNote[] = [];
  let words = 0;
  for (const task of tasks) {
    if (words >= mostWords) break;
    try {
      const { text } = readNote(task, encoding, annotator);
      const annotators = new Set([...task.files.map((file) => file.annotator), ...(annotator ? [annotator] : [])]);
      const records = [...annotators].flatMap((name) => readDecisions(decisionsPath(task, name))?.records ?? []);
      const rejectedEntities = records.flatMap((record) => (record.decision === 'rejectEntity' ? [record.entity] : []));
      notes.push({
        name: task.name,
        patient: task.patient,
        text,
        rejectedLinks: records.filter((record) => record.decision === 'rejectLink'),
        rejectedEntities,
      });
      words += countWords(text);
    } catch (error) {
      passedOver.push({ name: task.name, reason: messageOf(error) });
    }
  }
  return notes;
}
