import { Command } from 'commander';
import { Refusal } from '../base/refusal';
import { agreementTable, measureAgreement } from '../corpus/agreement';
import { listTasks } from '../project/listing';

function run(folder: string, first: string, second: string, { pass, json }: { pass?: string; json?: boolean }): void {
  if (pass !== undefined) {
    const schemes = listTasks([folder], pass).tasks.map(({ scheme }) => scheme);
    const names = new Set(schemes.flatMap((scheme) => scheme.names));
    if (names.size > 0 && !names.has(pass))
      throw new Refusal(`There is no pass ${pass} in ${folder}. Its passes are ${[...names].join(', ')}.`);
  }
  const agreement = measureAgreement([folder], [first, second], pass);
  process.stdout.write(json ? `${JSON.stringify(agreement, null, 2)}\n` : agreementTable(agreement));
}

export const agreementCommand: Command = new Command('agreement')
  .description('Measure agreement between two annotators, per note and overall, on the notes that both completed.')
  .argument('<folder>', 'a folder of Anafora tasks')
  .argument('<first>', "an annotator's name")
  .argument('<second>', "another annotator's name, or gold")
  .option('--pass <name>', "which pass, as file names spell it (default: the project's last with links)")
  .option('--json', 'print the counts and scores as JSON')
  .action(run);
