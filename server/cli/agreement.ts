import { Command, Option } from 'commander';
import { ENTITY_PASS, RELATION_PASS, type Pass } from '../anafora/names';
import { agreementTable, measureAgreement } from '../corpus/agreement';

function run(folder: string, first: string, second: string, { pass, json }: { pass: Pass; json?: boolean }): void {
  const agreement = measureAgreement([folder], [first, second], pass);
  process.stdout.write(json ? `${JSON.stringify(agreement, null, 2)}\n` : agreementTable(agreement));
}

export const agreementCommand: Command = new Command('agreement')
  .description('Measure agreement between two annotators, per note and overall, on the notes that both completed.')
  .argument('<folder>', 'a folder of Anafora tasks')
  .argument('<first>', "an annotator's name")
  .argument('<second>', "another annotator's name, or gold")
  .addOption(
    new Option('--pass <name>', "which of THYME's passes").choices([RELATION_PASS, ENTITY_PASS]).default(RELATION_PASS),
  )
  .option('--json', 'print the counts and scores as JSON')
  .action(run);
