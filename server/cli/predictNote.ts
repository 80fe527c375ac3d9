// What `predict` does for one note, in its own process or in a worker.
import { entityKey, parseEntityKey, type EntityKey } from '../core/annotation/annotations';
import { typeSchema } from '../core/annotation/schema';
import { complaintOf, Refusal } from '../core/base/refusal';
import { formatSpan, spanText } from '../core/text/span';
import type { Prediction } from '../model/network/prediction';
import type { Note } from '../project/files/note';
import type { NoteTask } from '../project/files/tasks';
import type { Project } from '../project/project';
import { markedEntities, settledEntities } from '../project/work/givenEntities';
import { conform, writePreannotation } from '../project/work/preannotation';
import type { Job, Step } from '../project/workers';
import { LocalModel, type Placement } from './localModel';
import { jsonLine } from './predictJson';

export interface Output {
  readonly out?: string;
  readonly json?: boolean;
  readonly raw?: boolean;
  readonly keepEntities?: boolean;
}

export interface Predicted {
  /** For standard output. */
  printed: string;
  readonly warnings: string[];
  failure?: string;
}

function describe(task: NoteTask, text: string, prediction: Prediction): string {
  const { schema } = task.scheme.pass;
  // Control characters in a note must not reach the terminal.
  const words = (key: EntityKey): string => spanText(parseEntityKey(key).span, text).replace(/\p{Cc}/gu, ' ');
  const entities = conform(prediction.annotations(), schema).entities.map((entity) => {
    const shown =
      typeSchema(schema, entity.type)?.properties.filter(
        ({ name, initial }) => name === 'Class' || (entity.properties[name] ?? initial) !== initial,
      ) ?? [];
    return `  ${entity.type.padEnd(11)} ${formatSpan(entity.span).padEnd(11)} ${words(entityKey(entity))}  ${shown.map(({ name }) => entity.properties[name]).join(' ')}`.trimEnd();
  });
  const start = (key: EntityKey): number => parseEntityKey(key).span[0].start;
  const links = prediction
    .links()
    .toSorted((a, b) => start(a.target) - start(b.target))
    .map(
      ({ source, type, target, score }) =>
        `  ${'TLINK'.padEnd(11)} ${`${Math.round(100 * score)}%`.padEnd(11)} ${words(source)} ${type} ${words(target)}`,
    );
  return [task.name, ...entities, ...links, ''].join('\n');
}

export function notePredictor(
  project: Project,
  local: LocalModel,
  { out, json, raw, keepEntities }: Output,
): Step<Predicted> {
  const predict = async (task: Note, result: Predicted): Promise<void> => {
    const { schema, problem } = task.scheme.pass;
    if (problem) throw new Refusal(problem);
    const { text } = project.text(task);
    const warn = (warning: string): unknown => result.warnings.push(warning);
    const given = raw ? undefined : (keepEntities ? settledEntities : markedEntities)(task, text, warn);
    const prediction = (
      await local.run((predictor) => predictor.annotate(task.name, text, given?.entities, task.dating))
    ).within(schema);
    if (json) result.printed = jsonLine(task, text, prediction, warn);
    else if (!out) result.printed = describe(task, text, prediction);
    if (out) writePreannotation(out, task, prediction.annotations(), given?.kept);
  };
  return async (path) => {
    const result: Predicted = { printed: '', warnings: [] };
    await predict(project.noteAt(path), result).catch(
      (error: unknown) => (result.failure = complaintOf(error).message),
    );
    return result;
  };
}

export const predicting: Job<Output & { readonly placement: Placement }, Predicted> = {
  name: 'predict',
  start: async (project, setup) => notePredictor(project, await LocalModel.open(setup.placement), setup),
};
