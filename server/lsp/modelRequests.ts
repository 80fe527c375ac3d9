// Retraining, and the workspace's model versions.
import { join, resolve } from 'node:path';
import { describeIssue } from '../base/errors';
import { Refusal } from '../base/refusal';
import { listModels } from '../project/modelList';
import { BASE, ModelVersions } from '../project/modelVersions';
import type { InFolder } from '../protocol';
import type { RetrainProgress } from '../retraining/report';
import { whileRetraining } from '../retraining/retrainLock';
import { startRetraining } from '../retraining/startRetraining';
import { choose, Dismissed } from '../review/prompter';
import { loadModel } from '../runtime/modelFolder';
import { trainingSettings } from '../training/settings';
import type { Workspace } from './workspace';

function folderOf(workspace: Workspace, { path }: InFolder = {}): string {
  const folder = workspace.folderOf(path);
  if (!folder) throw new Refusal('Open the folder that holds your notes first.');
  return folder;
}

/** Returns the path of a card, if that is what was asked for. */
async function manage(workspace: Workspace, root: string): Promise<string | null> {
  const { client } = workspace;
  const versions = ModelVersions.near(root);
  const models = (await listModels(versions)).map(({ name, active, description }) => ({
    label: active ? `${name} (active)` : name,
    description,
    value: name,
  }));
  const name = await choose(
    client,
    workspace.settings.model ? 'Models (the setting chronolens.model overrides these)' : 'Models',
    models,
  );
  const inactive = name !== versions.active;
  const action = await choose(client, name, [
    ...(inactive ? [{ label: 'Switch to it', value: 'use' }] : []),
    { label: 'Show its card', value: 'card' },
    ...(name === BASE
      ? [{ label: 'Choose another base model…', value: 'base' }]
      : inactive
        ? [{ label: 'Delete it…', value: 'delete' }]
        : []),
  ]);
  if (action === 'card') return join(versions.folderOf(name), 'README.md');
  if (action === 'use') versions.activate(name);
  if (
    action === 'delete' &&
    (await choose(client, `Delete ${name} for good?`, [
      { label: 'Keep it', value: false },
      { label: 'Delete it', value: true },
    ]))
  )
    versions.delete(name);
  if (action === 'base') {
    const answer = await client.input('The folder of a Chronolens model. Leave it empty for the starter.', '');
    const folder = answer ? resolve(root, answer) : undefined;
    if (folder) await loadModel(folder);
    if (answer !== undefined) new ModelVersions(root).setBase(folder);
  }
  return null;
}

export function serveModels(workspace: Workspace): void {
  const { client } = workspace;

  client.handle('chronolens/retrain', async (where, token) => {
    const folder = folderOf(workspace, where);
    const { annotator } = workspace;
    const { encoding, device, retrain, pass } = workspace.settings;
    const { error } = trainingSettings.safeParse(retrain.settings);
    if (error) throw new Refusal(`Cannot use chronolens.retrain.settings: ${describeIssue(error)}.`);
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    const request = { folder, pass, annotator, encoding, ...retrain, seed: 1 };
    const onProgress = (progress: RetrainProgress): void => client.notify('chronolens/retrainProgress', progress);
    return whileRetraining(folder, () => startRetraining(request, device, onProgress, cancel.signal)).finally(() =>
      workspace.poll(),
    );
  });
  client.handle('chronolens/useModel', (where) => {
    ModelVersions.near(folderOf(workspace, where)).activate(where.name);
    workspace.poll();
    return null;
  });
  client.handle('chronolens/rollBack', (where) => {
    const name = ModelVersions.near(folderOf(workspace, where)).rollBack();
    workspace.poll();
    return name;
  });
  client.handle('chronolens/manageModels', (where) =>
    manage(workspace, folderOf(workspace, where))
      .catch((error: unknown) => (error instanceof Dismissed ? null : Promise.reject(error as Error)))
      .finally(() => workspace.poll()),
  );
}
