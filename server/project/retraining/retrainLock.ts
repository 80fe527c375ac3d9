// Two retrainings of one workspace would take the same version number, and each other's cores.
import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { ifPossible } from '../../storage/retry';
import { removeFile } from '../../storage/save';
import { takeLongLock } from '../../storage/saveLock';

const LOCK = '.chronolens-retraining.lock';
const HEARTBEAT_MILLISECONDS = 10_000;
const STALE_MILLISECONDS = 120_000;

/** The holder renews the lock's date, so one that a crash on another machine left behind runs out. */
export async function whileRetraining<T>(folder: string, work: () => Promise<T>): Promise<T> {
  if (!existsSync(folder)) throw new Refusal(`There is no folder ${folder}.`);
  const path = join(folder, LOCK);
  if (!takeLongLock(path, STALE_MILLISECONDS))
    throw new Refusal(`A retraining is already running in ${folder}. Wait for it to end.`);
  const heartbeat = setInterval(
    () => ifPossible(() => utimesSync(path, new Date(), new Date())),
    HEARTBEAT_MILLISECONDS,
  );
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    ifPossible(() => removeFile(path));
  }
}
