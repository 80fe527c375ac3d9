// "How Was This Labelled?": the uses of some words in the annotator's own work and in gold.
import { GOLD } from '../../core/annotation/annotations';
import { addTo } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { describePassedOver } from '../../project/files/passedOver';
import { Project } from '../../project/project';
import { search, type FileUses, type Query } from '../../project/search/search';
import { SearchCache } from '../../project/search/searchCache';
import { detailsOf, inContext } from '../../project/search/uses';
import type { ListedUse, UseList } from '../../protocol';
import { wordsInFocus } from '../review/wordsInFocus';
import { signalOf } from './client';
import type { Workspace } from './workspace';

/** A common word has more uses than a list can take, and its rare labels must still be there. */
const MOST_USES_OF_A_LABEL = 500;

export async function listUses(
  project: Project,
  caches: readonly SearchCache[],
  query: Query,
  signal?: AbortSignal,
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
  const { labels, searched, goldWithheld, problems, unread } = await search(project, caches, query, take, signal);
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
    const { folders } = workspace;
    if (folders.length === 0) throw new Refusal('Open the folder that holds your notes first.');
    caches = folders.map((folder) => caches.find((cache) => cache.folder === folder) ?? new SearchCache(folder));
    const viewer = (uri === undefined ? undefined : workspace.find(uri)?.note.viewer) ?? workspace.viewer;
    const signal = signalOf(token);
    const list = await listUses(await workspace.project(), caches, { words, viewer }, signal);
    return token.isCancellationRequested ? null : list;
  });
}
