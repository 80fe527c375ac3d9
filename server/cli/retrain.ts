import { Command } from 'commander';
import { annotatorNameProblem } from '../core/anafora/names';
import { GOLD } from '../core/annotation/annotations';
import { plural } from '../core/base/plural';
import { Refusal } from '../core/base/refusal';
import { BASE, ModelVersions } from '../project/models/modelVersions';
import type { RetrainReport } from '../project/retraining/report';
import { retrain } from '../project/retraining/retrain';
import { whileRetraining } from '../project/retraining/retrainLock';
import type { DeviceChoice } from '../model/runtime/device';
import { announceDevice, deviceOption, encodingOption, say, seedOption } from './options';
import { stageReporter } from './progress';
import { readSettingsFile } from './settingsFile';

interface Options {
  annotator: string;
  silver?: boolean;
  silverOut?: string;
  pretrain?: boolean;
  activate?: boolean;
  adapt: boolean;
  config?: string;
  json?: boolean;
  seed: number;
  device: DeviceChoice;
  encoding: string;
}

function describe(
  { name, previousTitle, learnedFrom, newProperties, reason, tasks, mistakes }: RetrainReport,
  active: string,
  folder: string,
): string {
  const row = (title: string, ...cells: string[]): string =>
    title.padEnd(16) + cells.map((cell) => cell.padStart(8)).join('');
  return [
    `Trained ${name} on ${plural(learnedFrom.length, 'corrected note')}: ${learnedFrom.join(', ')}.`,
    ...(newProperties.length > 0 ? [`It also learned to suggest ${newProperties.join(', ')}.`] : []),
    `In ${mistakes.notes} of them, ${previousTitle} makes ${plural(mistakes.before, 'mistake')} and ${name} makes ${mistakes.after}.`,
    reason,
    ...(tasks.length > 0
      ? [
          row('F1', previousTitle, name),
          ...tasks.map((task) => row(task.title, task.old.toFixed(3), task.new.toFixed(3))),
        ]
      : []),
    active === name
      ? `${name} is now the active model.`
      : `${previousTitle} stays active. To switch: chronolens models ${folder} --use ${name}`,
    '',
  ].join('\n');
}

async function run(folder: string, options: Options): Promise<void> {
  const { annotator, encoding, seed, silverOut } = options;
  const problem = annotator === GOLD ? undefined : annotatorNameProblem(annotator);
  if (problem) throw new Refusal(problem);
  const settings = readSettingsFile(options.config);
  const request = {
    folder,
    annotator,
    encoding,
    seed,
    settings,
    silverOut,
    silver: Boolean(options.silver || silverOut),
    pretrain: Boolean(options.pretrain),
    liveLearning: options.adapt,
  };
  const versions = new ModelVersions(folder);
  const report = await whileRetraining(folder, async () =>
    retrain(request, await announceDevice(options.device, versions.folderOf(BASE)), stageReporter()),
  );
  report.skipped.forEach((line) => say(line));
  if (options.activate && report.verdict === 'undecided') versions.activate(report.name);
  process.stdout.write(
    options.json
      ? `${JSON.stringify({ ...report, examples: undefined, notes: report.learnedFrom.length, active: versions.active }, null, 2)}\n`
      : describe(report, versions.active, folder),
  );
}

export const retrainCommand: Command = new Command('retrain')
  .description('Retrain from every correction in a folder. The new model becomes active if it is no worse in a trial.')
  .argument('<folder>', 'the workspace; its models are kept in .chronolens/models')
  .requiredOption('--annotator <name>', 'whose file counts where a note has several and no gold')
  .option('--silver', 'also learn from confident links in unannotated notes')
  .option('--silver-out <dir>', 'as --silver, and write those links as pre-annotation')
  .option('--pretrain', "first continue masked-language-model training on the workspace's notes")
  .option('--activate', 'use the new model when there are too few notes to judge it')
  .option('--no-adapt', 'compare with the active model alone, without what it has learned live')
  .option('--config <file>', 'training settings as JSON; see docs/training.md')
  .option('--json', 'print the result as JSON')
  .addOption(seedOption())
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
