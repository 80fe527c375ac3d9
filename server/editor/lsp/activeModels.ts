// The model that each workspace folder gets its suggestions from. Folders with the same one share its process.
import { resolve } from 'node:path';
import { complaintOf, unlessRefused } from '../../core/base/refusal';
import { UncertaintyOrder } from '../../project/progress/nextNote';
import { BASE, LARGE, ModelVersions } from '../../project/models/modelVersions';
import type { Settings } from '../../project/settings';
import { STARTER_MODEL } from '../../model/runtime/install';
import { ModelClient, type ModelStatus } from '../../model/runtime/modelClient';
import { Client } from './client';

export interface ActiveModel {
  readonly folder: string;
  readonly suggester: ModelClient;
  readonly order: UncertaintyOrder;
}

/** False once someone has got the large model there, or has chosen another base. */
function hasOnlyStarter(root: string): boolean {
  const versions = ModelVersions.near(root);
  return versions.folderOf(BASE) === STARTER_MODEL && !versions.choices().includes(LARGE);
}

export class ActiveModels {
  private readonly models = new Map<string, ActiveModel>();
  /** The last problem that was told of each model or index. */
  private readonly told = new Map<string, string | undefined>();

  constructor(private readonly client: Client) {}

  /** Nothing loads until a note needs it. */
  of(root: string | undefined, { model: named, device }: Settings): ActiveModel {
    const folder = named ? resolve(root ?? '', named) : this.activeIn(root);
    const key = `${device} ${folder}`;
    let model = this.models.get(key);
    if (!model) {
      const suggester = new ModelClient(folder, device, (status) => {
        this.report(folder, status);
        // Only `auto` checks the GPU.
        const hasPassed = device === 'auto' && status.state === 'ready' && status.device === 'gpu';
        if (hasPassed && !named && root !== undefined && unlessRefused(() => hasOnlyStarter(root)))
          this.client.notify('chronolens/suitsLargeModel', { path: root });
      });
      model = { folder, suggester, order: new UncertaintyOrder(suggester) };
      this.models.set(key, model);
    }
    return model;
  }

  closeAllBut(kept: readonly ActiveModel[]): void {
    for (const [key, model] of this.models) {
      if (kept.includes(model)) continue;
      model.suggester.close();
      this.models.delete(key);
      this.told.delete(model.folder);
    }
  }

  private activeIn(root: string | undefined): string {
    if (root === undefined) return STARTER_MODEL;
    try {
      const versions = ModelVersions.near(root);
      return versions.folderOf(versions.active);
    } catch (error) {
      this.tellOnce(root, complaintOf(error).message);
      return STARTER_MODEL;
    }
  }

  private tellOnce(subject: string, problem: string | undefined): void {
    if (problem && problem !== this.told.get(subject)) this.client.tell('Error', problem);
    this.told.set(subject, problem);
  }

  private report(folder: string, status: ModelStatus): void {
    const state =
      status.state === 'ready'
        ? { state: status.state, name: status.name, device: status.device, message: status.reason }
        : status;
    this.client.notify('chronolens/model', { ...state, folder });
    if (status.state === 'ready') this.tellOnce(folder, undefined);
    if (status.state === 'failed')
      this.tellOnce(folder, `No suggestions can be made, though annotating by hand still works. ${status.message}`);
  }
}
