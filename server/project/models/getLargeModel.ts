import { Refusal } from '../../core/base/refusal';
import { ProcessEnded, startChild } from '../../model/runtime/childProcess';
import type { OnProgress } from '../../model/runtime/pinnedEncoder';
import type { BuildRequest } from './buildLargeModel';
import { LARGE, ModelVersions } from './modelVersions';

export interface GetRequest extends BuildRequest {
  /** The editor's own setting, which wins over the environment's. */
  readonly proxy?: string;
}

export interface BuilderApi {
  build(request: GetRequest): Promise<void>;
}

export interface BuilderCallbacks {
  readonly onProgress: OnProgress;
}

/**
 * Builds it and makes it the base and the active model. False if it was cancelled. Only this process switches models, so
 * whatever becomes of the builder changes nothing. Whoever calls this holds `whileRetraining`.
 */
export async function getLargeModel(
  request: GetRequest,
  onProgress: OnProgress,
  signal?: AbortSignal,
): Promise<boolean> {
  const { rpc, kill } = startChild<BuilderApi>('builder', signal, { onProgress } satisfies BuilderCallbacks);
  try {
    await rpc.build(request).finally(kill);
  } catch (error) {
    if (!(error instanceof ProcessEnded)) throw error;
    if (signal?.aborted) return false;
    throw new Refusal(`Building the large model ended early (${error.exit}). The active model is unchanged.`, {
      advice: 'It needs about 2 GB of free memory.',
    });
  }
  new ModelVersions(request.folder).activate(LARGE);
  return true;
}
