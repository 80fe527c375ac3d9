// "How Was This Labelled?": the uses of some words in the annotator's own work and in gold.
import { GOLD } from '../../core/annotation/annotations';
import { addTo } from '../../core/base/collections';
import { plural } from '../../core/base/plural';
import { Refusal } from '../../core/base/refusal';
import { describePassedOver } from '../../project/files/passedOver';
import { Project } from '../../project/project';
import { search, type Found } from '../../project/search/search';
import { SearchCache } from '../../project/search/searchCache';
import type { FileUses, Query } from '../../project/search/searchNote';
import { detailsOf, inContext } from '../../project/search/uses';
import type { ListedUse, UseList } from '../../protocol';
import { wordsInFocus } from '../review/wordsInFocus';
import { signalOf } from './client';
import type { Workspace } from './workspace';

/** A common word has more uses than a list can take, and its rare labels must still be there. */
const MOST_USES_OF_A_LABEL = 500;
/** When a slow search first shows what it has found, and how often after that. */
const SHOWING_MILLISECONDS = { first: 700, every: 3000 };

export async function listUses(
  project: Project,
  caches: readonly SearchCache[],
  query: Query,
  signal?: AbortSignal,
  showSoFar?: (list: UseList) => void,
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
  const listOf = ({ labels, searched, goldWithheld, problems, unread }: Found): UseList => ({
    groups: labels.map(({ label, count }) => ({ label, count, uses: listed.get(label) ?? [] })),
    scope:
      `Looked in ${plural(searched, 'note')} with your work or gold` +
      (goldWithheld > 0 ? `, but not in the gold of ${plural(goldWithheld, 'note')} that you are blind to.` : '.'),
    warnings: [...problems, ...describePassedOver(unread)],
  });
  let showsAt = performance.now() + SHOWING_MILLISECONDS.first;
  const onProgress = (done: number, soFar: () => Found): void => {
    if (performance.now() < showsAt) return;
    showsAt = performance.now() + SHOWING_MILLISECONDS.every;
    showSoFar?.({ ...listOf(soFar()), scope: `Still looking: ${Math.floor(100 * done)}% of the notes so far.` });
  };
  return listOf(await search(project, caches, query, { take, onProgress, signal }));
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
    const showSoFar = (soFar: UseList): void => client.notify('chronolens/usesSoFar', { words, list: soFar });
    const list = await listUses(await workspace.project(), caches, { words, viewer }, signal, showSoFar);
    return token.isCancellationRequested ? null : list;
  });
}
