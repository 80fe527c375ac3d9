import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';
import { CLI, QUICK_START } from './files';

export const WHOLE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };

/** A file as an editor shows it: without the byte order mark, and with its own line ends. */
export function bufferOf(path, encoding = 'utf-8') {
  return new TextDecoder(encoding).decode(readFileSync(path), { stream: true }).replace(/\r\n?/g, '\n');
}

/** A plain LSP client. `wrapper` is a command to run the server under. */
export async function startServer({ settings, options, root, wrapper = [], env, program = CLI } = {}) {
  const [command, ...values] = [...wrapper, process.execPath, program, 'lsp', '--stdio'];
  const child = spawn(command, values, {
    env: { ...process.env, ...QUICK_START, USER: 'ann', ...env },
  });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const problems = new Map();
  const server = {
    child,
    connection,
    messages: [],
    log: '',
    run: (command) => connection.sendRequest('workspace/executeCommand', command),
  };
  child.stderr.on('data', (chunk) => (server.log += chunk));
  child.on('exit', () => connection.dispose());
  connection.onNotification('window/logMessage', ({ message }) => (server.log += message));
  connection.onNotification('window/showMessage', ({ message }) => server.messages.push(message));
  connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) =>
    problems.set(uri, diagnostics),
  );
  connection.listen();
  const rootUri = root ? pathToFileURL(root).href : null;
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri,
    capabilities: {},
    ...((settings || options) && { initializationOptions: { settings, ...options } }),
  });
  await connection.sendNotification('initialized', {});

  server.open = async (path, text = bufferOf(path)) => {
    const textDocument = { uri: path.startsWith('untitled:') ? path : pathToFileURL(path).href };
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { ...textDocument, languageId: 'plaintext', version: 1, text },
    });
    const ask = (method, more) => connection.sendRequest(`textDocument/${method}`, { textDocument, ...more });
    const lenses = () => ask('codeLens').then((all) => all.map(({ command }) => command));
    return {
      ask,
      lenses,
      textDocument,
      titles: () => lenses().then((all) => all.map(({ title }) => title.replace(/ \d+%$/, ''))),
      edit: (edit) => server.run({ command: 'chronolens.edit', arguments: [textDocument.uri, edit] }),
      /** The text with its hints written in. */
      hinted: async () => {
        const lines = text.split('\n');
        for (const { position, label } of (await ask('inlayHint', { range: WHOLE })).reverse()) {
          const line = lines[position.line];
          lines[position.line] =
            `${line.slice(0, position.character)}«${label[0].value}»${line.slice(position.character)}`;
        }
        return lines.join('\n');
      },
      problems: () => problems.get(textDocument.uri) ?? [],
    };
  };
  return server;
}
