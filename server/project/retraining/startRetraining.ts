import { fork } from 'node:child_process';
import { Refusal } from '../../core/base/refusal';
import type { DeviceChoice } from '../../model/runtime/device';
import { bundlePath } from '../../model/runtime/install';
import type { RetrainProgress, RetrainReport } from './report';
import type { RetrainRequest } from './retrain';

export type RetrainMessage = { progress: RetrainProgress } | { report: RetrainReport } | { error: string };

/** Resolves to null if it was cancelled. */
export function startRetraining(
  request: RetrainRequest,
  device: DeviceChoice,
  onProgress: (progress: RetrainProgress) => void,
  signal: AbortSignal,
): Promise<RetrainReport | null> {
  return new Promise((resolve, reject) => {
    const child = fork(bundlePath('retrain'), { execArgv: [], stdio: ['ignore', 'ignore', 'ignore', 'ipc'], signal });
    const ended = (cause: string): void =>
      signal.aborted
        ? resolve(null)
        : reject(new Refusal(`Retraining ended early (${cause}). The active model is unchanged.`));
    child.on('message', (message: RetrainMessage) => {
      if ('progress' in message) onProgress(message.progress);
      else if ('report' in message) resolve(message.report);
      else reject(new Refusal(message.error));
    });
    child
      .on('error', (error) => ended(error.message))
      .on('close', (code, killedBy) => ended(killedBy ?? `exit code ${code}`));
    child.send({ request, device });
  });
}
