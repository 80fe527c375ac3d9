// The editor's retraining, in a process of its own so that annotating goes on. Killing it is a safe way to cancel.
import { constants, getPriority, setPriority } from 'node:os';
import { complaintOf } from '../../core/base/refusal';
import { chooseDevice, type DeviceChoice } from '../../model/runtime/device';
import { retrain, type RetrainRequest } from './retrain';
import type { RetrainMessage } from './startRetraining';

function send(message: RetrainMessage, then?: () => void): void {
  process.send?.(message, undefined, undefined, then);
}

async function run(request: RetrainRequest, choice: DeviceChoice): Promise<RetrainMessage> {
  try {
    const { device } = await chooseDevice(choice);
    return { report: await retrain(request, device, (progress) => send({ progress })) };
  } catch (error) {
    return { error: complaintOf(error).message };
  }
}

// Raising a priority that is already lower would be refused.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
process.on('disconnect', () => process.exit());
process.once('message', ({ request, device }: { request: RetrainRequest; device: DeviceChoice }) => {
  void run(request, device).then((message) => send(message, () => process.disconnect()));
});
