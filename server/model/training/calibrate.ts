// Temperature scaling (Guo et al. 2017): one number for each head, so that a score of 90% is right about nine times in ten.
import type { ModelConfig } from '../network/config';
import { headWidth } from '../network/labels';
import type { Model } from '../network/model';
import { Random } from '../network/random';
import type { LabelledNote } from '../network/targets';
import { Scorer } from '../runtime/scorer';
import type { Device } from '../runtime/session';
import { Dataset } from './dataset';
import type { TrainingSettings } from './settings';

const TEMPERATURES = Array.from({ length: 51 }, (_, i) => (10 + i) / 20);

/** A head with fewer mistakes than this on dev has too little data to be calibrated. */
const FEWEST_MISTAKES = 10;

export interface LabelledScores {
  readonly probabilities: readonly number[];
  readonly allowed: readonly number[];
}

/** The temperature under which the right labels are likeliest. */
export function fitTemperature(outcomes: readonly LabelledScores[]): number {
  const isMistake = ({ probabilities, allowed }: LabelledScores): boolean =>
    !allowed.includes(probabilities.indexOf(Math.max(...probabilities)));
  if (outcomes.filter(isMistake).length < FEWEST_MISTAKES) return 1;
  const likelihoods = TEMPERATURES.map((temperature) =>
    outcomes.reduce((total, { probabilities, allowed }) => {
      const scaled = probabilities.map((p) => (p + 1e-12) ** (1 / temperature));
      return total + Math.log(allowed.reduce((sum, label) => sum + scaled[label], 0) / scaled.reduce((a, b) => a + b));
    }, 0),
  );
  return TEMPERATURES[likelihoods.indexOf(Math.max(...likelihoods))];
}

export async function fitTemperatures(
  model: Model,
  dev: readonly LabelledNote[],
  settings: TrainingSettings,
  device: Device,
): Promise<ModelConfig['temperatures']> {
  const { labels } = model.config;
  const dataset = new Dataset(dev, model, { ...settings, overlap: 0, taggingShare: 1, negativeShare: 1, variation: 0 });
  const scorer = await Scorer.open({ ...model, config: { ...model.config, temperatures: {} } }, device);
  const outcomes: Record<string, LabelledScores[]> = {};
  try {
    for (const { window, targets } of dataset.epoch(new Random(0)).flat()) {
      const [scores] = await scorer.score([window]);
      if (targets.tags && !scores.tags) Object.assign(scores, ...(await scorer.score([{ ...window, entities: [] }])));
      for (const [head, rows] of Object.entries(targets).filter(([name]) => name in scores)) {
        const width = headWidth(labels, head);
        rows.forEach((allowed, row) => {
          const probabilities = [...scores[head].subarray(row * width, (row + 1) * width)];
          if (allowed) (outcomes[head] ??= []).push({ probabilities, allowed });
        });
      }
    }
  } finally {
    await scorer.close();
  }
  return Object.fromEntries(Object.entries(outcomes).map(([head, found]) => [head, fitTemperature(found)]));
}
