import { fileURLToPath } from 'node:url';
import { createConnection, TextDocumentSyncKind, type InitializeParams } from 'vscode-languageserver/node';
import { version } from '../../package.json';
import type { ClientOptions } from '../protocol';
import { Client } from './client';
import { serveCorpus } from './corpusRequests';
import { serveModels } from './modelRequests';
import { serveNotes } from './noteRequests';
import { Project } from './project';
import { COMMANDS } from './surface';

function foldersOf({ workspaceFolders, rootUri }: InitializeParams): string[] {
  const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
  return uris.filter((uri) => uri.startsWith('file:')).map((uri) => fileURLToPath(uri));
}

export function startServer(): void {
  const connection = createConnection(process.stdin, process.stdout);
  connection.onInitialize((params) => {
    const options = (params.initializationOptions ?? {}) as ClientOptions;
    const project = new Project(
      new Client(connection, params.capabilities, options.views === true),
      foldersOf(params),
      options.settings,
    );
    serveNotes(project);
    serveCorpus(project);
    serveModels(project);

    connection.onDidOpenTextDocument(({ textDocument: { uri, text } }) => void project.open(uri, text));
    connection.onDidChangeTextDocument(
      ({ textDocument: { uri }, contentChanges }) => void project.open(uri, contentChanges.at(-1)?.text),
    );
    connection.onDidCloseTextDocument(({ textDocument: { uri } }) => project.close(uri));
    connection.onDidSaveTextDocument(() => project.poll());
    connection.onDidChangeConfiguration(({ settings }) => {
      const ours = (settings as { chronolens?: unknown } | null)?.chronolens;
      if (ours) project.configure(ours);
    });
    connection.onShutdown(() => project.model.close());

    return {
      serverInfo: { name: 'Chronolens', version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full, save: true },
        codeLensProvider: {},
        inlayHintProvider: true,
        hoverProvider: true,
        codeActionProvider: { codeActionKinds: ['quickfix'] },
        executeCommandProvider: { commands: Object.values(COMMANDS) },
      },
    };
  });
  connection.listen();
}
