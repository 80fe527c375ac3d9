// The child process that holds the model. ONNX Runtime blocks while it runs, and a GPU driver can crash.
import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { unlessRefused } from '../../core/base/refusal';
import { serveParent } from '../../model/runtime/childProcess';
import { chooseDevice } from '../../model/runtime/device';
import type { Changes, Learned, Learner, ModelApi } from '../../model/runtime/modelClient';
import { loadModel } from '../../model/runtime/modelFolder';
import { Predictor } from '../../model/runtime/predictor';
import { Turns } from '../../model/runtime/turns';
import { LiveLearning } from './liveLearning';

const CACHED_WORDS = 200_000;
/** One for each workspace folder that is being worked in. */
const LEARNERS = 3;
/** The cache is saved once learning has rested for this long. */
const REST_MILLISECONDS = 2000;

interface Learning {
  readonly live: LiveLearning;
  saving?: NodeJS.Timeout;
  /** The revision that is saved, or about to be. */
  saved?: string;
}

const turns = new Turns();
const learners = new LRUCache<string, Learning>({ max: LEARNERS });
let loaded: Predictor;

function learningOf(learner: Learner): Learning {
  const key = JSON.stringify(learner);
  const known = learners.get(key);
  if (known) return known;
  const learning = { live: new LiveLearning(loaded, learner) };
  unlessRefused(() => learning.live.loadCache());
  learners.set(key, learning);
  return learning;
}

async function learn(
  learner: Learner,
  { paths, anywhere, hasEdited }: Changes,
  waitForTurn: () => Promise<void>,
): Promise<Learned> {
  const learning = learningOf(learner);
  if (anywhere) learning.live.readAllAgain();
  // A request can only take its turn once it has been read.
  const pause = (): Promise<void> => setImmediate().then(waitForTurn);
  const learned = await learning.live.update(paths, pause);
  void learning.live.prepare(pause);
  if (learned.revision !== learning.saved && (hasEdited || learning.live.hasCache)) {
    clearTimeout(learning.saving);
    learning.saving = setTimeout(() => unlessRefused(() => learning.live.saveCache()), REST_MILLISECONDS);
    learning.saved = learned.revision;
  }
  return learned;
}

function predictorOf(learner: Learner | undefined): Predictor {
  return learner ? learningOf(learner).live.predictor : loaded;
}

serveParent<ModelApi>({
  async load(folder, device) {
    const [chosen, model] = await Promise.all([chooseDevice(device, folder), loadModel(folder)]);
    loaded = await Predictor.open(model, chosen.device, { cachedWords: CACHED_WORDS });
    // A large model takes seconds to get ready, which belong to loading and not to the first note.
    if (chosen.device === 'cpu') await loaded.scorer.prepare();
    return { name: model.config.name, thresholds: model.config.thresholds, ...chosen };
  },
  learn: (job, learner, changes) => turns.run(job, true, (wait) => learn(learner, changes, wait)),
  tag: (job, text, { learner, background = false, within }) =>
    turns.run(job, background, (beforeBatch) => predictorOf(learner).tag(text, { within, beforeBatch })),
  relate: (job, text, mentions, { learner, background = false, ...ask }) =>
    turns.run(job, background, (beforeBatch) => predictorOf(learner).relate(text, mentions, { ...ask, beforeBatch })),
  cancel: (job) => turns.cancel(job),
});
