// The editor's retraining, in a process of its own so that annotating goes on. Killing it is a safe way to cancel.
import { constants, getPriority, setPriority } from 'node:os';
import { complaintOf } from '../../core/base/refusal';
import { serveParent } from '../../model/runtime/childProcess';
import { chooseDevice } from '../../model/runtime/device';
import { BASE, ModelVersions } from '../models/modelVersions';
import { retrain } from './retrain';
import type { RetrainApi, RetrainCallbacks } from './startRetraining';

// Raising a priority that is already lower would be refused.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

const api: RetrainApi = {
  async retrain(request, choice) {
    const { device } = await chooseDevice(choice, new ModelVersions(request.folder).folderOf(BASE));
    return retrain(request, device, (progress) => void parent.onProgress.asEvent(progress));
  },
};
const parent = serveParent<RetrainApi, RetrainCallbacks>(api, (error) => complaintOf(error).message);
