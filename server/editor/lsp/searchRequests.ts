// "How Was This Labelled?": the uses of some words in the annotator's own work and in gold.
import { GOLD } from '../../core/annotation/annotations';
import { addTo } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { LenientFacts } from '../../project/lenientFacts';
import { search, type FileUses, type Query } from '../../project/search/search';
import { SearchCache } from '../../project/search/searchCache';
import { detailsOf, inContext } from '../../project/search/uses';
import { describePassedOver } from '../../project/files/passedOver';
import type { ListedUse, UseList } from '../../protocol';
import { wordsInFocus } from '../review/wordsInFocus';
import type { Workspace } from './workspace';

/** A common word has more uses than a list can take, and its rare labels must still be there. */
const MOST_USES_OF_A_LABEL = 500;

export async function listUses(
  caches: readonly SearchCache[],
  query: Query,
  isCancelled?: () => boolean,
): Promise<UseList> {
  const listed = new Map<string, ListedUse[]>();
  const take = ({ note, path, annotator, uses }: FileUses): void => {
    for (const use of uses) {
      if (listed.get(use.label)?.length === MOST_USES_OF_A_LABEL) continue;
      const range = { start: use.start, end: use.end };
      addTo(listed, use.label, {
        note,
        path,
        isGold: annotator === GOLD,
        range,
        context: inContext(use),
        details: detailsOf(use),
      });
    }
  };
  const { labels, searched, goldWithheld, problems, unread } = await search(caches, query, take, isCancelled);
  return {
    groups: labels.map(({ label, count }) => ({ label, count, uses: listed.get(label) ?? [] })),
    scope:
      `Looked in ${plural(searched, 'note')} with your work or gold` +
      (goldWithheld > 0 ? `, but not in the gold of ${plural(goldWithheld, 'note')} that you are blind to.` : '.'),
    warnings: [...problems, ...describePassedOver(unread)],
  };
}

export function serveSearch(workspace: Workspace): void {
  const { client } = workspace;
  let caches: SearchCache[] = [];

  client.handle('chronolens/wordsInFocus', ({ uri }) => {
    const session = workspace.find(uri);
    return (session && wordsInFocus(session.note, session.reviewer.cursor)) ?? null;
  });

  client.handle('chronolens/search', async ({ words, uri }, token) => {
    const { folders, annotator } = workspace;
    const { pass, encoding, blind } = workspace.settings;
    if (folders.length === 0) throw new Refusal('Open the folder that holds your notes first.');
    caches = folders.map((folder) => caches.find((cache) => cache.folder === folder) ?? new SearchCache(folder));
    const task = uri === undefined ? undefined : workspace.find(uri)?.note.task;
    const isBlind = blind || (task !== undefined && new LenientFacts(folders).isBlind(task));
    const list = await listUses(
      caches,
      { words, pass, encoding, annotator, isBlind },
      () => token.isCancellationRequested,
    );
    return token.isCancellationRequested ? null : list;
  });
}
