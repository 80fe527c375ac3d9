// The patient's page as the server sees it.
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { startServer } from './lspClient';

export async function historyClient(root, settings = {}) {
  const { child, connection } = await startServer({
    root,
    settings: { annotator: 'ann', device: 'cpu', ...settings },
    options: { views: true },
  });
  onTestFinished(() => child.kill());
  const client = {
    pages: [],
    connection,
    ask: (name, params = {}) => connection.sendRequest(`chronolens/${name}`, params),
  };
  connection.onNotification('chronolens/history', (page) => client.pages.push((client.page = page)));
  /** Resolves once all the patient's notes are read. */
  client.open = async (path) => {
    [client.page, client.pages] = [undefined, []];
    await client.ask('openHistory', { uri: path && pathToFileURL(path).href });
    await expect
      .poll(() => client.page && client.page.read === client.page.notes, { timeout: 100_000, interval: 10 })
      .toBe(true);
    return client.page;
  };
  client.said = () =>
    client.page.rows.map(({ title, words, doubts, isConfirmed }) =>
      [isConfirmed ? '✓' : '?', title, ...doubts, words].join(' ').trim(),
    );
  return client;
}
