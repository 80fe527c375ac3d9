// Requests about what a project's people tell each other.
import { listRemarks } from '../../project/team/remarks';
import type { Workspace } from './workspace';

export function serveTeam(workspace: Workspace): void {
  const { client } = workspace;
  client.handle('chronolens/remarks', async () => listRemarks(await workspace.project(), workspace.viewer));
  client.handle('chronolens/guideline', ({ uri }) => workspace.require(uri).note.guideline ?? null);
}
