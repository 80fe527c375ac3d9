// Agreement between annotators.
import { MACHINE } from '../../core/annotation/annotations';
import { Refusal } from '../../core/base/refusal';
import { measureAgreement, measureAllPairs } from '../../project/agreement/agreement';
import { pageOf } from '../../project/agreement/agreementTables';
import { agreementText } from '../../project/agreement/agreementText';
import { listTasks } from '../../project/files/listing';
import type { Workspace } from './workspace';

/** Of each kind. The command line lists them all. */
const MOST_LISTED = 300;

export function serveAgreement(workspace: Workspace): void {
  const { client } = workspace;
  const pickName = async (title: string, names: readonly string[]): Promise<string | undefined> => {
    const choices = names.map((label) => ({ label }));
    return names.length === 1 ? names[0] : names[(await client.pick(title, choices)) ?? -1];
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
    if (workspace.settings.blind)
      throw new Refusal(
        "Blind mode hides your colleagues' answers. Turn off the setting chronolens.blind to see them.",
      );
    const { pass, encoding } = workspace.settings;
    if (workspace.folders.length === 0) throw new Refusal("Open the project's folder first.");
    const options = { encoding, listed: MOST_LISTED, viewer: workspace.annotator };
    return pageOf(measureAllPairs(workspace.folders, undefined, pass, options));
  });
}
