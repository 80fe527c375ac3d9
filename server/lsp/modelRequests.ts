// Retraining, and the workspace's model versions.
import { join, resolve } from 'node:path';
import { describeIssue } from '../base/errors';
import { listModels } from '../project/modelList';
import { BASE, ModelVersions } from '../project/modelVersions';
import { startRetraining } from '../retraining/startRetraining';
import { choose, Dismissed } from '../review/prompter';
import { loadModel } from '../runtime/modelFolder';
import { trainingSettings } from '../training/settings';
import type { Project } from './project';

function versionsOf({ folders }: Project): ModelVersions {
  if (folders.length === 0) throw new Error('Open the folder that holds your notes first.');
  return ModelVersions.near(folders[0]);
}

/** Returns the path of a card, if that is what was asked for. */
async function manage(project: Project): Promise<string | null> {
  const { client } = project;
  const versions = versionsOf(project);
  const models = (await listModels(versions)).map(({ name, active, description }) => ({
    label: active ? `${name} (active)` : name,
    description,
    value: name,
  }));
  const name = await choose(
    client,
    project.settings.model ? 'Models (the setting chronolens.model overrides these)' : 'Models',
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
    const folder = answer ? resolve(project.folders[0], answer) : undefined;
    if (folder) await loadModel(folder);
    if (answer !== undefined) versions.setBase(folder);
  }
  return null;
}

export function serveModels(project: Project): void {
  const { client } = project;
  let running = false;

  client.handle('chronolens/retrain', async (_, token) => {
    versionsOf(project);
    if (running) throw new Error('A retraining is already running.');
    const {
      folders,
      annotator,
      settings: { encoding, device, retrain },
    } = project;
    const { error } = trainingSettings.safeParse(retrain.settings);
    if (error) throw new Error(`Cannot use chronolens.retrain.settings: ${describeIssue(error)}.`);
    const cancel = new AbortController();
    token.onCancellationRequested(() => cancel.abort());
    running = true;
    try {
      return await startRetraining(
        { folders, annotator, encoding, ...retrain, seed: 1 },
        device,
        (progress) => client.notify('chronolens/retrainProgress', progress),
        cancel.signal,
      );
    } finally {
      running = false;
      project.poll();
    }
  });
  client.handle('chronolens/useModel', ({ name }) => {
    versionsOf(project).activate(name);
    project.poll();
    return null;
  });
  client.handle('chronolens/rollBack', () => {
    const name = versionsOf(project).rollBack();
    project.poll();
    return name;
  });
  client.handle('chronolens/manageModels', () =>
    manage(project)
      .catch((error: unknown) => (error instanceof Dismissed ? null : Promise.reject(error as Error)))
      .finally(() => project.poll()),
  );
}
