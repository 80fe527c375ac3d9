// Requests about many notes.
import { progressOf } from '../../project/progress/corpus';
import { nextToAdjudicate, notesAfter } from '../../project/progress/nextNote';
import { reviewedShare } from '../session/loadNote';
import type { Workspace } from './workspace';

export function serveCorpus(workspace: Workspace): void {
  const { client } = workspace;

  client.handle('chronolens/progress', async ({ known, folders, afresh }) => {
    await workspace.project(folders, afresh);
    // The folders or the pass may have changed during a slow look.
    const progress = progressOf(await workspace.project([]), workspace.annotator);
    return progress.edition === known ? null : progress;
  });
  client.handle('chronolens/nextNote', async ({ after }) => {
    const { nextNoteOrder, blind } = workspace.settings;
    const project = await workspace.project();
    const { entries } = progressOf(project, workspace.annotator);
    const toAdjudicate =
      after && workspace.isAdjudicating(after) && nextToAdjudicate(entries, after, workspace.annotator);
    if (toAdjudicate) return { ...toAdjudicate, isToAdjudicate: true };
    const notes = notesAfter(entries, after);
    return (
      (nextNoteOrder === 'uncertainty' && !blind
        ? await workspace.modelOf(after).order.leastSure(notes, project)
        : notes.at(0)) ?? null
    );
  });
  client.handle('chronolens/reviewedShare', ({ path }) => reviewedShare(path, workspace.settings));
}
