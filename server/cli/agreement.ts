import { Command } from 'commander';
import { Refusal } from '../core/base/refusal';
import { measureAgreement, measureAllPairs } from '../project/agreement/agreement';
import { agreementText, allPairsText } from '../project/agreement/agreementText';
import { listTasks } from '../project/files/listing';
import { encodingOption, print, seedOption } from './options';

interface Options {
  readonly pass?: string;
  readonly disagreements?: boolean;
  readonly seed: number;
  readonly encoding: string;
  readonly json?: boolean;
}

function run(folder: string, first: string | undefined, second: string | undefined, options: Options): Promise<void> {
  const { pass, disagreements, seed, encoding, json } = options;
  if (pass !== undefined) {
    const schemes = listTasks([folder], pass).tasks.map(({ scheme }) => scheme);
    const names = new Set(schemes.flatMap((scheme) => scheme.names));
    if (names.size > 0 && !names.has(pass))
      throw new Refusal(`There is no pass ${pass} in ${folder}. Its passes are ${[...names].join(', ')}.`);
  }
  const report = <T>(result: T, asText: (result: T) => string): Promise<void> =>
    print(json ? `${JSON.stringify(result, null, 2)}\n` : asText(result));
  const settings = { seed, encoding, listed: disagreements ? Infinity : 0 };
  return first !== undefined && second !== undefined
    ? report(measureAgreement([folder], [first, second], pass, settings), agreementText)
    : report(measureAllPairs([folder], first, pass, settings), allPairsText);
}

export const agreementCommand: Command = new Command('agreement')
  .description('Measure agreement on spans, attributes and links, on the notes that two annotators completed.')
  .argument('<folder>', 'a folder of Anafora tasks')
  .argument('[first]', "an annotator's name (default: every pair of annotators)")
  .argument('[second]', "another annotator's name, or gold (default: each of the others)")
  .option('--pass <name>', "which pass, as file names spell it (default: the project's last with links)")
  .option('--disagreements', "list each disagreement, with the note's words")
  .addOption(seedOption())
  .addOption(encodingOption())
  .option('--json', 'print the counts and scores as JSON')
  .action(run);
