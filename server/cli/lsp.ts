import { Command, Option } from 'commander';
import { startServer } from '../editor/lsp/server';

export const lspCommand: Command = new Command('lsp')
  .description('Run the language server, for any LSP client.')
  .option('--stdio', 'talk over standard input and output (the only transport)')
  .addOption(new Option('--clientProcessId <pid>').hideHelp())
  .action(startServer);
