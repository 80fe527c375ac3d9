// The notes of a folder as training data. Only what people decided counts.
import { existsSync } from 'node:fs';
import { isEntityPass, RELATION_PASS } from '../anafora/names';
import { entityKey, GOLD, MACHINE, parseEntityKey } from '../annotation/annotations';
import { completedStretches, Coverage, type Stretch } from '../annotation/coverage';
import { NO_DECISIONS, type Decisions } from '../annotation/work';
import { messageOf } from '../base/errors';
import type { LabelledNote } from '../model/targets';
import { readAnnotated } from '../project/annotated';
import { decisionsPath, readDecisions } from '../project/decisionsFile';
import { listNotes } from '../project/listing';
import { readNote } from '../project/noteText';
import type { PassedOver } from '../project/passedOver';
import { startingPoint } from '../project/startingPoint';
import type { NoteTask, Task, TaskFile } from '../project/tasks';
import { digest } from '../storage/files';
import { countWords } from '../text/words';
import type { UnlabelledNote } from '../training/silver';

export interface Gathered {
  /** Completed, with nothing skipped. Only these can score a model. */
  readonly finished: LabelledNote[];
  /** Completed, with some sentences skipped. */
  readonly skimmed: LabelledNote[];
  readonly partial: LabelledNote[];
  /** Notes that nobody has annotated. They are not read until they are needed. */
  readonly untouched: NoteTask[];
  readonly passedOver: PassedOver[];
}

/** Relations before entities alone, finished before unfinished, and then gold, this annotator, anyone else. */
function bestFile({ files }: Task, annotator?: string): TaskFile | undefined {
  const people = files.filter((file) => file.annotator !== MACHINE);
  const equals = people.filter(
    (file) => file.progress === people[0].progress && isEntityPass(file) === isEntityPass(people[0]),
  );
  return (
    equals.find((file) => file.annotator === GOLD) ??
    equals.find((file) => file.annotator === annotator) ??
    equals.at(0)
  );
}

/** Where an unfinished relation pass has all its entities from a finished entity pass. */
function settledEntities(task: NoteTask, file: TaskFile, text: string, { rejectedEntities }: Decisions): Stretch[] {
  if (isEntityPass(file)) return [];
  const { entitiesSettled, suggested, entityPass } = startingPoint(task, RELATION_PASS, file.annotator);
  const rejected = new Set(rejectedEntities.map(({ entity }) => entity));
  if (!entitiesSettled || !suggested.entities.every((entity) => rejected.has(entityKey(entity)))) return [];
  return completedStretches(text, entityPass ? readAnnotated(task, entityPass, undefined).decisions : NO_DECISIONS, []);
}

function readLabelled(
  task: NoteTask,
  file: TaskFile,
  encoding: string,
): { note: LabelledNote; group: 'finished' | 'skimmed' | 'partial' } {
  const { text } = readNote(task, encoding, file.annotator);
  const { annotations, decisions } = readAnnotated(task, file, text);
  const finished = file.progress === 'completed';
  const completed = finished ? completedStretches(text, decisions, isEntityPass(file) ? [] : undefined) : [];
  const { entities, links } = Coverage.of(text, decisions, completed).vouchedFor(annotations);
  const note = {
    name: task.name,
    text,
    annotations: { entities, links: isEntityPass(file) ? [] : links },
    coverage: Coverage.of(text, decisions, finished ? completed : settledEntities(task, file, text, decisions)),
    rejectedLinks: decisions.rejectedLinks,
    rejectedEntities: decisions.rejectedEntities.map(({ entity }) => parseEntityKey(entity)),
  };
  if (!finished) return { note, group: 'partial' };
  return { note, group: decisions.skipped.length > 0 ? 'skimmed' : 'finished' };
}

export function gatherLabels(folders: readonly string[], encoding: string, annotator?: string): Gathered {
  const { tasks, passedOver } = listNotes(...folders);
  const gathered: Gathered = { finished: [], skimmed: [], partial: [], untouched: [], passedOver };
  // Of a note's copies, the one with its decisions beside it is read first.
  const hasDecisions = (task: Task): boolean =>
    task.files.some((file) => existsSync(decisionsPath(task, file.annotator)));
  const seen = new Set<string>();
  for (const task of new Set([...tasks.filter(hasDecisions), ...tasks])) {
    const file = bestFile(task, annotator);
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
  tasks: readonly NoteTask[],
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
