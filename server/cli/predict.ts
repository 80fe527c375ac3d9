import { Command, Option } from 'commander';
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { version } from '../../package.json';
import { entityKey, parseEntityKey, type EntityKey } from '../core/annotation/annotations';
import { typeSchema } from '../core/annotation/schema';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import { formatSpan, spanText } from '../core/text/span';
import type { Adaptation } from '../model/live/adaptation';
import type { Prediction } from '../model/network/prediction';
import type { DeviceChoice } from '../model/runtime/device';
import type { Note } from '../project/files/note';
import { refuseSameNames, type NoteTask } from '../project/files/tasks';
import { LiveLearning } from '../project/learning/liveLearning';
import { Project } from '../project/project';
import { loginName } from '../project/settings';
import { markedEntities, settledEntities } from '../project/work/givenEntities';
import { conform, writePreannotation } from '../project/work/preannotation';
import { BatchRun, isInShard, parseShard, type Shard } from './batchRun';
import { LocalModel } from './localModel';
import { deviceOption, encodingOption, print, say, sayFailure, sayPassedOver } from './options';
import { jsonLine } from './predictJson';

interface Options {
  out?: string;
  json?: boolean;
  raw?: boolean;
  keepEntities?: boolean;
  model?: string;
  adapt?: string | true;
  annotator?: string;
  shard?: Shard;
  device: DeviceChoice;
  encoding: string;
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

/** The mark tells whether an interrupted run had learned the same. */
async function learnFirst(
  { predictor }: LocalModel,
  path: string,
  { adapt, annotator = loginName(), encoding }: Options,
): Promise<{ learned: Adaptation; mark: string }> {
  const own = statSync(path).isDirectory() ? path : dirname(path);
  const folder = resolve(typeof adapt === 'string' ? adapt : own);
  const live = new LiveLearning(predictor, { folder, annotator, pass: '', encoding });
  const { sentences, notes } = await live.update();
  const learned = live.adaptation;
  if (!learned)
    throw new Refusal(`${folder} has no gold, and no sentence reviewed by ${annotator}, since the last fresh start.`);
  say(`Learned from ${plural(sentences, 'reviewed sentence')} of ${plural(notes, 'note')}.`);
  const terms = Object.values(learned.terms).map(({ share, linear }) => [
    share,
    linear.weights.reduce((a, b) => a + b),
  ]);
  return { learned, mark: JSON.stringify([terms, learned.thresholds, ...learned.rejected]) };
}

async function run(path: string, options: Options): Promise<void> {
  const project = Project.open([path], options);
  const all = project.notes;
  sayPassedOver(project.passedOver);
  if (all.length === 0)
    throw new Refusal(`${path} has no notes: neither text files nor Anafora tasks with their text.`);
  const { out, shard } = options;
  if (out) refuseSameNames(all);
  const local = await LocalModel.open(path, options);
  const { folder, model } = local;

  const trainedAt = statSync(join(folder, 'model.safetensors')).mtimeMs;
  const identity = [version, resolve(path), model.config, trainedAt, options.raw, options.encoding, shard];
  if (options.keepEntities) identity.push('keep entities');
  const adaptation = options.adapt ? await learnFirst(local, path, options) : undefined;
  if (adaptation) identity.push(adaptation.mark);
  local.adaptation = adaptation?.learned;
  const batch = out ? new BatchRun(out, identity) : undefined;
  const own = all.filter((task) => !shard || isInShard(task, shard));
  const tasks = own.filter((task) => options.json || !batch?.isDone(task));
  if (tasks.length < own.length) say(`Resuming after ${plural(own.length - tasks.length, 'note')}.`);

  let written = 0;
  const predict = async (task: Note): Promise<void> => {
    const { schema, problem } = task.scheme.pass;
    if (problem) throw new Refusal(problem);
    const { text } = project.text(task);
    const given = options.raw ? undefined : (options.keepEntities ? settledEntities : markedEntities)(task, text, say);
    const prediction = (
      await local.run((predictor) => predictor.annotate(task.name, text, given?.entities, task.dating))
    ).within(schema);
    if (options.json) await print(jsonLine(task, text, prediction));
    else if (!out) await print(describe(task, text, prediction));
    if (!out) return;
    writePreannotation(out, task, prediction.annotations(), given?.kept);
    written++;
  };
  await project.each(tasks, predict, { onFailure: sayFailure });
  batch?.finish();
  await local.close();
  if (out) say(`Wrote pre-annotation for ${plural(written, 'note')} to ${out}, with the model ${model.config.name}.`);
}

export const predictCommand: Command = new Command('predict')
  .description(
    'Print suggestions for notes, or write them as Anafora pre-annotation. The same command resumes an interrupted run.',
  )
  .argument('<note|folder>', 'a note, or a folder of Anafora tasks and .txt notes')
  .option('--out <dir>', 'write <dir>/<note>/<note>.<pass>.preannotation.completed.xml')
  .option('--json', 'print a line of JSON for each note, with the values of its times')
  .option('--raw', 'find the entities even where an annotation file has them')
  .addOption(
    new Option('--keep-entities', 'keep the ids and values of the finished entity pass, and add only links').conflicts(
      'raw',
    ),
  )
  .option('--model <dir>', "a trained model (default: the workspace's active model, else the starter)")
  .option('--adapt [folder]', "first learn, as the editor does, from the folder's gold and reviewed sentences")
  .option('--annotator <name>', 'whose reviews --adapt learns from (default: your login name)')
  .option('--shard <i/n>', 'do only the i-th of n parts of the notes, counting from 1', parseShard)
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
