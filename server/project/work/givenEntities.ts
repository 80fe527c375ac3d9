// The entities that `predict` takes from people's files.
import { entityKey, MACHINE, peoplesItems, type Annotations, type Entity } from '../../core/annotation/annotations';
import { typeSchema } from '../../core/annotation/schema';
import { messageOf } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import type { GivenEntity } from '../../model/network/prediction';
import { fitsText, formatSpan } from '../../core/text/span';
import { readAnnotated, type Annotated } from './annotated';
import type { NoteTask, TaskFile } from '../files/tasks';
import { fileFor, fileOf } from '../files/whichFile';

export interface Given {
  readonly entities: GivenEntity[];
  /** The finished file whose ids and values are to be kept. */
  readonly kept?: Annotated;
}

function usable(
  task: NoteTask,
  file: TaskFile,
  entities: readonly Entity[],
  text: string,
  warn: (message: string) => void,
): GivenEntity[] {
  const known = entities.filter(({ type }) => typeSchema(task.scheme.pass.schema, type));
  for (const { id, span } of known.filter((entity) => !fitsText(entity.span, text)))
    warn(`${file.path}: left out ${id}, whose span ${formatSpan(span)} is not within the note.`);
  const distinct = new Map(
    known.filter(({ span }) => fitsText(span, text)).map((entity) => [entityKey(entity), entity]),
  );
  return [...distinct.values()].map(({ type, span, properties }) => ({ type, span, properties }));
}

/** The entities that people marked, if any. Their links and DocTimeRel are left behind. */
export function markedEntities(task: NoteTask, text: string, warn: (message: string) => void): Given | undefined {
  const file = fileFor(task, { for: 'entities' });
  if (!file) return undefined;
  let annotations: Annotations;
  try {
    ({ annotations } = readAnnotated(task, file, text));
  } catch (error) {
    throw new Refusal(`${messageOf(error)} Use --raw to ignore the annotations.`, { cause: error });
  }
  const entities = usable(task, file, peoplesItems(annotations).entities, text, warn).map(
    ({ properties = {}, ...entity }) => ({
      ...entity,
      properties: Object.fromEntries(
        Object.entries(properties).filter(([name, value]) => value && name !== 'DocTimeRel'),
      ),
    }),
  );
  if (entities.length === 0) return undefined;
  if (file.progress !== 'completed')
    warn(`${task.name}: using only the entities of ${file.annotator}'s unfinished file; --raw tags the whole note.`);
  return { entities };
}

/** The finished entity pass with all its values, or else Anafora's copy of it in the pre-annotation. */
export function settledEntities(task: NoteTask, text: string, warn: (message: string) => void): Given {
  const { pass } = task.scheme;
  const file = fileFor(task, { for: 'earlier pass', pass }) ?? fileOf(task, pass, MACHINE);
  const read = file && readAnnotated(task, file, text);
  const annotations = read && (file.annotator === MACHINE ? peoplesItems(read.annotations) : read.annotations);
  if (!file || !read || !annotations || (file.annotator === MACHINE && annotations.entities.length === 0))
    throw new Refusal(`${task.name} has no finished entity pass whose entities could be kept.`);
  return { entities: usable(task, file, annotations.entities, text, warn), kept: { ...read, annotations } };
}
