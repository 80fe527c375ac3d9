import { Command, Option } from 'commander';
import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { version } from '../../package.json';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import type { Adaptation } from '../model/live/adaptation';
import type { DeviceChoice } from '../model/runtime/device';
import { refuseSameNames } from '../project/files/tasks';
import { LiveLearning } from '../project/learning/liveLearning';
import { Project } from '../project/project';
import { loginName } from '../project/settings';
import { Workers } from '../project/workers';
import { BatchRun, isInShard, parseShard, type Shard } from './batchRun';
import { LocalModel, placeModel } from './localModel';
import { deviceOption, encodingOption, print, say, sayFailure, sayPassedOver } from './options';
import { notePredictor, predicting, type Output } from './predictNote';
import { barIfSlow } from './progress';

interface Options extends Output {
  model?: string;
  adapt?: string | true;
  annotator?: string;
  shard?: Shard;
  device: DeviceChoice;
  encoding: string;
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
  const own = all.filter((task) => !shard || isInShard(task, shard));
  // What is learned stays in this process.
  const placement = await placeModel(path, options, options.adapt ? 0 : own.length);
  using workers = new Workers(
    predicting,
    project,
    { ...options, placement },
    { count: placement.workers, afterMilliseconds: 0 },
  );
  const local = await LocalModel.open(placement);
  const { model } = local;

  const trainedAt = statSync(join(placement.folder, 'model.safetensors')).mtimeMs;
  const identity = [version, resolve(path), model.config, trainedAt, options.raw, options.encoding, shard];
  if (options.keepEntities) identity.push('keep entities');
  const adaptation = options.adapt ? await learnFirst(local, path, options) : undefined;
  if (adaptation) identity.push(adaptation.mark);
  local.adaptation = adaptation?.learned;
  const batch = out ? new BatchRun(out, identity) : undefined;
  const tasks = own.filter((task) => options.json || !batch?.isDone(task));
  if (tasks.length < own.length) say(`Resuming after ${plural(own.length - tasks.length, 'note')}.`);

  const [paths, bar] = [tasks.map(({ notePath }) => notePath), barIfSlow()];
  let [done, written] = [0, 0];
  for await (const { printed, warnings, failure } of workers.map(paths, notePredictor(project, local, options))) {
    warnings.forEach(say);
    if (printed) await print(printed);
    if (failure) sayFailure({ reason: failure });
    else written++;
    bar(++done / paths.length);
  }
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
