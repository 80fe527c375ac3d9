// Requests about many notes.
import { MACHINE } from '../annotation/annotations';
import { Refusal } from '../base/refusal';
import { listCorpus, reviewedShare } from '../corpus/corpus';
import { exportWork } from '../corpus/export';
import { notesAfter } from '../corpus/nextNote';
import { listNotes, listTasks } from '../project/listing';
import { groupByReason } from '../project/passedOver';
import type { Workspace } from './workspace';

function annotatorsIn(paths: readonly string[], pass: string): string[] {
  const names = listTasks(paths, pass).tasks.flatMap(({ files }) => files.map(({ annotator }) => annotator));
  return [...new Set(names)].filter((name) => name !== MACHINE).sort();
}

export function serveCorpus(workspace: Workspace): void {
  const { client } = workspace;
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

  client.handle('chronolens/export', async ({ path, out }) => {
    const names = annotatorsIn([path], workspace.settings.pass).sort(
      (a, b) => Number(b === workspace.annotator) - Number(a === workspace.annotator),
    );
    if (names.length === 0) throw new Refusal('Nothing has been confirmed here yet, and suggestions are not exported.');
    const annotator = await pickName('Whose annotations?', names);
    return annotator ? exportWork(path, annotator, out, workspace.settings.encoding, workspace.settings.pass) : null;
  });
}
