import { Command, Option } from 'commander';

export const lspCommand: Command = new Command('lsp')
  .description('Run the language server, for any LSP client.')
  .option('--stdio', 'talk over standard input and output (the only transport)')
  .addOption(new Option('--clientProcessId <pid>').hideHelp())
  .action(async () => (await import('../editor/lsp/server')).startServer());
