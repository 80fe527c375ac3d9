import { Command, Option } from 'commander';
import { Refusal } from '../core/base/refusal';
import type { DeviceChoice } from '../model/runtime/device';
import { exportProject } from '../project/exchange/exportProject';
import { EXPORT_FORMATS } from '../project/exchange/formats';
import { ownerProblem } from '../project/exchange/importBrat';
import { Project } from '../project/project';
import { LocalModel, placeModel } from './localModel';
import { deviceOption, encodingOption, print, say } from './options';
import { barIfSlow } from './progress';

interface Options {
  annotator: string;
  out: string;
  format: string;
  suggestions?: boolean;
  model?: string;
  device: DeviceChoice;
  encoding: string;
}

async function run(path: string, options: Options): Promise<void> {
  const { annotator, out, format, encoding } = options;
  const problem = ownerProblem(annotator);
  if (problem) throw new Refusal(problem);
  const project = Project.open([path], { encoding, onProgress: barIfSlow() });
  const suggester = options.suggestions ? await LocalModel.open(await placeModel(path, options)) : undefined;
  const { files, warnings, failures, passedOver } = await exportProject(project, {
    format,
    annotator,
    out,
    suggester,
  }).finally(() => suggester?.close());
  for (const line of passedOver) say(line);
  for (const warning of warnings) say(`warning: ${warning}`);
  for (const failure of failures) say(`chronolens: ${failure}`);
  await print(files.map((file) => `${file}\n`).join(''));
  if (failures.length > 0) process.exitCode = 1;
}

export const exportCommand: Command = new Command('export')
  .description("Write one annotator's confirmed work as Anafora tasks, CSV or OMOP tables, or a brat folder.")
  .argument('<folder>', 'a folder of notes, or one note')
  .requiredOption('--annotator <name>', 'whose work; gold too')
  .requiredOption('--out <dir>', 'where to write it')
  .addOption(
    new Option('--format <format>', 'what to write').choices(EXPORT_FORMATS.map(({ name }) => name)).default('anafora'),
  )
  .option('--suggestions', 'add the entities and links that the model suggests, marked as such')
  .option('--model <dir>', 'the model for --suggestions')
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
