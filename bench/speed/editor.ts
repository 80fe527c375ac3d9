// The language server as the editor sees it.
import { fork } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, type MessageConnection } from 'vscode-languageserver/node';
import { bundlePath } from '../../server/model/runtime/install';
import { progressOf } from '../../server/project/progress/corpus';
import { Project } from '../../server/project/project';
import { REVIEW_SCHEME, type NoteSummary } from '../../server/protocol';
import { addNote, ANNOTATOR, scratchFolder } from '../workspace';
import { largestNote } from './largestNote';
import type { Setup } from './model';
import { mapValues, milliseconds, percentile } from './timing';

const CHARACTERS = 5000;
const CORPUS_NOTES = 5000;

class Editor {
  private readonly child = fork(bundlePath('cli'), ['lsp', '--stdio'], { silent: true });
  private readonly server: MessageConnection = createMessageConnection(
    this.child.stdout as NodeJS.ReadableStream,
    this.child.stdin as NodeJS.WritableStream,
  );
  private waiters: { wanted: (summary: NoteSummary) => boolean; resolve: (summary: NoteSummary) => void }[] = [];
  /** Of the note that was opened last, and of its review. */
  private note = '';
  private uri = '';

  /** With the default settings, so `auto` looks for a GPU. */
  async start(folder: string, model: string): Promise<void> {
    this.server.onNotification('chronolens/summary', (summary: NoteSummary) => {
      if (summary.uri !== this.note) return;
      this.waiters = this.waiters.filter(({ wanted, resolve }) => !wanted(summary) || resolve(summary));
    });
    this.server.listen();
    await this.server.sendRequest('initialize', {
      capabilities: {},
      rootUri: pathToFileURL(folder).href,
      initializationOptions: { views: true, settings: { annotator: ANNOTATOR, model } },
    });
  }

  /** Milliseconds from `start` to the first suggestions, and to all of them. */
  async open(path: string, start: number = performance.now()): Promise<{ first: number; all: number }> {
    this.note = pathToFileURL(path).href;
    const uri = (this.uri = `${REVIEW_SCHEME}:/review?${encodeURIComponent(this.note)}`);
    const when = (wanted: (summary: NoteSummary) => boolean): Promise<number> =>
      this.summary(wanted).then(() => performance.now() - start);
    const times = Promise.all([when(({ pending }) => pending > 1), when(({ waiting }) => !waiting)]);
    const text = await this.server.sendRequest<string>('chronolens/reviewText', { uri });
    await this.server.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: '', version: 1, text },
    });
    const [first, all] = await times;
    return { first, all };
  }

  /** Each is timed from the key until the edit is on disk and the editor has been sent its new marks and problems. */
  async acceptEverySentence(): Promise<object> {
    const times: number[] = [];
    for (let done = false, before = 0; !done;) {
      const shown = this.summary(({ reviewed }) => reviewed > before);
      const act = (): Promise<unknown> =>
        this.server.sendRequest('chronolens/act', { uri: this.uri, action: { name: 'acceptSentence' } });
      times.push(await milliseconds(() => Promise.all([shown, act()])));
      const { reviewed, sentences } = await shown;
      [done, before] = [reviewed === sentences, reviewed];
    }
    return { decisions: times.length, median: percentile(times, 0.5), p95: percentile(times, 0.95) };
  }

  close(): void {
    this.child.kill();
  }

  private summary(wanted: (summary: NoteSummary) => boolean): Promise<NoteSummary> {
    return new Promise((resolve) => this.waiters.push({ wanted, resolve }));
  }
}

/** All in milliseconds. Cold counts from the start of the server's process. */
export async function editor({ texts, rounds, folder: model }: Setup): Promise<object> {
  const write = (folder: string, n: number): string =>
    addNote(folder, { name: `note${n}`, text: texts.join('\n').slice(n * CHARACTERS, (n + 1) * CHARACTERS) });
  const openings: Record<string, { first: number; all: number }[]> = { cold: [], warm: [], prepared: [] };
  const decisions: Record<string, object> = {};
  for (let round = 0; round < rounds; round++) {
    const folder = scratchFolder();
    const [first, second, third] = [write(scratchFolder(), 0), write(folder, 1), write(folder, 2)];
    const start = performance.now();
    const client = new Editor();
    await client.start(folder, model);
    const cold = await client.open(first, start);
    openings.cold.push(cold);
    openings.warm.push(await client.open(second));
    await setTimeout(cold.all);
    openings.prepared.push(await client.open(third));
    if (round === 0) {
      decisions.ordinary = await client.acceptEverySentence();
      await client.open(addNote(scratchFolder(), { name: 'large', text: largestNote() }));
      decisions.largest = await client.acceptEverySentence();
    }
    client.close();
  }

  const corpus = scratchFolder();
  for (let i = 0; i < CORPUS_NOTES; i++) addNote(corpus, { name: `note${i}`, text: 'A note.' });
  return {
    ...mapValues(openings, (all) => ({
      first: percentile(
        all.map(({ first }) => first),
        0.5,
      ),
      all: percentile(
        all.map((each) => each.all),
        0.5,
      ),
    })),
    decisions,
    listing: await milliseconds(() => progressOf(Project.open([corpus]), ANNOTATOR)),
  };
}
