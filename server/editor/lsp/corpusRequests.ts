// Requests about many notes.
import { listCorpus, reviewedShare } from '../../project/progress/corpus';
import { nextToAdjudicate, notesAfter } from '../../project/progress/nextNote';
import { WatchedCorpus } from '../../project/progress/watchedCorpus';
import { listNotes } from '../../project/files/listing';
import { groupByReason } from '../../project/files/passedOver';
import type { Workspace } from './workspace';

function serveProgress(workspace: Workspace): void {
  let watched: { readonly key: string; readonly corpus: WatchedCorpus } | undefined;
  workspace.client.handle('chronolens/progress', async ({ known, folders, afresh }) => {
    const subject = [workspace.folders, workspace.settings.pass, workspace.annotator] as const;
    const key = JSON.stringify(subject);
    if (afresh || watched?.key !== key) watched = { key, corpus: new WatchedCorpus(...subject) };
    const asked = watched;
    const progress = await asked.corpus.look(folders);
    // A slow look must not replace a later listing.
    return progress.edition === known || asked !== watched ? null : progress;
  });
}

export function serveCorpus(workspace: Workspace): void {
  const { client } = workspace;
  serveProgress(workspace);

  client.handle('chronolens/corpus', () => listCorpus(workspace.folders, workspace.settings.pass, workspace.annotator));
  client.handle('chronolens/passedOver', () =>
    groupByReason(listNotes(workspace.folders, workspace.settings.pass).passedOver),
  );
  client.handle('chronolens/nextNote', async ({ after }) => {
    const { pass, nextNoteOrder, blind, encoding } = workspace.settings;
    const corpus = listCorpus(workspace.folders, pass, workspace.annotator);
    const toAdjudicate =
      after && workspace.isAdjudicating(after) && nextToAdjudicate(corpus, after, workspace.annotator);
    if (toAdjudicate) return { ...toAdjudicate, isToAdjudicate: true };
    const notes = notesAfter(corpus, after);
    return (
      (nextNoteOrder === 'uncertainty' && !blind
        ? await workspace.modelOf(after).order.leastSure(notes, encoding)
        : notes.at(0)) ?? null
    );
  });
  client.handle('chronolens/reviewedShare', ({ path }) => reviewedShare(path, workspace.settings));
}
