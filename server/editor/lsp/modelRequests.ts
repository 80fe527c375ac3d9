// Retraining, getting the large model, starting live learning afresh, and the workspace's model versions.
import { join, resolve } from 'node:path';
import { describeIssue } from '../../core/base/errors';
import { Refusal } from '../../core/base/refusal';
import { LARGE_PARTS, STARTER_MODEL } from '../../model/runtime/install';
import { loadModel } from '../../model/runtime/modelFolder';
import { filesOf, megabytesOf, readPin, type BuildProgress } from '../../model/runtime/pinnedEncoder';
import { trainingSettings } from '../../model/training/settings';
import { LearningFiles } from '../../project/learning/learningFiles';
import { getLargeModel } from '../../project/models/getLargeModel';
import { listModels, titleOf } from '../../project/models/modelList';
import { BASE, ModelVersions } from '../../project/models/modelVersions';
import type { RetrainProgress } from '../../project/retraining/report';
import { whileRetraining } from '../../project/retraining/retrainLock';
import { startRetraining } from '../../project/retraining/startRetraining';
import type { InFolder } from '../../protocol';
import { choose, Dismissed } from '../review/prompter';
import { signalOf } from './client';
import type { Workspace } from './workspace';

function folderOf(workspace: Workspace, { path }: InFolder = {}): string {
  const folder = workspace.folderOf(path);
  if (!folder) throw new Refusal('Open the folder that holds your notes first.');
  return folder;
}

async function announceActive({ client, settings }: Workspace, root: string): Promise<void> {
  const versions = ModelVersions.near(root);
  const now = `${await titleOf(versions, versions.active)} is now the active model`;
  if (!settings.model) return client.tell('Info', `${now}.`);
  client.tell(
    'Warning',
    `${now}, but the setting chronolens.model wins, so suggestions do not change until it is cleared.`,
  );
}

/** Returns the path of a card, if that is what was asked for. */
async function manage(workspace: Workspace, root: string): Promise<string | null> {
  const { client } = workspace;
  const versions = ModelVersions.near(root);
  const models = (await listModels(versions)).map(({ name, title, active, description }) => ({
    label: active ? `${title} (active)` : title,
    description,
    value: name,
  }));
  const name = await choose(
    client,
    workspace.settings.model ? 'Models (the setting chronolens.model overrides these)' : 'Models',
    models,
  );
  const inactive = name !== versions.active;
  const action = await choose(client, await titleOf(versions, name), [
    ...(inactive ? [{ label: 'Switch to it', value: 'use' }] : []),
    { label: 'Show its card', value: 'card' },
    ...(name === BASE && versions.folderOf(BASE) !== STARTER_MODEL
      ? [{ label: 'Go back to the starter', value: 'starter' }]
      : []),
    ...(name === BASE
      ? [{ label: 'Choose another base model…', value: 'base' }]
      : inactive
        ? [{ label: 'Delete it…', value: 'delete' }]
        : []),
  ]);
  if (action === 'card') return join(versions.folderOf(name), 'README.md');
  if (action === 'starter') versions.setBase();
  if (action === 'use' || action === 'starter') {
    versions.activate(name);
    await announceActive(workspace, root);
  }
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
    const { encoding, device, retrain, pass, liveLearning } = workspace.settings;
    const { error } = trainingSettings.safeParse(retrain.settings);
    if (error) throw new Refusal(`Cannot use chronolens.retrain.settings: ${describeIssue(error)}.`);
    const signal = signalOf(token);
    const request = { folder, pass, annotator, encoding, liveLearning, ...retrain, seed: 1 };
    const onProgress = (progress: RetrainProgress): void => client.notify('chronolens/retrainProgress', progress);
    const report = await whileRetraining(folder, () => startRetraining(request, device, onProgress, signal)).finally(
      () => workspace.poll(),
    );
    if (!report) client.tell('Info', 'Retraining was cancelled. The active model and live learning are as they were.');
    if (report?.verdict === 'better') await announceActive(workspace, folder);
    return report;
  });
  client.handle('chronolens/largeEncoder', () => {
    const pin = readPin(LARGE_PARTS);
    return { name: pin.name, megabytes: megabytesOf(pin), files: filesOf(pin) };
  });
  client.handle('chronolens/getLargeModel', async ({ from, proxy, ...where }, token) => {
    const folder = folderOf(workspace, where);
    const request = { folder, parts: LARGE_PARTS, from, proxy };
    const onProgress = (progress: BuildProgress): void => client.notify('chronolens/buildProgress', progress);
    if (await whileRetraining(folder, () => getLargeModel(request, onProgress, signalOf(token)))) {
      workspace.poll();
      await announceActive(workspace, folder);
    }
    return null;
  });
  client.handle('chronolens/useModel', async (where) => {
    const folder = folderOf(workspace, where);
    ModelVersions.near(folder).activate(where.name);
    workspace.poll();
    await announceActive(workspace, folder);
    return null;
  });
  client.handle('chronolens/rollBack', async (where) => {
    const folder = folderOf(workspace, where);
    const name = ModelVersions.near(folder).rollBack();
    workspace.poll();
    await announceActive(workspace, folder);
    return name;
  });
  client.handle('chronolens/startAfresh', (where) => {
    const folder = folderOf(workspace, where);
    new LearningFiles(folder, workspace.annotator).startAfresh();
    workspace.learningOf(folder)?.follow();
    return null;
  });
  client.handle('chronolens/manageModels', (where) =>
    manage(workspace, folderOf(workspace, where))
      .catch((error: unknown) => (error instanceof Dismissed ? null : Promise.reject(error as Error)))
      .finally(() => workspace.poll()),
  );
}
