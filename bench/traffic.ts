// Counts the bytes moved and the dispatches of each prediction batch and each training step on WebGPU:
// npm run bench:traffic -- [--model <dir>] [predict] [train]
// The counts do not depend on the adapter's speed, so a software driver will do.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type * as Ort from 'onnxruntime-node';
import { jointLoss, onePass } from '../server/model/network/heads';
import { Random } from '../server/model/network/random';
import { STARTER_MODEL } from '../server/model/runtime/install';
import { loadModel } from '../server/model/runtime/modelFolder';
import { Predictor } from '../server/model/runtime/predictor';
import { Dataset } from '../server/model/training/dataset';
import { trainingSettings } from '../server/model/training/settings';
import { readStarterCorpus } from '../server/model/training/starterCorpus';
import { Stepper } from '../server/model/training/stepper';
import type { Objective } from '../server/model/training/trainingGraph';

const CHARACTERS = 300;
const STEP_TOKENS = 256;

interface Run {
  readonly outputs: readonly string[];
  readonly bytesUp: number;
  readonly bytesDown: number;
  dispatches?: number;
  /** Within the graph, for operators that WebGPU leaves to the CPU. Their bytes are not counted. */
  hostCopies?: number;
}

interface ProfileEvent {
  readonly cat: string;
  readonly name: string;
  readonly args?: { readonly op_name?: string };
}

const bytesOnHost = (tensors: Record<string, Ort.Tensor>): number =>
  Object.values(tensors).reduce(
    (sum, tensor) => sum + (tensor.location === 'cpu' ? (tensor.data as Uint8Array).byteLength : 0),
    0,
  );

process.env.ORT_DISABLE_TELEMETRY = '1';
const { InferenceSession } = (await import('onnxruntime-node')).default;
const create = InferenceSession.create.bind(InferenceSession);
const runs: Run[] = [];
const profiles: (() => void)[] = [];

// ONNX Runtime's profile has an `Api` event for each dispatch. A session's runs all have the same ones.
InferenceSession.create = (async (onnx: Uint8Array, options: Ort.InferenceSession.SessionOptions) => {
  const folder = mkdtempSync(join(tmpdir(), 'chronolens-profile-'));
  const session = await create(onnx, { ...options, enableProfiling: true, profileFilePrefix: join(folder, 'p') });
  const [run, own] = [session.run.bind(session), [] as Run[]];
  session.run = async (feeds: Record<string, Ort.Tensor>) => {
    const outputs = await run(feeds);
    const counted = { outputs: session.outputNames, bytesUp: bytesOnHost(feeds), bytesDown: bytesOnHost(outputs) };
    own.push(counted);
    runs.push(counted);
    return outputs;
  };
  profiles.push(() => {
    session.endProfiling();
    const events = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8')) as ProfileEvent[];
    rmSync(folder, { recursive: true });
    const perRun = (isCounted: (event: ProfileEvent) => boolean | undefined): number =>
      events.filter(isCounted).length / own.length;
    for (const each of own) {
      each.dispatches = perRun(({ cat }) => cat === 'Api');
      each.hostCopies = perRun(({ args }) => args?.op_name?.startsWith('Memcpy'));
    }
  });
  return session;
}) as typeof create;

function report(label: (run: Run) => string): void {
  for (const end of profiles.splice(0)) end();
  for (const run of runs.splice(0)) console.log(JSON.stringify({ run: label(run), ...run, outputs: undefined }));
}

const { values, positionals } = parseArgs({ options: { model: { type: 'string' } }, allowPositionals: true });
const model = await loadModel(values.model ?? STARTER_MODEL);
const { dev } = readStarterCorpus();
const parts = positionals.length > 0 ? positionals : ['predict', 'train'];

if (parts.includes('predict')) {
  const predictor = await Predictor.open(model, 'gpu');
  // Opening it tried a word.
  runs.length = 0;
  const text = dev.map((note) => note.text).join('\n');
  await predictor.annotate('note', text.slice(0, CHARACTERS));
  const passes = { vectors: 'shared layers', tags: 'tagging', pairs: 'relating', both: 'joining vectors' };
  report(({ outputs }) => {
    const pass = Object.entries(passes).find(([output]) => outputs.includes(output))?.[1];
    return `${pass}, ${predictor.scorer.precision}`;
  });
  await predictor.close();
}

if (parts.includes('train')) {
  const settings = trainingSettings.parse({ batchTokens: STEP_TOKENS });
  const [random, dataset] = [new Random(1), new Dataset(dev, model, settings)];
  const objective: Objective = { loss: (scope) => jointLoss(onePass(scope, model.config)), lookups: ['words'] };
  const stepper = await Stepper.open(objective, { tensors: model.weights, steps: 0 }, settings, 'gpu');
  const batch = dataset.epoch(random).find(([{ window }]) => window.entities.length > 0) ?? [];
  await stepper.step(dataset.step(batch, random), 0.1, random);
  // The first step took the weights to the device.
  runs.length = 0;
  const loss = await stepper.step(dataset.step(batch, random), 0.1, random);
  report(() => `training step, loss ${loss.toFixed(4)}`);
  await stepper.close();
}
