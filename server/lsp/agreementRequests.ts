// Agreement between annotators, and the way from a disagreement to its note.
import { setImmediate } from 'node:timers/promises';
import { MACHINE } from '../annotation/annotations';
import { Refusal } from '../base/refusal';
import { measureAgreement, measureAllPairs } from '../corpus/agreement';
import { pageOf } from '../corpus/agreementTables';
import { agreementText } from '../corpus/agreementText';
import { listTasks } from '../project/listing';
import type { Workspace } from './workspace';

/** Of each kind. The command line lists them all. */
const MOST_LISTED = 300;

export function serveAgreement(workspace: Workspace): void {
  const { client } = workspace;
  const pickName = async (title: string, names: readonly string[]): Promise<string | undefined> => {
    const choices = names.map((label) => ({ label }));
    return names.length === 1 ? names[0] : names[(await client.pick(title, choices)) ?? -1];
  };
  const refuseIfBlind = (): void => {
    if (workspace.settings.blind)
      throw new Refusal(
        "Blind mode hides your colleagues' answers. Turn off the setting chronolens.blind to see them.",
      );
  };

  client.handle('chronolens/agreement', async () => {
    const { pass, encoding } = workspace.settings;
    const files = listTasks(workspace.folders, pass).tasks.flatMap((task) => task.files);
    const names = [...new Set(files.map(({ annotator }) => annotator))].filter((name) => name !== MACHINE).sort();
    if (names.length < 2) throw new Refusal('Agreement needs the files of two annotators in this workspace.');
    const first = await pickName('First annotator', names);
    const others = names.filter((name) => name !== first);
    const second = first && (await pickName('Second annotator', others));
    if (!first || !second) return null;
    const agreement = measureAgreement(workspace.folders, [first, second], pass, {
      encoding,
      viewer: workspace.annotator,
    });
    return agreementText(workspace.settings.blind ? { ...agreement, disagreements: [] } : agreement);
  });

  client.handle('chronolens/disagreements', () => {
    refuseIfBlind();
    const { pass, encoding } = workspace.settings;
    if (workspace.folders.length === 0) throw new Refusal("Open the project's folder first.");
    const options = { encoding, listed: MOST_LISTED, viewer: workspace.annotator };
    return pageOf(measureAllPairs(workspace.folders, undefined, pass, options));
  });

  client.handle('chronolens/showWorkOf', async ({ uri, annotator }) => {
    refuseIfBlind();
    const { note } = workspace.open(uri);
    if (!note.colleagues().some((name) => name.normalize() === annotator.normalize()))
      throw new Refusal(`${annotator} has no file of that note in this pass.`);
    if (note.annotator !== annotator) note.open({ viewing: annotator === workspace.annotator ? undefined : annotator });
    // The new drawing must reach the arc view before it is told to go to an item that only this one has.
    await setImmediate();
    return null;
  });
}
