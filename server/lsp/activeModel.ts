// The model that open notes get their suggestions from.
import { resolve } from 'node:path';
import type { Mention } from '../annotation/annotations';
import type { Relating, Tagging } from '../annotation/candidates';
import { messageOf } from '../base/errors';
import { UncertaintyOrder } from '../corpus/nextNote';
import { ModelVersions } from '../project/modelVersions';
import type { Settings } from '../project/settings';
import type { DeviceChoice } from '../runtime/device';
import { STARTER_MODEL } from '../runtime/install';
import { ModelClient, type Ask, type ModelStatus } from '../runtime/modelClient';
import type { ModelInfo, Suggester } from '../session/modelSource';
import type { Client } from './client';

export class ActiveModel implements Suggester {
  order = new UncertaintyOrder(this);
  private indexProblem?: string;
  private failure?: string;
  private current?: { folder: string; device: DeviceChoice; model: ModelClient };

  constructor(
    private readonly client: Client,
    private readonly root: string | undefined,
  ) {}

  /** Returns whether that is another model or device than before. Nothing loads until a note needs it. */
  choose({ model: named, device }: Settings): boolean {
    const folder = named ? resolve(this.root ?? '', named) : this.workspaceModel();
    if (this.current?.folder === folder && this.current.device === device) return false;
    this.close();
    this.order = new UncertaintyOrder(this);
    this.current = { folder, device, model: new ModelClient(folder, device, (status) => this.report(status)) };
    return true;
  }

  describe(): Promise<ModelInfo> {
    return this.model().describe();
  }

  tag(text: string, ask?: Ask): Promise<Tagging> {
    return this.model().tag(text, ask);
  }

  relate(text: string, mentions: readonly Mention[], ask?: Ask): Promise<Relating> {
    return this.model().relate(text, mentions, ask);
  }

  close(): void {
    this.current?.model.close();
  }

  private workspaceModel(): string {
    try {
      const versions = this.root === undefined ? undefined : ModelVersions.near(this.root);
      return versions?.folderOf(versions.active) ?? STARTER_MODEL;
    } catch (error) {
      if (messageOf(error) !== this.indexProblem) this.client.tell('Error', (this.indexProblem = messageOf(error)));
      return STARTER_MODEL;
    }
  }

  private model(): ModelClient {
    if (!this.current) throw new Error('No model has been chosen.');
    return this.current.model;
  }

  private report(status: ModelStatus): void {
    this.client.notify(
      'chronolens/model',
      status.state === 'ready'
        ? { state: 'ready', name: status.name, device: status.device, message: status.reason }
        : status,
    );
    if (status.state === 'loading') return;
    const failure = status.state === 'failed' ? status.message : undefined;
    if (failure && failure !== this.failure)
      this.client.tell('Error', `No suggestions can be made, though annotating by hand still works. ${failure}`);
    this.failure = failure;
  }
}
