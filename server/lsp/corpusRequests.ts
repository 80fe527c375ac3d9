// Requests about many notes.
import { MACHINE } from '../annotation/annotations';
import { agreementTable, measureAgreement } from '../corpus/agreement';
import { listCorpus, reviewedShare } from '../corpus/corpus';
import { exportWork } from '../corpus/export';
import { notesAfter } from '../corpus/nextNote';
import { listNotes, listTasks } from '../project/listing';
import { groupByReason } from '../project/passedOver';
import type { Project } from './project';

function annotatorsIn(paths: readonly string[]): string[] {
  const names = listTasks(...paths).tasks.flatMap(({ files }) => files.map(({ annotator }) => annotator));
  return [...new Set(names)].filter((name) => name !== MACHINE).sort();
}

export function serveCorpus(project: Project): void {
  const { client } = project;
  const pickName = async (title: string, names: readonly string[]): Promise<string | undefined> =>
    names.length === 1
      ? names[0]
      : names[
          (await client.pick(
            title,
            names.map((label) => ({ label })),
          )) ?? -1
        ];

  client.handle('chronolens/corpus', () => listCorpus(project.folders, project.settings.pass, project.annotator));
  client.handle('chronolens/passedOver', () => groupByReason(listNotes(...project.folders).passedOver));
  client.handle('chronolens/nextNote', async ({ after }) => {
    const { pass, nextNoteOrder, blind, encoding } = project.settings;
    const notes = notesAfter(listCorpus(project.folders, pass, project.annotator), after);
    return (
      (nextNoteOrder === 'uncertainty' && !blind
        ? await project.model.order.leastSure(notes, encoding)
        : notes.at(0)) ?? null
    );
  });
  client.handle('chronolens/reviewedShare', ({ path }) => reviewedShare(path, project.settings));

  client.handle('chronolens/export', async ({ path, out }) => {
    const names = annotatorsIn([path]).sort(
      (a, b) => Number(b === project.annotator) - Number(a === project.annotator),
    );
    if (names.length === 0) throw new Error('Nothing has been confirmed here yet, and suggestions are not exported.');
    const annotator = await pickName('Whose annotations?', names);
    return annotator ? exportWork(path, annotator, out, project.settings.encoding) : null;
  });

  client.handle('chronolens/agreement', async () => {
    const names = annotatorsIn(project.folders);
    if (names.length < 2) throw new Error('Agreement needs the files of two annotators in this workspace.');
    const first = await pickName('First annotator', names);
    const second =
      first &&
      (await pickName(
        'Second annotator',
        names.filter((name) => name !== first),
      ));
    return first && second
      ? agreementTable(measureAgreement(project.folders, [first, second], project.settings.pass))
      : null;
  });
}
