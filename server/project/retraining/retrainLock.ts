// Two retrainings of one workspace would take the same version number, and each other's cores. Getting the large model
// takes this lock too, since it would change the base under a retraining.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { whileLongLocked } from '../../storage/saveLock';

const LOCK = '.chronolens-retraining.lock';

export async function whileRetraining<T>(folder: string, work: () => Promise<T>): Promise<T> {
  if (!existsSync(folder)) throw new Refusal(`There is no folder ${folder}.`);
  return whileLongLocked(
    join(folder, LOCK),
    `A retraining is already running in ${folder}, or the large model is being built there. Wait for it to end.`,
    work,
  );
}
