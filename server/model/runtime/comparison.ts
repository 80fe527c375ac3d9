// Finds the lowest precision at which the GPU gives the CPU's scores.
import { entityKey } from '../../core/annotation/annotations';
import { messageOf } from '../../core/base/errors';
import type { Precision } from '../network/inference';
import type { Model } from '../network/model';
import { encodeSections, taggingWindows, tokenCount, type Window } from '../network/windows';
import type { GpuCheck } from './gpuChecks';
import { Scorer } from './scorer';
import type { Device } from './session';

/** How far any score may lie from the CPU's in fp32. */
const TOLERANCES: Record<Precision, number> = { int8: 0.2, fp16: 0.02, fp32: 0.002 };

const SAMPLE =
  'On March 3, 2019 a colonoscopy showed a mass in the sigmoid colon, and the biopsy confirmed adenocarcinoma. ' +
  'She had no pain after her surgery last week. She will start chemotherapy in May, if the scan is clear.';

/**
 * Short windows can get other shaders than long ones, and unequal ones need padding. The last batch reads the shared vectors of
 * both the others. Any word will do as an entity.
 */
function sampleBatches({ config, tokenizer }: Model): Window[][] {
  const [{ words }] = taggingWindows(encodeSections(SAMPLE, tokenizer, config)[0], config, { overlap: 0 });
  const [long, shorter, short] = [words, words.slice(2), words.slice(0, 7)].map((own): Window => ({
    words: own,
    entities: [],
    offset: 0,
  }));
  const types = config.labels.entityTypes;
  const entitiesOf = (window: Window): Window['entities'] =>
    Array.from({ length: Math.floor(window.words.length / 3) }, (_, n) => ({
      key: entityKey({ type: 'EVENT', span: [window.words[3 * n]] }),
      type: types[n % types.length],
      first: 3 * n,
      last: 3 * n + (n % 2),
    }));
  return [[long, shorter], [short], [short, shorter].map((window) => ({ ...window, entities: entitiesOf(window) }))];
}

async function scoresOn(model: Model, device: Device, precision: Precision): Promise<number[]> {
  const scorer = await Scorer.open(model, device, { precision, sharedWindows: 3 });
  try {
    const scores: number[][] = [];
    for (const batch of sampleBatches(model)) {
      for (const [b, heads] of (await scorer.score(batch)).entries()) {
        // Nothing reads the scores of padding.
        const used = 'tags' in heads ? tokenCount(batch[b]) / tokenCount(batch[0]) : 1;
        for (const head of Object.keys(heads).sort())
          scores.push([...heads[head].subarray(0, Math.round(used * heads[head].length))]);
      }
    }
    return scores.flat();
  } finally {
    await scorer.close();
  }
}

async function mismatchOf(
  model: Model,
  precision: Precision,
  expected: readonly number[],
): Promise<string | undefined> {
  try {
    const found = await scoresOn(model, 'gpu', precision);
    const gap = expected.reduce((most, score, i) => Math.max(most, Math.abs(score - found[i])), 0);
    if (!Number.isFinite(gap)) return `the GPU's ${precision} scores are not numbers`;
    return gap > TOLERANCES[precision]
      ? `the GPU's ${precision} scores differ from the CPU's by up to ${gap.toFixed(3)}`
      : undefined;
  } catch (error) {
    return precision === 'fp16'
      ? 'the GPU cannot run fp16'
      : `the GPU failed in ${precision}: ${messageOf(error).split('\n')[0]}`;
  }
}

/** Takes the first of `precisions` that agrees. */
export async function compareWithCpu(model: Model, precisions: readonly Precision[]): Promise<GpuCheck> {
  const expected = await scoresOn(model, 'cpu', 'fp32');
  let reason: string | undefined;
  for (const precision of precisions) {
    const fault = await mismatchOf(model, precision, expected);
    if (!fault) return { usable: true, precision, reason };
    reason = fault;
  }
  return { usable: false, reason };
}
