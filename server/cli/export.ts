import { Command, Option } from 'commander';
import { Refusal } from '../core/base/refusal';
import { EXPORT_FORMATS, exportAs, type ExportFormat } from '../project/exchange/exportFormats';
import { ownerProblem } from '../project/exchange/importBrat';
import type { DeviceChoice } from '../model/runtime/device';
import { suggesterOf } from '../project/suggestions/modelSource';
import { deviceOption, encodingOption, print, say } from './options';
import { openPredictor } from './timeline';

interface Options {
  annotator: string;
  out: string;
  format: ExportFormat;
  suggestions?: boolean;
  model?: string;
  device: DeviceChoice;
  encoding: string;
}

async function run(path: string, options: Options): Promise<void> {
  const { annotator, out, format, encoding } = options;
  const problem = ownerProblem(annotator);
  if (problem) throw new Refusal(problem);
  const predictor = options.suggestions ? await openPredictor(path, options) : undefined;
  const { files, warnings, failures, passedOver } = await exportAs(
    format,
    { path, annotator, out, encoding },
    predictor && suggesterOf({ predictor }),
  ).finally(() => predictor?.close());
  for (const line of passedOver) say(line);
  for (const warning of warnings) say(`warning: ${warning}`);
  for (const failure of failures) say(`chronolens: ${failure}`);
  await print(files.map((file) => `${file}\n`).join(''));
  if (failures.length > 0) process.exitCode = 1;
}

export const exportCommand: Command = new Command('export')
  .description("Write one annotator's confirmed work as Anafora tasks, CSV tables or a brat folder.")
  .argument('<folder>', 'a folder of notes, or one note')
  .requiredOption('--annotator <name>', 'whose work; gold too')
  .requiredOption('--out <dir>', 'where to write it')
  .addOption(new Option('--format <format>', 'what to write').choices(EXPORT_FORMATS).default('anafora'))
  .option('--suggestions', 'add the entities and links that the model suggests, marked as such')
  .option('--model <dir>', 'the model for --suggestions')
  .addOption(deviceOption())
  .addOption(encodingOption())
  .action(run);
