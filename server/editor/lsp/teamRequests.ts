// Requests about what a project's people tell each other.
import { listRemarks } from '../../project/team/remarks';
import type { Workspace } from './workspace';

export function serveTeam(workspace: Workspace): void {
  const { client } = workspace;
  client.handle('chronolens/remarks', () => listRemarks(workspace.folders, workspace.settings, workspace.annotator));
  client.handle('chronolens/guideline', ({ uri }) => workspace.require(uri).note.guideline ?? null);
}
