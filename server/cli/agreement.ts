import { Command } from 'commander';
import { measureAgreement, measureAllPairs } from '../project/agreement/agreement';
import { agreementText, allPairsText } from '../project/agreement/agreementText';
import { Project } from '../project/project';
import { encodingOption, print, seedOption } from './options';
import { barIfSlow } from './progress';

interface Options {
  readonly pass?: string;
  readonly disagreements?: boolean;
  readonly seed: number;
  readonly encoding: string;
  readonly json?: boolean;
}

async function run(
  folder: string,
  first: string | undefined,
  second: string | undefined,
  options: Options,
): Promise<void> {
  const { pass, disagreements, seed, encoding, json } = options;
  const project = Project.open([folder], { pass, encoding, onProgress: barIfSlow() });
  project.requirePass();
  const report = <T>(result: T, asText: (result: T) => string): Promise<void> =>
    print(json ? `${JSON.stringify(result, null, 2)}\n` : asText(result));
  const settings = { seed, listed: disagreements ? Infinity : 0 };
  return first !== undefined && second !== undefined
    ? report(await measureAgreement(project, [first, second], settings), agreementText)
    : report(await measureAllPairs(project, first, settings), allPairsText);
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
