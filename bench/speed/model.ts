// The model's speed: beside its peers, beside one pass per pair, and what its lower precision costs.
import { groupByLength } from '../../server/model/network/batch';
import type { ModelConfig } from '../../server/model/network/config';
import { jointLoss, onePass } from '../../server/model/network/heads';
import { initialWeights, type Model } from '../../server/model/network/model';
import { relationWindows } from '../../server/model/network/multiPass';
import { Random } from '../../server/model/network/random';
import {
  encodeSections,
  modelledMentions,
  placeEntities,
  taggingWindows,
  tokenCount,
  type Window,
} from '../../server/model/network/windows';
import { Predictor } from '../../server/model/runtime/predictor';
import { Scorer, type ScorerOptions } from '../../server/model/runtime/scorer';
import type { Device } from '../../server/model/runtime/session';
import { countWords } from '../../server/core/text/words';
import { assess } from '../../server/model/training/assess';
import { Dataset } from '../../server/model/training/dataset';
import { trainingSettings } from '../../server/model/training/settings';
import { readStarterCorpus } from '../../server/model/training/starterCorpus';
import { Stepper } from '../../server/model/training/stepper';
import type { Objective } from '../../server/model/training/trainingGraph';
import { predict, predictBefore } from './archive';
import { operationsIn, peak } from './peak';
import type { Jobs, Peer } from './peer';
import { mapValues, race } from './timing';

export interface Setup {
  readonly folder: string;
  readonly model: Model;
  readonly texts: readonly string[];
  readonly device: Device;
  readonly rounds: number;
  readonly peer?: Peer;
  /** The command line of another build. */
  readonly before?: string;
}

/** How much work one round has, and how large a batch is. */
const SIZES: Record<Device, { characters: number; notes: number; batchTokens: number }> = {
  cpu: { characters: 20_000, notes: 40, batchTokens: 768 },
  gpu: { characters: 600_000, notes: 400, batchTokens: 8192 },
};

/** In words. */
const LONG_NOTE = 300;

const tokensIn = (windows: readonly Window[]): number => windows.reduce((sum, window) => sum + tokenCount(window), 0);

/** Each one's rate, and that of `own` over the best peer's. */
async function rates(
  own: Jobs,
  peers: Jobs | undefined,
  amount: number,
  rounds: number,
): Promise<Record<string, number>> {
  const all = mapValues(await race({ ...own, ...peers }, rounds), (taken) => (1000 * amount) / taken);
  const best = peers && Math.max(...Object.keys(peers).map((name) => all[name]));
  return { ...all, ...(best && { ratioToBest: all[Object.keys(own)[0]] / best }) };
}

async function scoring(
  { model, device }: Setup,
  windows: readonly Window[],
  options?: ScorerOptions,
): Promise<() => Promise<void>> {
  const scorer = await Scorer.open(model, device, options);
  const batches = scorer.batches(windows);
  await scorer.score(batches[0]);
  return async () => {
    for (const batch of batches) await scorer.score(batch);
  };
}

/** Tokens per second of the pass that finds entities, which is plain BERT and a linear layer, as the peer is. */
export async function inference(setup: Setup): Promise<object> {
  const { model, device, peer } = setup;
  const { characters, batchTokens } = SIZES[device];
  const windows = encodeSections(setup.texts.join('\n').slice(0, characters), model.tokenizer, model.config).flatMap(
    (section) => taggingWindows(section, model.config, { overlap: 0 }),
  );
  const own = { shipped: await scoring(setup, windows), fp32: await scoring(setup, windows, { precision: 'fp32' }) };
  const peers = await peer?.jobs(model, groupByLength(windows, tokenCount, batchTokens), false);
  const found = await rates(own, peers, tokensIn(windows), setup.rounds);
  if (device === 'gpu') return found;
  const operations = (operationsIn(windows, model.config) * found.shipped) / tokensIn(windows);
  return { ...found, shareOfPeak: operations / (await peak()) };
}

/**
 * Whole notes per second from raw text to files, with the command's start. The peer is already running, and only encodes the
 * windows of both passes, note by note in batches.
 */
export async function notes(setup: Setup): Promise<object> {
  const { model, texts, device, rounds, peer } = setup;
  const shortest = texts.some((text) => countWords(text) >= LONG_NOTE) ? LONG_NOTE : 0;
  const some = texts.filter((text) => countWords(text) >= shortest).slice(0, SIZES[device].notes);
  const predictor = await Predictor.open(model, device);
  const { overlap, taggingOverlap } = model.config.architecture;
  const batches: Window[][] = [];
  for (const text of some) {
    const mentions = modelledMentions((await predictor.tag(text)).mentions, text);
    const windows = encodeSections(text, model.tokenizer, model.config).flatMap((section) => [
      ...taggingWindows(section, model.config, { overlap: taggingOverlap }),
      ...relationWindows(section, placeEntities(section, mentions), model, { overlap }),
    ]);
    batches.push(...groupByLength(windows, tokenCount, SIZES[device].batchTokens));
  }
  await predictor.close();
  const own = {
    predict: () => predict(setup, some),
    ...(setup.before && { before: () => predictBefore(setup, some) }),
  };
  const words = some.reduce((sum, text) => sum + countWords(text), 0) / some.length;
  return { words, ...(await rates(own, await peer?.jobs(model, batches, false), some.length, rounds)) };
}

/**
 * Tokens per second of whole steps. Chronolens's have entity-aware attention and every head; the peer's have neither. The
 * starter runs its upper layers twice, for tags and for links. `eachLayerOnce` has no shared layers, as from a plain BERT.
 */
export async function training({ model, device, rounds, peer }: Setup): Promise<object> {
  const settings = trainingSettings.parse({ batchTokens: SIZES[device].batchTokens });
  const [random, dataset] = [new Random(1), new Dataset(readStarterCorpus('hospital').dev, model, settings)];
  const batches = dataset.epoch(random).slice(0, 5);
  const windows = batches.map((batch) => batch.map(({ window }) => window));
  const steppers: Stepper[] = [];
  const stepping = async (sharedLayers: number): Promise<() => Promise<void>> => {
    const config = { ...model.config, architecture: { ...model.config.architecture, sharedLayers } };
    const objective: Objective = { loss: (scope) => jointLoss(onePass(scope, config)), lookups: ['words'] };
    const stepper = await Stepper.open(objective, { tensors: model.weights, steps: 0 }, settings, device);
    steppers.push(stepper);
    return async () => {
      for (const batch of batches) await stepper.step(dataset.step(batch, random), 0.1, random);
    };
  };
  const own = { eachLayerOnce: await stepping(0), shipped: await stepping(model.config.architecture.sharedLayers) };
  await race(own, 1);
  const found = await rates(own, await peer?.jobs(model, windows, true), tokensIn(windows.flat()), rounds);
  for (const stepper of steppers) await stepper.close();
  return found;
}

/** The same pairs and the same encoder. The multi-pass head is untrained, which changes no timing. */
export async function passes(setup: Setup): Promise<object> {
  const { model, device } = setup;
  const text = setup.texts.join('\n').slice(0, SIZES[device].characters / 8);
  const finder = await Predictor.open(model, device);
  const mentions = modelledMentions((await finder.tag(text)).mentions, text);
  await finder.close();
  const config: ModelConfig = {
    ...model.config,
    architecture: {
      ...model.config.architecture,
      pairTags: 'words',
      context: 'cls',
      maxDistance: 0,
      typeEmbeddings: false,
      sharedLayers: 0,
      chains: false,
    },
  };
  const multi = {
    ...model,
    config,
    weights: initialWeights((scope) => onePass(scope, config), model.weights, new Random(1)),
  };
  const [one, many] = [model, multi].map((each) =>
    encodeSections(text, each.tokenizer, each.config).flatMap((section) =>
      relationWindows(section, placeEntities(section, mentions), each, each.config.architecture),
    ),
  );
  const times = await race(
    {
      onePass: await scoring(setup, one),
      multiPass: await scoring({ ...setup, model: multi }, many, { batchTokens: SIZES[device].batchTokens }),
    },
    Math.min(3, setup.rounds),
  );
  return {
    characters: text.length,
    entities: mentions.length,
    pairs: many.length,
    tokens: { onePass: tokensIn(one), multiPass: tokensIn(many) },
    milliseconds: times,
    ratio: times.multiPass / times.onePass,
  };
}

/** F1 on the starter's test notes, as shipped on this device and in fp32 on the CPU. */
export async function precision({ model, device }: Setup): Promise<object> {
  const { test } = readStarterCorpus();
  return {
    shipped: (await assess(model, test, device)).scores,
    fp32: (await assess(model, test, 'cpu', { precision: 'fp32' })).scores,
  };
}
