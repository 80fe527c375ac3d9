// A note as two annotators completed it, made ready to be compared.
import { entityKey, type Annotations, type Entity } from '../../core/annotation/annotations';
import { mapValues, pointerNamer } from '../../core/annotation/pointers';
import type { Schema } from '../../core/annotation/schema';
import type { Work } from '../../core/annotation/work';
import { messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import { nameOf } from '../../core/editing/wording';
import type { NotePair } from '../../core/scoring/scoring';
import { extent, fitsText, formatSpan, holds, type Span } from '../../core/text/span';
import type { ProjectTask } from '../files/note';
import { hasNote, type Task, type TaskFile } from '../files/tasks';
import { Project } from '../project';
import { readAnnotated } from '../work/annotated';
import { conditionOf, jointCondition, type Condition } from './condition';

export interface DoubleNote {
  readonly task: ProjectTask;
  readonly pair: NotePair;
  readonly schema: Schema;
  readonly condition: Condition;
  readonly skippedSentences: number;
  /** In the two files together. */
  readonly otherRelations: number;
  /** How many entities both took over from an earlier pass or a pre-annotation, as their ids show. */
  readonly givenEntities: number;
  /** Missing where it is absent, cannot be read, or no longer fits. The scores do not need it. */
  readonly text?: string;
  readonly textProblem?: string;
}

interface Side extends Work {
  readonly otherRelations: number;
  /** Why its offsets are not those of the text. */
  readonly misfit?: string;
}

function readText(project: Project, task: Task): Pick<DoubleNote, 'text' | 'textProblem'> {
  if (!hasNote(task)) return { textProblem: 'The note is not beside its annotations.' };
  try {
    return { text: project.text(task).text };
  } catch (error) {
    return { textProblem: messageOf(error) };
  }
}

function readSide(task: Task, file: TaskFile, text: string | undefined): Side {
  try {
    const { annotations, decisions, document } = readAnnotated(task, file, text);
    return { annotations, decisions, otherRelations: document.otherRelations.length };
  } catch (error) {
    if (text === undefined) throw error;
    return { ...readSide(task, file, undefined), misfit: messageOf(error) };
  }
}

/** The words follow from the span, so two values are equal just if they point to the same spans. One that dangles is empty. */
function withPointersBySpan({ entities, links }: Annotations, text: string | undefined): Annotations {
  const name = (target: Entity): string =>
    `${text !== undefined && fitsText(target.span, text) ? `“${nameOf(target, text)}”` : 'the entity'} at ${formatSpan(target.span)}`;
  const named = pointerNamer(entities, name, '');
  return {
    entities: entities.map((entity) => ({ ...entity, properties: mapValues(entity.properties, named) })),
    links,
  };
}

export function readDoubleNote(project: Project, task: ProjectTask, files: readonly [TaskFile, TaskFile]): DoubleNote {
  const unfinished = files.find(({ progress }) => progress !== 'completed');
  if (unfinished) throw new Refusal(`${unfinished.annotator} has not completed it.`);
  const note = readText(project, task);
  const [first, second] = files.map((file) => readSide(task, file, note.text));
  const misfit = first.misfit ?? second.misfit;
  if (misfit && !(first.misfit && second.misfit))
    throw new Refusal(`The two did not annotate the same text. ${misfit}`);

  const text = misfit ? undefined : note.text;
  const skipped = [...first.decisions.skipped, ...second.decisions.skipped];
  const isCounted = (span: Span): boolean => !skipped.some((range) => holds(range, extent(span).start));
  const identity = (entity: Entity): string => `${entity.id} ${entityKey(entity)}`;
  const ofFirst = new Set(first.annotations.entities.map(identity));
  return {
    task,
    pair: {
      name: task.name,
      reference: withPointersBySpan(first.annotations, text),
      predicted: withPointersBySpan(second.annotations, text),
      isCounted: skipped.length > 0 ? isCounted : undefined,
    },
    schema: files[0].pass.schema,
    condition: jointCondition([first, second].map(conditionOf)),
    skippedSentences: new Set(skipped.map(({ start }) => start)).size,
    otherRelations: first.otherRelations + second.otherRelations,
    givenEntities: second.annotations.entities.filter(
      (entity) => isCounted(entity.span) && ofFirst.has(identity(entity)),
    ).length,
    ...(misfit ? { textProblem: misfit } : note),
  };
}
