import {
  createConnection,
  DidChangeWorkspaceFoldersNotification,
  TextDocumentSyncKind,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import type { ClientOptions } from '../../protocol';
import { serveAgreement } from './agreementRequests';
import { Client } from './client';
import { serveCorpus } from './corpusRequests';
import { serveExchange } from './exchangeRequests';
import { serveHistories } from './historyRequests';
import { serveModels } from './modelRequests';
import { serveNotes } from './noteRequests';
import { pathOfUri } from './noteSession';
import { serveSearch } from './searchRequests';
import { COMMANDS } from './surface';
import { serveTeam } from './teamRequests';
import { serveTimelines } from './timelineRequests';
import { Workspace } from './workspace';

function pathsOf(folders: readonly { uri: string }[]): string[] {
  return folders.flatMap(({ uri }) => pathOfUri(uri) ?? []);
}

export function startServer(): void {
  const connection = createConnection(process.stdin, process.stdout);
  connection.onInitialize((params) => {
    const options = (params.initializationOptions ?? {}) as ClientOptions;
    const workspace = new Workspace(
      new Client(connection, params.capabilities, options),
      pathsOf(params.workspaceFolders ?? (params.rootUri ? [{ uri: params.rootUri }] : [])),
      options.settings,
    );
    serveNotes(workspace);
    serveTimelines(workspace);
    serveHistories(workspace);
    serveCorpus(workspace);
    serveSearch(workspace);
    serveExchange(workspace);
    serveAgreement(workspace);
    serveModels(workspace);
    serveTeam(workspace);

    connection.onDidOpenTextDocument(({ textDocument: { uri, text } }) => void workspace.open(uri, text));
    connection.onDidChangeTextDocument(
      ({ textDocument: { uri }, contentChanges }) => void workspace.open(uri, contentChanges.at(-1)?.text),
    );
    connection.onDidCloseTextDocument(({ textDocument: { uri } }) => workspace.close(uri));
    connection.onDidSaveTextDocument(() => workspace.poll());
    connection.onDidChangeConfiguration(({ settings }) => {
      const ours = (settings as { chronolens?: unknown } | null)?.chronolens;
      if (ours) workspace.configure(ours);
    });
    connection.onShutdown(() => workspace.shutDown());
    // The library's own event serves only clients that declare workspace folders.
    connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) =>
      workspace.changeFolders(pathsOf(event.added), pathsOf(event.removed)),
    );

    return {
      serverInfo: { name: 'Chronolens', version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full, save: true },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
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
