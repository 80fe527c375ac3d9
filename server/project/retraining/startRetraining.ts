import { Refusal } from '../../core/base/refusal';
import { ProcessEnded, startChild } from '../../model/runtime/childProcess';
import type { DeviceChoice } from '../../model/runtime/device';
import type { RetrainProgress, RetrainReport } from './report';
import type { RetrainRequest } from './retrain';

export interface RetrainApi {
  retrain(request: RetrainRequest, device: DeviceChoice): Promise<RetrainReport>;
}

export interface RetrainCallbacks {
  onProgress(progress: RetrainProgress): void;
}

/** Resolves to null if it was cancelled. */
export async function startRetraining(
  request: RetrainRequest,
  device: DeviceChoice,
  onProgress: RetrainCallbacks['onProgress'],
  signal: AbortSignal,
): Promise<RetrainReport | null> {
  const { rpc, kill } = startChild<RetrainApi>('retrain', signal, { onProgress } satisfies RetrainCallbacks);
  try {
    return await rpc.retrain(request, device).finally(kill);
  } catch (error) {
    if (!(error instanceof ProcessEnded)) throw error;
    if (signal.aborted) return null;
    throw new Refusal(`Retraining ended early (${error.exit}). The active model is unchanged.`);
  }
}
