// Continued masked-language-model training on unlabelled notes.
import { Refusal } from '../../core/base/refusal';
import { zeros } from '../graph/graph';
import { groupByLength, makeBatch } from '../network/batch';
import { jointLoss } from '../network/heads';
import { maskedWords } from '../network/maskedWords';
import { initialWeights, isPretrained, type Model } from '../network/model';
import { Random } from '../network/random';
import { encodeSections, taggingWindows, tokenCount, type Window } from '../network/windows';
import type { Device } from '../runtime/session';
import { Epochs, type TrainingProgress } from './epochs';
import type { TrainingSettings } from './settings';
import { Stepper, weightsOf, type Step } from './stepper';
import type { Objective } from './trainingGraph';

const MASKED_SHARE = 0.15;
const CANDIDATES = 1024;

/** Of the chosen tokens, 80% become [MASK], 10% another word piece, and 10% stay (Devlin et al. 2019). */
function maskedStep(
  windows: readonly Window[],
  { config, tokenizer }: Model,
  vocabulary: readonly number[],
  random: Random,
): Step {
  const {
    ids,
    inputs,
    sizes: { B, T },
  } = makeBatch(windows, tokenizer, config);
  const positions = random.shuffled(
    [...ids.keys()].filter((i) => ids[i] >= 0 && ids[i] !== tokenizer.cls && ids[i] !== tokenizer.sep),
  );
  const chosen = positions.slice(0, Math.ceil(MASKED_SHARE * positions.length));
  const candidates = [...new Set([...chosen.map((i) => ids[i]), ...random.shuffled(vocabulary).slice(0, CANDIDATES)])];
  const [M, N, C] = [chosen.length, B * T, candidates.length];
  const [pool, allowed, weights] = [zeros(M, N), zeros(M, C), zeros(M, 1)];
  weights.data.fill(1 / M);
  chosen.forEach((position, m) => {
    pool.data[m * N + position] = 1;
    allowed.data[m * C + candidates.indexOf(ids[position])] = 1;
    const draw = random.next();
    if (draw < 0.9) ids[position] = draw < 0.8 ? tokenizer.mask : vocabulary[random.below(vocabulary.length)];
  });
  return {
    inputs: { ...inputs, poolMasked: pool, 'masked.allowed': allowed, 'masked.weights': weights },
    lookups: { words: { ids, dims: [B, T] }, candidates: { ids: Int32Array.from(candidates), dims: [C] } },
    sizes: { B, T, N },
  };
}

export interface PretrainingRun {
  readonly base: Model;
  readonly texts: readonly string[];
  readonly settings: TrainingSettings;
  readonly seed: number;
  readonly device: Device;
  readonly onProgress?: (progress: TrainingProgress) => void;
}

/** The base model with its encoder adapted to the texts, and its own heads as they were. */
export async function pretrain({
  base,
  texts,
  settings: tuning,
  seed,
  device,
  onProgress,
}: PretrainingRun): Promise<Model> {
  const { config, tokenizer } = base;
  const settings = { ...tuning, ...tuning.pretraining, frozenLayers: 0, rank: 0 };
  const sections = texts.flatMap((text) => encodeSections(text, tokenizer, config));
  if (sections.length === 0) throw new Refusal('There is no text to pre-train on.');
  const vocabulary = [...new Set(sections.flatMap(({ words }) => words.flatMap(({ pieces }) => pieces)))];
  const objective: Objective = {
    loss: (scope) => jointLoss(maskedWords(scope, config)),
    lookups: ['words', 'candidates'],
  };
  const stepper = await Stepper.open(
    objective,
    { tensors: initialWeights(objective.loss, base.weights, new Random(seed)), steps: 0 },
    settings,
    device,
  );
  const epochs = new Epochs(stepper, settings, 0, onProgress);
  try {
    for (let epoch = 1; epoch <= settings.epochs; epoch++) {
      const random = new Random(seed, -epoch);
      const windows = random.shuffled(
        sections.flatMap((section) => taggingWindows(section, config, { overlap: 0, shift: random.next() })),
      );
      const batches = random.shuffled(groupByLength(windows, tokenCount, settings.batchTokens));
      await epochs.run(epoch, batches, (batch) => maskedStep(batch, base, vocabulary, random), random);
    }
    const encoder = Object.entries(weightsOf(await stepper.state())).filter(([name]) => isPretrained(name));
    return { ...base, weights: { ...base.weights, ...Object.fromEntries(encoder) } };
  } finally {
    await stepper.close();
  }
}
