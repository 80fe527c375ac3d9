// The notes of a folder as training data. Only what people decided counts.
import { isEntityPass } from '../anafora/names';
import { entityKey, GOLD, MACHINE, parseEntityKey } from '../annotation/annotations';
import { misalignment } from '../annotation/checks';
import { messageOf } from '../annotation/errors';
import { countWords } from '../annotation/words';
import type { Coverage, LabelledNote } from '../model/targets';
import type { UnlabelledNote } from '../training/silver';
import { decisionsPath, fromRecords, readDecisions } from './decisionsFile';
import { digest, readAnaforaFile, readNote } from './files';
import { peoplesItems } from './startingPoint';
import { findTasks, hasNote, type NoteTask, type Task, type TaskFile } from './tasks';

export interface Gathered {
  readonly finished: LabelledNote[];
  readonly partial: LabelledNote[];
  /** Notes that nobody has annotated. They are not read until they are needed. */
  readonly untouched: NoteTask[];
  /** One line for each note that could not be used. */
  readonly skipped: string[];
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

function readLabelled(task: NoteTask, file: TaskFile, encoding: string): LabelledNote {
  const text = readNote(task.notePath, encoding);
  const stored = readAnaforaFile(file.path).annotations;
  const recorded = readDecisions(decisionsPath(task, file.annotator));
  const problem =
    misalignment(stored, text) ??
    (recorded && recorded.note !== digest(text) ? 'The note has changed since it was annotated.' : undefined);
  if (problem) throw new Error(`${file.path} does not fit its note. ${problem}`);

  const finished = file.progress === 'completed';
  const { unconfirmed, reviewed, rejectedLinks, rejectedEntities } = fromRecords(recorded, file.schema, stored);
  // Anafora copies a pre-annotation into the annotator's file, where it is unreviewed until they finish.
  const { entities, links } = finished ? stored : peoplesItems(stored);
  const masked = entities.map((entity) => ({
    ...entity,
    properties: Object.fromEntries(
      Object.entries(entity.properties).filter(([name]) => !unconfirmed[entityKey(entity)]?.includes(name)),
    ),
  }));
  const whole = (linkTypes?: string[]): Coverage[] => [{ start: 0, end: text.length, linkTypes }];
  const afterEntityPass = task.files.some(
    (other) =>
      isEntityPass(other) && other.progress === 'completed' && [GOLD, file.annotator].includes(other.annotator),
  );
  return {
    name: task.name,
    text,
    annotations: { entities: masked, links: isEntityPass(file) ? [] : links },
    covered: finished
      ? whole(isEntityPass(file) ? [] : undefined)
      : [...reviewed, ...(afterEntityPass ? whole([]) : [])],
    rejectedLinks,
    rejectedEntities: rejectedEntities.map(({ entity }) => parseEntityKey(entity)),
  };
}

export function gatherLabels(folders: readonly string[], encoding: string, annotator?: string): Gathered {
  const gathered: Gathered = { finished: [], partial: [], untouched: [], skipped: [] };
  for (const task of folders.flatMap(findTasks).filter(hasNote)) {
    const file = bestFile(task, annotator);
    try {
      if (file)
        gathered[file.progress === 'completed' ? 'finished' : 'partial'].push(readLabelled(task, file, encoding));
      else gathered.untouched.push(task);
    } catch (error) {
      gathered.skipped.push(`Skipped ${task.name}. ${messageOf(error)}`);
    }
  }
  return gathered;
}

/** Reads notes in order until it has `mostWords`. One that cannot be read is named in `skipped`. */
export function readUnlabelled(
  tasks: readonly NoteTask[],
  encoding: string,
  skipped: string[],
  annotator?: string,
  mostWords: number = Infinity,
): UnlabelledNote[] {
  const notes: UnlabelledNote[] = [];
  let words = 0;
  for (const task of tasks) {
    if (words >= mostWords) break;
    try {
      const text = readNote(task.notePath, encoding);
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
      skipped.push(`Skipped ${task.name}. ${messageOf(error)}`);
    }
  }
  return notes;
}
