import { Command } from 'commander';
import { version } from '../../package.json';
import { complaintOf } from '../core/base/refusal';
import { fileError } from '../storage/files';
import { codeOf } from '../storage/retry';
import { adjudicateCommand } from './adjudicate';
import { agreementCommand } from './agreement';
import { checkCommand } from './check';
import { evaluateCommand } from './evaluate';
import { exportCommand } from './export';
import { importCommand } from './import';
import { lspCommand } from './lsp';
import { modelsCommand } from './models';
import { say, wipeBar } from './options';
import { predictCommand } from './predict';
import { retrainCommand } from './retrain';
import { searchCommand } from './search';
import { statusCommand } from './status';
import { timelineCommand } from './timeline';
import { trainCommand } from './train';

const program = new Command('chronolens')
  .description('Suggest, check and score temporal annotations in clinical notes.')
  .version(version);
for (const command of [
  predictCommand,
  trainCommand,
  retrainCommand,
  modelsCommand,
  evaluateCommand,
  importCommand,
  exportCommand,
  timelineCommand,
  checkCommand,
  agreementCommand,
  adjudicateCommand,
  statusCommand,
  searchCommand,
  lspCommand,
]) {
  program.addCommand(command);
}

process.stdout.on('error', (error) => {
  // A reader such as `head` may close the pipe early.
  if (codeOf(error) === 'EPIPE') process.exit();
  say(`chronolens: ${fileError('write the result', 'standard output', error).message}`);
  process.exit(1);
});

process.on('exit', wipeBar);

program.parseAsync().catch((error: unknown) => {
  say(`chronolens: ${complaintOf(error).message.replace(/\s*\n\s*/g, ' ')}`);
  process.exitCode = 1;
});
