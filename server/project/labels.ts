// What one file teaches. Only what people decided counts.
import { entityKey, parseEntityKey } from '../core/annotation/annotations';
import { completedStretches, Coverage, type Stretch } from '../core/annotation/coverage';
import { NO_DECISIONS, type Decisions } from '../core/annotation/work';
import type { LabelledNote } from '../model/network/targets';
import type { NoteTask, TaskFile } from './files/tasks';
import type { NoteWork } from './project';
import { readAnnotated } from './work/annotated';
import { startingPoint } from './work/startingPoint';

/** Where an unfinished relation pass has all its entities from a finished entity pass. */
function settledStretches(task: NoteTask, file: TaskFile, text: string, { rejectedEntities }: Decisions): Stretch[] {
  if (!file.pass.withLinks) return [];
  const { entitiesSettled, suggested, entityPass } = startingPoint(task, file.pass, file.annotator);
  const rejected = new Set(rejectedEntities.map(({ entity }) => entity));
  if (!entitiesSettled || !suggested.entities.every((entity) => rejected.has(entityKey(entity)))) return [];
  return completedStretches(text, entityPass ? readAnnotated(task, entityPass, undefined).decisions : NO_DECISIONS, []);
}

export function labelsIn({ note: task, file, text, stored }: NoteWork<TaskFile>): {
  note: LabelledNote;
  group: 'finished' | 'skimmed' | 'partial';
} {
  const { annotations, decisions } = stored;
  const finished = file.progress === 'completed';
  const completed = finished ? completedStretches(text, decisions, file.pass.withLinks ? undefined : []) : [];
  const { entities, links } = Coverage.of(text, decisions, completed).vouchedFor(annotations);
  const note = {
    name: task.name,
    patient: task.splitKey,
    text,
    annotations: { entities, links: file.pass.withLinks ? links : [] },
    coverage: Coverage.of(text, decisions, finished ? completed : settledStretches(task, file, text, decisions)),
    rejectedLinks: decisions.rejectedLinks,
    rejectedEntities: decisions.rejectedEntities.map(({ entity }) => parseEntityKey(entity)),
  };
  if (!finished) return { note, group: 'partial' };
  return { note, group: decisions.skipped.length > 0 ? 'skimmed' : 'finished' };
}
