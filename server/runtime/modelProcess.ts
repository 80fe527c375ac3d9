// The child process that holds the model. ONNX Runtime blocks while it runs, and a GPU driver can crash.
import { messageOf } from '../annotation/errors';
import { chooseDevice } from './device';
import type { ModelReply, ModelRequest, RunningModel } from './modelClient';
import { loadModel } from './modelFolder';
import { Predictor } from './predictor';

let predictor: Predictor;

async function answer(request: ModelRequest): Promise<unknown> {
  if (request.method === 'tag') return predictor.tag(request.text);
  if (request.method === 'relate') return predictor.relate(request.text, request.mentions);
  const [model, chosen] = await Promise.all([loadModel(request.folder), chooseDevice(request.device)]);
  predictor = await Predictor.open(model, chosen.device);
  return { name: model.config.name, thresholds: model.config.thresholds, ...chosen } satisfies RunningModel;
}

let queue = Promise.resolve();
process.on('message', ({ id, request }: { id: number; request: ModelRequest }) => {
  const reply = (message: ModelReply): void => void process.send?.(message);
  queue = queue
    .then(() => answer(request))
    .then(
      (result) => reply({ id, result }),
      (error: unknown) => reply({ id, error: messageOf(error) }),
    );
});
process.on('disconnect', () => process.exit());
