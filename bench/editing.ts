// Times the language server on a note the size of THYME's largest, and on a large corpus: npm run bench:editing
import { fork } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';
import { RELATION_PASS } from '../server/anafora/names';
import { REVIEW_SCHEME, type ActionName, type NoteSummary } from '../server/protocol';
import { bundlePath } from '../server/runtime/install';
import { readStarterCorpus } from '../server/training/starterCorpus';
import { listCorpus } from '../server/workspace/corpus';
import { addNote, ANNOTATOR, scratchFolder } from './workspace';

const ENTITIES = 881;
const CORPUS_NOTES = 5000;

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

let [text, entities] = ['', 0];
for (const note of readStarterCorpus().test.filter((each) => !each.text.startsWith('[meta'))) {
  if (entities < ENTITIES) [text, entities] = [`${text}${note.text}\n`, entities + note.annotations.entities.length];
}
const uri = `${REVIEW_SCHEME}:/review?${encodeURIComponent(pathToFileURL(addNote(scratchFolder(), { name: 'large', text })).href)}`;

const child = fork(bundlePath('cli'), ['lsp', '--stdio'], { silent: true });
const server = createMessageConnection(child.stdout as NodeJS.ReadableStream, child.stdin as NodeJS.WritableStream);
let onSummary: (summary: NoteSummary) => void = () => undefined;
let summary: NoteSummary | undefined;
server.onNotification('chronolens/summary', (latest: NoteSummary) => onSummary((summary = latest)));
server.listen();
const nextSummary = (wanted: (summary: NoteSummary) => boolean): Promise<void> =>
  new Promise((resolve) => (onSummary = (latest) => wanted(latest) && resolve()));

await server.sendRequest('initialize', {
  capabilities: {},
  initializationOptions: { views: true, settings: { annotator: ANNOTATOR, device: 'cpu' } },
});
const firstSuggestions = await timed(async () => {
  const shown = await server.sendRequest<string>('chronolens/reviewText', { uri });
  await server.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: '', version: 1, text: shown },
  });
  await nextSummary(({ waiting }) => !waiting);
});

/** From the key until the edit is on disk and the editor has been sent its new marks and problems. */
const decisions: number[] = [];
const decide = async (name: ActionName): Promise<void> =>
  void decisions.push(
    await timed(() =>
      Promise.all([nextSummary(() => true), server.sendRequest('chronolens/act', { uri, action: { name } })]),
    ),
  );
while (summary && summary.reviewed < summary.sentences) await decide('acceptSentence');
child.kill();

const corpus = scratchFolder();
for (let i = 0; i < CORPUS_NOTES; i++) addNote(corpus, { name: `note${i}`, text: 'A note.' });
const listing = await timed(() => listCorpus([corpus], RELATION_PASS, ANNOTATOR));

decisions.sort((a, b) => a - b);
const [median, p95] = [0.5, 0.95].map((share) => decisions[Math.floor(share * decisions.length)]);
console.log(
  JSON.stringify(
    {
      characters: text.length,
      entities,
      sentences: decisions.length,
      milliseconds: { firstSuggestions, decision: { median, p95 }, listing },
    },
    null,
    2,
  ),
);
