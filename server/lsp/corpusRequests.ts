// Requests about many notes.
import { MACHINE } from '../annotation/annotations';
import { Refusal } from '../base/refusal';
import { agreementTable, measureAgreement } from '../corpus/agreement';
import { listCorpus, reviewedShare } from '../corpus/corpus';
import { notesAfter } from '../corpus/nextNote';
import { WatchedCorpus } from '../corpus/watchedCorpus';
import { listNotes, listTasks } from '../project/listing';
import { groupByReason } from '../project/passedOver';
import type { Workspace } from './workspace';

function annotatorsIn(paths: readonly string[], pass: string): string[] {
  const names = listTasks(paths, pass).tasks.flatMap(({ files }) => files.map(({ annotator }) => annotator));
  return [...new Set(names)].filter((name) => name !== MACHINE).sort();
}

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
  const pickName = async (title: string, names: readonly string[]): Promise<string | undefined> =>
    names.length === 1
      ? names[0]
      : names[
          (await client.pick(
            title,
            names.map((label) => ({ label })),
          )) ?? -1
        ];

  client.handle('chronolens/corpus', () => listCorpus(workspace.folders, workspace.settings.pass, workspace.annotator));
  client.handle('chronolens/passedOver', () =>
    groupByReason(listNotes(workspace.folders, workspace.settings.pass).passedOver),
  );
  client.handle('chronolens/nextNote', async ({ after }) => {
    const { pass, nextNoteOrder, blind, encoding } = workspace.settings;
    const notes = notesAfter(listCorpus(workspace.folders, pass, workspace.annotator), after);
    return (
      (nextNoteOrder === 'uncertainty' && !blind
        ? await workspace.modelOf(after).order.leastSure(notes, encoding)
        : notes.at(0)) ?? null
    );
  });
  client.handle('chronolens/reviewedShare', ({ path }) => reviewedShare(path, workspace.settings));

  client.handle('chronolens/agreement', async () => {
    const names = annotatorsIn(workspace.folders, workspace.settings.pass);
    if (names.length < 2) throw new Refusal('Agreement needs the files of two annotators in this workspace.');
    const first = await pickName('First annotator', names);
    const second =
      first &&
      (await pickName(
        'Second annotator',
        names.filter((name) => name !== first),
      ));
    return first && second
      ? agreementTable(measureAgreement(workspace.folders, [first, second], workspace.settings.pass))
      : null;
  });
}
