// The child process that holds the model. ONNX Runtime blocks while it runs, and a GPU driver can crash.
import { messageOf } from '../base/errors';
import { chooseDevice } from './device';
import type { ModelMessage, ModelReply, ModelRequest, RunningModel } from './modelClient';
import { loadModel } from './modelFolder';
import { Predictor } from './predictor';
import { Turns } from './turns';

const CACHED_WINDOWS = 2000;

const turns = new Turns();
let predictor: Predictor;

async function answer(id: number, request: ModelRequest): Promise<unknown> {
  if (request.method !== 'load') {
    const { text, within, dating, background = false } = request;
    return turns.run<unknown>(id, background, (beforeBatch) =>
      request.method === 'tag'
        ? predictor.tag(text, { within, beforeBatch })
        : predictor.relate(text, request.mentions, { within, dating, beforeBatch }),
    );
  }
  const [chosen, model] = await Promise.all([chooseDevice(request.device), loadModel(request.folder)]);
  predictor = await Predictor.open(model, chosen.device, { cachedWindows: CACHED_WINDOWS });
  return { name: model.config.name, thresholds: model.config.thresholds, ...chosen } satisfies RunningModel;
}

process.on('message', ({ id, request }: ModelMessage) => {
  if (request === 'cancel') return turns.cancel(id);
  const reply = (message: ModelReply): void => void process.send?.(message);
  answer(id, request).then(
    (result) => reply({ id, result }),
    (error: unknown) => reply({ id, error: messageOf(error) }),
  );
});
process.on('disconnect', () => process.exit());
