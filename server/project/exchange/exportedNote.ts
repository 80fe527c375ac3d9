// What an export says of one note: one file's confirmed work, and if it is asked for, what the model would add.
import { describeUnmodelled } from '../../core/anafora/unmodelled';
import {
  entityKey,
  formatId,
  idNumber,
  MACHINE,
  type Annotations,
  type Entity,
  type EntityId,
  type Link,
} from '../../core/annotation/annotations';
import { emptyProperties, type Schema } from '../../core/annotation/schema';
import type { Decisions } from '../../core/annotation/work';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { withoutOutdated } from '../../core/editing/timeValues';
import type { NoteView } from '../../core/editing/view';
import { datingWarnings } from '../../core/time/dateChecks';
import type { Readings } from '../../core/time/reader';
import type { ViewedNote } from '../../core/timeline/statements';
import type { ProjectTask } from '../files/note';
import { hasNote, type NoteTask, type TaskFile } from '../files/tasks';
import { Project } from '../project';
import type { Suggester } from '../suggestions/modelSource';
import { viewNote } from '../suggestions/viewNote';

export interface ExportedNote {
  readonly task: NoteTask;
  readonly text: string;
  readonly schema: Schema;
  readonly annotations: Annotations;
  /** Those of them that nobody confirmed, with their scores. A confirmed entity has only confirmed values. */
  readonly suggested: ReadonlyMap<Entity | Link, number | undefined>;
  /** That of the file, if there is one. */
  readonly pass?: string;
  readonly isFinished: boolean;
  readonly isEntitiesOnly: boolean;
  readonly readings: Readings;
  readonly viewed: ViewedNote;
  readonly warnings: readonly string[];
}

function withSuggestions(
  { entities, links }: Annotations,
  view: NoteView,
  task: string,
  schema: Schema,
): Pick<ExportedNote, 'annotations' | 'suggested'> {
  const numbering = (kind: 'e' | 'r', items: readonly { id: string }[]): (() => string) => {
    let number = items.reduce((highest, { id }) => Math.max(highest, idNumber(id)), 0);
    return () => formatId(++number, kind, { task, annotator: MACHINE });
  };
  const [entityId, linkId] = [numbering('e', entities), numbering('r', links)];
  const newEntities = view.entities
    .filter(({ confirmed }) => !confirmed)
    .map(({ type, span, values, score }): [Entity, number | undefined] => {
      const shown = Object.fromEntries(values.map(({ name, value }) => [name, value]));
      return [
        { id: entityId() as EntityId, type, span, properties: { ...emptyProperties(schema, type), ...shown } },
        score,
      ];
    });
  const all = [...entities, ...newEntities.map(([entity]) => entity)];
  const ids = new Map(all.map((entity) => [entityKey(entity), entity.id]));
  const newLinks = view.links
    .filter(({ confirmed }) => !confirmed)
    .map(({ ref, score }): [Link, number | undefined] => [
      { ...ref, id: linkId(), source: ids.get(ref.source) as EntityId, target: ids.get(ref.target) as EntityId },
      score,
    ]);
  return {
    annotations: { entities: all, links: [...links, ...newLinks.map(([link]) => link)] },
    suggested: new Map<Entity | Link, number | undefined>([...newEntities, ...newLinks]),
  };
}

/** What only a decisions file holds, and no export has. */
export function decisionsLeftOut({ anchors, remarks }: Decisions): string[] {
  const anchored = Object.keys(anchors).length;
  return [
    anchored > 0 && `Left out ${plural(anchored, 'choice')} of what a time counts from.`,
    remarks.length > 0 && `Left out ${plural(remarks.length, 'question or comment', 'questions or comments')}.`,
  ].filter((warning) => typeof warning === 'string');
}

export async function readExported(
  project: Project,
  task: ProjectTask,
  file?: TaskFile,
  suggester?: Suggester,
): Promise<ExportedNote> {
  if (!hasNote(task))
    throw new Refusal('The note is not beside its annotations, and this export needs its text.', { file: file?.path });
  const work = project.read(task, file);
  const { text, stored, context } = work;
  const isCompleted = file?.progress === 'completed';
  const pass = file?.pass ?? task.scheme.pass;
  const viewed = await viewNote(work, suggester);
  const { view } = viewed;
  const confirmed = withoutOutdated(work.confirmed.annotations, view.readings);
  const { annotations, suggested } = suggester
    ? withSuggestions(confirmed, view, task.name, pass.schema)
    : { annotations: confirmed, suggested: new Map<never, never>() };

  const count = ({ entities, links }: Annotations): number => entities.length + links.length;
  const [copied, skipped] = [count(stored.annotations) - count(confirmed), stored.decisions.skipped.length];
  const isEntitiesOnly = file !== undefined && !file.pass.withLinks;
  const unmodelled = 'document' in stored ? describeUnmodelled(stored.document) : [];
  const warnings = [
    file && !isCompleted && 'It is not finished.',
    isEntitiesOnly && task.scheme.pass.withLinks && `It has only the pass ${pass.name}, and is not linked yet.`,
    skipped > 0 && `It was completed with ${plural(skipped, 'sentence')} skipped.`,
    copied > 0 && `Left out ${plural(copied, 'annotation')} copied from a pre-annotation, which nobody confirmed.`,
    unmodelled.length > 0 && `Left out ${unmodelled.join(', ')}, which only an Anafora export keeps.`,
    ...decisionsLeftOut(stored.decisions),
    context.dating.problem,
    ...datingWarnings(context.dating, view.readings),
  ].filter((warning) => typeof warning === 'string');
  const isFinished = isCompleted && skipped === 0;
  const state = { pass: file?.pass.name, isFinished, isEntitiesOnly };
  return {
    task,
    text,
    schema: pass.schema,
    annotations,
    suggested,
    ...state,
    readings: view.readings,
    viewed,
    warnings,
  };
}
