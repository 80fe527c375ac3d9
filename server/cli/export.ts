import { Command } from 'commander';
import { annotatorNameProblem } from '../anafora/names';
import { GOLD } from '../annotation/annotations';
import { Refusal } from '../base/refusal';
import { exportWork } from '../corpus/export';
import { encodingOption, say } from './options';

function run(folder: string, { annotator, out, encoding }: { annotator: string; out: string; encoding: string }): void {
  const problem = annotator === GOLD ? undefined : annotatorNameProblem(annotator);
  if (problem) throw new Refusal(problem);
  const { files, warnings, failures, passedOver } = exportWork(folder, annotator, out, encoding);
  for (const line of passedOver) say(line);
  for (const warning of warnings) say(`warning: ${warning}`);
  for (const failure of failures) say(`chronolens: ${failure}`);
  process.stdout.write(files.map((file) => `${file}\n`).join(''));
  if (failures.length > 0) process.exitCode = 1;
}

export const exportCommand: Command = new Command('export')
  .description("Write one annotator's confirmed work as Anafora tasks, with the notes' text.")
  .argument('<folder>', 'a folder of notes, or one note')
  .requiredOption('--annotator <name>', 'whose work; gold too')
  .requiredOption('--out <dir>', 'where to write the tasks')
  .addOption(encodingOption())
  .action(run);
