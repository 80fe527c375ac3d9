import { messageOf } from '../../core/base/errors';
import { plural } from '../../core/base/plural';
import { readModelConfig } from '../../model/runtime/modelFolder';
import { loadCard } from '../../model/training/card';
import { BASE, LARGE, type ModelVersions } from './modelVersions';

export interface ModelSummary {
  readonly name: string;
  readonly title: string;
  readonly active: boolean;
  readonly description: string;
}

/** A model's name as people see it. The base goes by its own, as in the status bar, unless that cannot be read. */
export function titleOf(versions: ModelVersions, name: string): Promise<string> {
  return readModelConfig(versions.folderOf(name)).then(
    (config) => (name === BASE ? config.name : name),
    () => name,
  );
}

async function describe(versions: ModelVersions, name: string): Promise<string> {
  const folder = versions.folderOf(name);
  if (name === BASE) return `${(await readModelConfig(folder)).name}, which every retraining starts from`;
  if (name === LARGE) return 'not in use; switching to it makes it the base';
  const { created, data, scores } = loadCard(folder);
  const heldOut =
    'held out' in scores
      ? `, CONTAINS F1 ${scores['held out'].contains.toFixed(3)} on ${data['held out'].notes} held out`
      : '';
  return `${created.slice(0, 10)}, ${plural(data.training.notes, 'corrected note')}${heldOut}`;
}

/** Newest first. */
export function listModels(versions: ModelVersions): Promise<ModelSummary[]> {
  return Promise.all(
    versions.choices().map(async (name) => ({
      name,
      title: await titleOf(versions, name),
      active: name === versions.active,
      description: await describe(versions, name).catch(messageOf),
    })),
  );
}
