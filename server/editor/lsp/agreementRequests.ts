// Agreement between annotators.
import { Refusal } from '../../core/base/refusal';
import { measureAllPairs } from '../../project/agreement/agreement';
import { pageOf } from '../../project/agreement/agreementTables';
import type { Workspace } from './workspace';

/** Of each kind. The command line lists them all. */
const MOST_LISTED = 300;

export function serveAgreement(workspace: Workspace): void {
  workspace.client.handle('chronolens/disagreements', async () => {
    if (workspace.folders.length === 0) throw new Refusal("Open the project's folder first.");
    const options = { listed: MOST_LISTED, viewer: workspace.viewer };
    return pageOf(await measureAllPairs(await workspace.project(), undefined, options));
  });
}
