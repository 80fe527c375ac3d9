import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { version } from '../../package.json';
import { entityKey, isMachineMade, MACHINE, parseEntityKey, type Annotations } from '../annotation/annotations';
import { THYME, typeSchema } from '../annotation/schema';
import { messageOf } from '../base/errors';
import { plural } from '../base/plural';
import type { GivenEntity, Prediction } from '../model/prediction';
import { readAnnotated } from '../project/annotated';
import { listNotes } from '../project/listing';
import { ModelVersions } from '../project/modelVersions';
import { readNote } from '../project/noteText';
import { writePreannotation } from '../project/preannotation';
import { schemaFor } from '../project/projectSchema';
import { refuseSameNames, type NoteTask } from '../project/tasks';
import { gpuFailure, type DeviceChoice } from '../runtime/device';
import { loadModel } from '../runtime/modelFolder';
import { Predictor } from '../runtime/predictor';
import { fitsText, formatSpan, spanText } from '../text/span';
import { BatchRun, isInShard, parseShard, type Shard } from './batchRun';
import { announceDevice, deviceOption, encodingOption, forEachNote, say, sayPassedOver } from './options';

interface Options {
  out?: string;
  raw?: boolean;
  model?: string;
  shard?: Shard;
  device: DeviceChoice;
  encoding: string;
}

/** The entities that people marked, from the most authoritative file. Its links and DocTimeRel are left behind. */
function givenEntities(task: NoteTask, text: string): GivenEntity[] | undefined {
  // A finished entity pass has all the entities, where an unfinished relation pass may have only some.
  const file =
    task.files.find(({ annotator, progress }) => annotator !== MACHINE && progress === 'completed') ?? task.files.at(0);
  if (!file) return undefined;
  let annotations: Annotations;
  try {
    ({ annotations } = readAnnotated(task, file, text));
  } catch (error) {
    throw new Error(`${messageOf(error)} Use --raw to ignore the annotations.`, { cause: error });
  }
  const entities = annotations.entities.filter((entity) => !isMachineMade(entity) && typeSchema(THYME, entity.type));
  for (const { id, span } of entities.filter((entity) => !fitsText(entity.span, text)))
    say(`${file.path}: left out ${id}, whose span ${formatSpan(span)} is not within the note.`);
  const usable = new Map(
    entities.filter(({ span }) => fitsText(span, text)).map((entity) => [entityKey(entity), entity]),
  );
  if (usable.size === 0) return undefined;
  if (file.progress !== 'completed')
    say(`${task.name}: using only the entities of ${file.annotator}'s unfinished file; --raw tags the whole note.`);
  return [...usable.values()].map(({ type, span, properties }) => ({
    type,
    span,
    properties: Object.fromEntries(
      Object.entries(properties).filter(([name, value]) => value && name !== 'DocTimeRel'),
    ),
  }));
}

function describe(task: NoteTask, text: string, prediction: Prediction): string {
  // Control characters in a note must not reach the terminal.
  const words = (key: string): string => spanText(parseEntityKey(key).span, text).replace(/\p{Cc}/gu, ' ');
  const entities = prediction.annotations().entities.map((entity) => {
    const shown =
      typeSchema(THYME, entity.type)?.properties.filter(
        ({ name, initial }) => name === 'Class' || entity.properties[name] !== initial,
      ) ?? [];
    return `  ${entity.type.padEnd(11)} ${formatSpan(entity.span).padEnd(11)} ${words(entityKey(entity))}  ${shown.map(({ name }) => entity.properties[name]).join(' ')}`.trimEnd();
  });
  const start = (key: string): number => parseEntityKey(key).span[0].start;
  const links = prediction
    .links()
    .toSorted((a, b) => start(a.target) - start(b.target))
    .map(
      ({ source, type, target, score }) =>
        `  ${'TLINK'.padEnd(11)} ${`${Math.round(100 * score)}%`.padEnd(11)} ${words(source)} ${type} ${words(target)}`,
    );
  return [task.name, ...entities, ...links, ''].join('\n');
}

async function run(path: string, options: Options): Promise<void> {
  const { tasks: all, passedOver } = listNotes(path);
  sayPassedOver(passedOver);
  if (all.length === 0) throw new Error(`${path} has no notes: neither text files nor Anafora tasks with their text.`);
  const { out, shard } = options;
  if (out) refuseSameNames(all);
  const versions = ModelVersions.near(path);
  const folder = options.model ?? versions.folderOf(versions.active);
  const [device, model] = await Promise.all([announceDevice(options.device), loadModel(folder)]);

  const trainedAt = statSync(join(folder, 'model.safetensors')).mtimeMs;
  const identity = [version, resolve(path), model.config, trainedAt, options.raw, options.encoding, shard];
  const batch = out ? new BatchRun(out, identity) : undefined;
  const own = all.filter((task) => !shard || isInShard(task, shard));
  const tasks = own.filter((task) => !batch?.isDone(task));
  if (tasks.length < own.length) say(`Resuming after ${plural(own.length - tasks.length, 'note')}.`);

  let predictor = await Predictor.open(model, device);
  let canLeaveGpu = device === 'gpu' && options.device === 'auto';
  const annotate = async (...note: Parameters<Predictor['annotate']>): Promise<Prediction> => {
    try {
      return await predictor.annotate(...note);
    } catch (error) {
      if (!canLeaveGpu) throw error;
      canLeaveGpu = false;
      say(`Going on with the CPU (${gpuFailure(error)}).`);
      predictor = await Predictor.open(model, 'cpu');
      return predictor.annotate(...note);
    }
  };
  let written = 0;
  await forEachNote(tasks, async (task) => {
    const { text } = readNote(task, options.encoding);
    const prediction = await annotate(task.name, text, options.raw ? undefined : givenEntities(task, text));
    if (!out) return void process.stdout.write(describe(task, text, prediction));
    writePreannotation(out, task.name, prediction.annotations(), schemaFor(task.folder));
    written++;
  });
  batch?.finish();
  await predictor.close();
  if (out) say(`Wrote pre-annotation for ${plural(written, 'note')} to ${out}, with the model ${model.config.name}.`);
}

export const predictCommand: Command = new Command('predict')
  .description(
    'Print suggestions for notes, or write them as Anafora pre-annotation. The same command resumes an interrupted run.',
  )
  .argument('<note|folder>', 'a note, or a folder of Anafora tasks and .txt notes')
  .option('--out <dir>', 'write <dir>/<note>/<note>.Temporal-Relation.preannotation.completed.xml')
  .option('--raw', 'find the entities even where an annotation file has them')
  .option('--model <dir>', "a trained model (default: the workspace's active model, else the starter)")
  .option('--shard <i/n>', 'do only the i-th of n parts of the notes, counting from 1', parseShard)
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
